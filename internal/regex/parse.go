package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

// parser reads a pattern. Its methods panic with the error for a bad one.
type parser struct {
	rest  string
	flags Flags
	// groups has nil for one that is still open.
	groups      []*node
	lookarounds []lookaround
	// looking is set within a lookaround, where parentheses do not capture.
	looking bool
	depth   int
	// dividers counts the places at which a match may have to be divided.
	dividers int
}

type lookaround struct {
	body  *node
	ahead bool
}

const (
	maxDepth       = 1000
	maxDividers    = 1000
	maxCount       = 255
	maxLookarounds = 32
)

func invalid(why string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidRegularExpression, "invalid regular expression: %s", why)
}

var (
	errTooComplex  = invalid("regular expression is too complex")
	errParentheses = invalid("parentheses () not balanced")
	errOperand     = invalid("quantifier operand invalid")
	errCount       = invalid("invalid repetition count(s)")
)

func (p *parser) parse() (root *node, err error) {
	defer pgerr.Recover(&err)
	if len(p.rest) > utf8.UTFMax*maxSize {
		return nil, errTooComplex
	}
	if p.prefixes(); p.flags&quoted != 0 {
		var parts []*node
		for _, r := range p.rest {
			parts = append(parts, p.character(r))
		}
		root = combine(sequence, parts...)
	} else if root = p.choice(); p.rest != "" {
		return nil, errParentheses
	}
	if root.size > maxSize || p.dividers > maxDividers {
		return nil, errTooComplex
	}
	return root, nil
}

func (p *parser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

// skipSpace passes over the white space and # comments of the expanded syntax.
func (p *parser) skipSpace() {
	for p.flags&expanded != 0 {
		if p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace); !p.take("#") {
			return
		}
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
}

// skip passes over whatever may stand between two tokens.
func (p *parser) skip() {
	for p.skipSpace(); p.take("(?#"); p.skipSpace() {
		_, p.rest, _ = strings.Cut(p.rest, ")")
	}
}

func (p *parser) choice() *node {
	branches := []*node{p.branch()}
	for p.take("|") {
		branches = append(branches, p.branch())
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return combine(choice, branches...)
}

func (p *parser) branch() *node {
	var parts []*node
	for p.skip(); p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')'; p.skip() {
		n := p.atom()
		if n.op != constraint {
			n = p.quantified(n)
		}
		if parts = append(parts, n); n.traits&^longer != 0 {
			p.dividers++
		}
	}
	return combine(sequence, parts...)
}

func (p *parser) atom() *node {
	switch {
	case p.take("[[:<:]]"):
		return constrain(wordStart)
	case p.take("[[:>:]]"):
		return constrain(wordEnd)
	case p.opensBound():
		panic(errOperand)
	}
	switch r, lines := p.next(), p.flags&anchorAtLines != 0; {
	case r == '*' || r == '+' || r == '?':
		panic(errOperand)
	case r == '^' && lines:
		return constrain(lineStart)
	case r == '^':
		return constrain(textStart)
	case r == '$' && lines:
		return constrain(lineEnd)
	case r == '$':
		return constrain(textEnd)
	case r == '.':
		return oneOf(p.complement(&charSet{}))
	case r == '[':
		return oneOf(p.bracket())
	case r == '(':
		return p.parenthesis()
	case r == '\\':
		return p.escaped()
	default:
		return p.character(r)
	}
}

func constrain(c check) *node { return &node{op: constraint, check: c, size: 1} }

// oneOf counts a large set as several steps, since its members are tried in turn.
func oneOf(set *charSet) *node {
	const classesPerStep, runesPerStep = 8, 128
	return &node{op: character, set: set, size: 1 + len(set.classes)/classesPerStep + len(set.runes)/runesPerStep}
}

func (p *parser) character(r rune) *node {
	set := new(charSet)
	set.add(r, p.flags&foldCase != 0)
	return oneOf(set)
}

func (p *parser) parenthesis() *node {
	switch {
	case p.take("?="):
		return p.lookaround(looksAt, true)
	case p.take("?!"):
		return p.lookaround(looksNotAt, true)
	case p.take("?<="):
		return p.lookaround(looksAt, false)
	case p.take("?<!"):
		return p.lookaround(looksNotAt, false)
	case p.take("?:") || p.looking:
		return p.inside()
	}
	p.groups = append(p.groups, nil)
	index := len(p.groups)
	n := combine(group, p.inside())
	n.index, n.traits, p.groups[index-1] = index, n.traits|captures, n
	return n
}

// inside reads up to a closing parenthesis, and that too.
func (p *parser) inside() *node {
	if p.depth++; p.depth > maxDepth {
		panic(errTooComplex)
	}
	n := p.choice()
	if p.depth--; !p.take(")") {
		panic(errParentheses)
	}
	return n
}

func (p *parser) lookaround(c check, ahead bool) *node {
	outer := p.looking
	p.looking = true
	body := p.inside()
	if p.looking = outer; len(p.lookarounds) == maxLookarounds || body.size > maxSize {
		panic(errTooComplex)
	}
	p.lookarounds = append(p.lookarounds, lookaround{body, ahead})
	return &node{op: constraint, check: c, index: len(p.lookarounds) - 1, size: body.size}
}

// opensBound takes a brace that a digit follows; any other is a plain character.
func (p *parser) opensBound() bool {
	before := p.rest
	if p.take("{") {
		if p.skipSpace(); p.seesDigit() {
			return true
		}
	}
	p.rest = before
	return false
}

func (p *parser) seesDigit() bool { return p.rest != "" && isDigit(rune(p.rest[0])) }

func (p *parser) quantified(operand *node) *node {
	least, most, ranged := 0, unbounded, true
	switch p.skip(); {
	case p.take("*"):
	case p.take("+"):
		least = 1
	case p.take("?"):
		most = 1
	case p.opensBound():
		least, most, ranged = p.bound()
	default:
		return operand
	}
	taste := longer
	if p.take("?") {
		taste = shorter
	}
	if !ranged {
		taste = 0
	}
	return repeat(operand, least, most, taste)
}

func (p *parser) bound() (least, most int, ranged bool) {
	least = p.count()
	most = least
	if ranged = p.take(","); ranged {
		if p.skipSpace(); p.seesDigit() {
			most = p.count()
		} else {
			most = unbounded
		}
	}
	if p.rest == "" {
		panic(invalid("braces {} not balanced"))
	}
	if !p.take("}") || most != unbounded && most < least {
		panic(errCount)
	}
	return least, most, ranged
}

func (p *parser) count() (n int) {
	for ; p.seesDigit(); p.skipSpace() {
		if n = n*10 + int(p.next()-'0'); n > maxCount && p.rest != "" {
			panic(errCount)
		}
	}
	return n
}
