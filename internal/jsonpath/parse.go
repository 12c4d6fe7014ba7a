package jsonpath

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
)

// A parser panics with its errors.
type parser struct {
	tokens []token
	// filters and subscripts count those that the next token is within.
	filters, subscripts int
}

// Parse reads a path.
func Parse(text string) (_ *Path, err error) {
	defer pgerr.Recover(&err)
	p := &parser{tokens: tokenize(text)}
	path := &Path{Strict: p.take("strict", "lax") == "strict"}
	if p.tokens[0].kind == endToken {
		return nil, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type jsonpath: "%s"`, text)
	}
	path.Root = p.binary(Or)
	p.require(p.tokens[0].kind == endToken)
	return path, nil
}

func (p *parser) require(condition bool) {
	switch t := p.tokens[0]; {
	case condition:
	case t.kind == endToken:
		panic(pgerr.New(pgerr.SyntaxError, "syntax error at end of jsonpath input"))
	default:
		panic(pgerr.New(pgerr.SyntaxError, `syntax error at or near "%s" of jsonpath input`, t.source))
	}
}

// next takes a token, which must be of one of some kinds.
func (p *parser) next(kinds ...tokenKind) token {
	t := p.tokens[0]
	p.require(slices.Contains(kinds, t.kind))
	p.tokens = p.tokens[1:]
	return t
}

// take takes one of some symbols or keywords, and returns it, or "".
func (p *parser) take(choices ...string) string {
	for _, choice := range choices {
		if strings.EqualFold(p.tokens[0].source, choice) {
			p.tokens = p.tokens[1:]
			return choice
		}
	}
	return ""
}

func (p *parser) need(text string) { p.require(p.take(text) != "") }

// as checks that an operand is a predicate, or that it is not.
func (p *parser) as(predicate bool, n *Node) *Node {
	p.require(predicate == (n.Op.IsPredicate() && len(n.Steps) == 0))
	return n
}

var symbols = [...][]string{Or: {"||"}, And: {"&&"}, Sum: {"+", "-"}, Product: {"*", "/", "%"}}

// binary reads operators that bind at least as tightly as one.
func (p *parser) binary(op Op) *Node {
	switch op {
	case Comparison:
		return p.comparison()
	case Sign:
		return p.signed()
	}
	n := p.binary(op + 1)
	for symbol := p.take(symbols[op]...); symbol != ""; symbol = p.take(symbols[op]...) {
		n = &Node{Op: op, Text: symbol, Args: []*Node{p.as(op <= And, n), p.as(op <= And, p.binary(op+1))}}
	}
	return n
}

func (p *parser) expr() *Node { return p.as(false, p.binary(Sum)) }

func (p *parser) comparison() *Node {
	if p.take("!") != "" {
		return &Node{Op: Not, Args: []*Node{p.as(true, p.primary())}}
	}
	left := p.binary(Sum)
	switch symbol := p.take("==", "!=", "<>", "<", "<=", ">", ">=", "starts", "like_regex"); symbol {
	case "":
		return left
	case "starts":
		p.need("with")
		return &Node{Op: Comparison, Text: "starts with", Args: []*Node{p.as(false, left), leaf(p.next(stringToken, variableToken))}}
	case "like_regex":
		return &Node{Op: LikeRegex, Args: []*Node{p.as(false, left), {Text: p.next(stringToken).text}, {Text: p.flags()}}}
	default:
		return &Node{Op: Comparison, Text: strings.Replace(symbol, "<>", "!=", 1), Args: []*Node{p.as(false, left), p.expr()}}
	}
}

// flags returns those of a like_regex, each once and in order.
func (p *parser) flags() (flags string) {
	if p.take("flag") == "" {
		return ""
	}
	const known = "ismxq"
	given := p.next(stringToken).text
	if strings.Trim(given, known) != "" {
		panic(pgerr.New(pgerr.SyntaxError, "invalid input syntax for type jsonpath").WithDetail("Unrecognized flag character in LIKE_REGEX predicate."))
	}
	for _, flag := range known {
		if strings.ContainsRune(given, flag) {
			flags += string(flag)
		}
	}
	if strings.HasSuffix(flags, "x") {
		panic(pgerr.Unsupported(`the flag "x" of like_regex`))
	}
	return flags
}

func (p *parser) signed() *Node {
	sign := p.take("+", "-")
	if sign == "" {
		n := p.primary()
		for step := p.step(); step != nil; step = p.step() {
			n.Steps = append(n.Steps, step)
		}
		return n
	}
	n := p.as(false, p.signed())
	if !n.isNumber() || len(n.Steps) > 0 {
		return &Node{Op: Sign, Text: sign, Args: []*Node{n}}
	}
	if sign == "-" {
		n.Text = normal(strings.TrimPrefix("-"+n.Text, "--"))
	}
	return n
}

func (p *parser) primary() *Node {
	switch word := p.take("$", "@", "last", "true", "false", "null", "exists", "("); word {
	case "":
		return leaf(p.next(stringToken, numberToken, variableToken))
	case "$":
		return &Node{Op: Root, Text: word}
	case "@":
		if p.filters == 0 {
			panic(pgerr.New(pgerr.SyntaxError, "@ is not allowed in root expressions"))
		}
		return &Node{Op: Current, Text: word}
	case "last":
		if p.subscripts == 0 {
			panic(pgerr.New(pgerr.SyntaxError, "LAST is allowed only in array subscripts"))
		}
		return &Node{Op: Last, Text: word}
	case "exists":
		p.need("(")
		n := &Node{Op: Exists, Args: []*Node{p.expr()}}
		p.need(")")
		return n
	case "(":
		n := p.binary(Or)
		if p.need(")"); p.take("is") == "" {
			return n
		}
		p.need("unknown")
		return &Node{Op: IsUnknown, Args: []*Node{p.as(true, n)}}
	default:
		return &Node{Op: Literal, Text: word}
	}
}

func leaf(t token) *Node {
	switch t.kind {
	case variableToken:
		return &Node{Op: Variable, Text: t.text}
	case stringToken:
		return &Node{Op: Literal, Text: string(jsondoc.AppendString(nil, t.text))}
	default:
		return &Node{Op: Literal, Text: t.text}
	}
}

// step returns nil if none follows.
func (p *parser) step() *Node {
	switch p.take(".", "[", "?") {
	case ".":
		return p.dotted()
	case "[":
		return p.bracketed()
	case "?":
		p.need("(")
		p.filters++
		n := &Node{Op: Filter, Args: []*Node{p.as(true, p.binary(Or))}}
		p.filters--
		p.need(")")
		return n
	}
	return nil
}

var (
	methods        = strings.Fields("type size abs floor ceiling double number integer bigint boolean string")
	unbuiltMethods = strings.Fields("keyvalue decimal datetime date time time_tz timestamp timestamp_tz")
)

func (p *parser) dotted() *Node {
	switch p.take("*", "**") {
	case "*":
		return &Node{Op: Members, Text: ".*"}
	case "**":
		n := &Node{Op: Descendants, To: LastLevel}
		if p.take("{") != "" {
			n.From = p.level()
			if n.To = n.From; p.take("to") != "" {
				n.To = p.level()
			}
			p.need("}")
		}
		return n
	}
	t := p.next(wordToken, stringToken)
	if t.kind == stringToken || p.take("(") == "" {
		return &Node{Op: Member, Text: t.text}
	}
	name := strings.ToLower(t.text)
	if slices.Contains(unbuiltMethods, name) {
		panic(pgerr.Unsupported("the jsonpath method ." + name + "()"))
	}
	p.require(slices.Contains(methods, name))
	p.need(")")
	return &Node{Op: Method, Text: name}
}

func (p *parser) level() int {
	if p.take("last") != "" {
		return LastLevel
	}
	level, err := strconv.ParseInt(p.next(numberToken).source, 10, 32)
	p.require(err == nil)
	return int(level)
}

func (p *parser) bracketed() *Node {
	if p.take("*") != "" {
		p.need("]")
		return &Node{Op: Elements, Text: "[*]"}
	}
	n := &Node{Op: Subscripts}
	p.subscripts++
	for more := true; more; more = p.take(",") != "" {
		if n.Args = append(n.Args, p.expr(), nil); p.take("to") != "" {
			n.Args[len(n.Args)-1] = p.expr()
		}
	}
	p.subscripts--
	p.need("]")
	return n
}
