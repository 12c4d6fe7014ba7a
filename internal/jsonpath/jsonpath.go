// Package jsonpath owns the syntax of SQL/JSON paths. A value of type jsonpath is
// held as the text that PostgreSQL shows, which Parse reads again.
package jsonpath

import (
	"math"
	"strconv"

	"github.com/terrace/terrace/internal/jsondoc"
)

// Path is a parsed path. It shares no memory with its text.
type Path struct {
	Strict bool
	Root   *Node
}

// Node is an expression, a predicate or a step.
type Node struct {
	Op Op
	// Text is an operator's symbol, a name, or a literal as JSON.
	Text string
	// Args are the operands. Those of Subscripts are pairs of a first and a last index,
	// of which the second may be nil.
	Args []*Node
	// From and To are the levels of Descendants.
	From, To int
	// Steps are taken from each of the node's items in turn.
	Steps []*Node
}

// LastLevel is the level that is written as last.
const LastLevel = math.MaxInt32

// Op says what a node is.
type Op uint8

// The operators, from those that bind loosest, then the other expressions, and then the steps.
const (
	Or Op = iota
	And
	Comparison
	Sum
	Product
	Sign

	// LikeRegex has its pattern and its flags as the Text of its last two Args.
	LikeRegex
	Not
	IsUnknown
	Exists

	Literal
	Root
	Current
	Last
	Variable

	Member
	Members
	Elements
	Subscripts
	Descendants
	Filter
	Method
)

// IsPredicate reports whether the operator gives true, false or unknown.
func (op Op) IsPredicate() bool { return op <= Comparison || LikeRegex <= op && op <= Exists }

// Normal returns a path as PostgreSQL shows it.
func Normal(text string) (string, error) {
	path, err := Parse(text)
	if err != nil {
		return "", err
	}
	var shown []byte
	if path.Strict {
		shown = append(shown, "strict "...)
	}
	return string(path.Root.append(shown, true)), nil
}

// append puts an operator in parentheses if it is to be enclosed.
func (n *Node) append(dst []byte, enclosed bool) []byte {
	if n.Op <= LikeRegex && enclosed || len(n.Steps) > 0 && (n.Op <= Exists || n.isNumber()) {
		dst = append(n.appendOwn(append(dst, '(')), ')')
	} else {
		dst = n.appendOwn(dst)
	}
	for _, step := range n.Steps {
		dst = step.appendOwn(dst)
	}
	return dst
}

func (n *Node) isNumber() bool { return n.Op == Literal && jsondoc.KindOf(n.Text) == jsondoc.Number }

func (n *Node) appendOwn(dst []byte) []byte {
	operand := func(dst []byte, i int) []byte { return n.Args[i].append(dst, n.Args[i].Op <= n.Op) }
	within := func(before, after string) []byte {
		return append(n.Args[0].append(append(dst, before...), false), after...)
	}
	switch n.Op {
	case Or, And, Comparison, Sum, Product:
		return operand(append(operand(dst, 0), " "+n.Text+" "...), 1)
	case Sign:
		return operand(append(dst, n.Text...), 0)
	case LikeRegex:
		if dst = jsondoc.AppendString(append(operand(dst, 0), " like_regex "...), n.Args[1].Text); n.Args[2].Text != "" {
			dst = jsondoc.AppendString(append(dst, " flag "...), n.Args[2].Text)
		}
		return dst
	case Not:
		return within("!(", ")")
	case IsUnknown:
		return within("(", ") is unknown")
	case Exists:
		return within("exists (", ")")
	case Filter:
		return within("?(", ")")
	case Variable:
		return jsondoc.AppendString(append(dst, '$'), n.Text)
	case Member:
		return jsondoc.AppendString(append(dst, '.'), n.Text)
	case Method:
		return append(dst, "."+n.Text+"()"...)
	case Subscripts:
		return n.appendSubscripts(dst)
	case Descendants:
		return n.appendLevels(append(dst, ".**"...))
	default:
		return append(dst, n.Text...)
	}
}

func (n *Node) appendSubscripts(dst []byte) []byte {
	for i := 0; i < len(n.Args); i += 2 {
		if dst = n.Args[i].append(append(dst, "[,"[min(i, 1)]), false); n.Args[i+1] != nil {
			dst = n.Args[i+1].append(append(dst, " to "...), false)
		}
	}
	return append(dst, ']')
}

func (n *Node) appendLevels(dst []byte) []byte {
	show := func(level int) string {
		if level == LastLevel {
			return "last"
		}
		return strconv.Itoa(level)
	}
	switch {
	case n.From == 0 && n.To == LastLevel:
		return dst
	case n.From == n.To:
		return append(dst, "{"+show(n.From)+"}"...)
	}
	return append(dst, "{"+show(n.From)+" to "+show(n.To)+"}"...)
}
