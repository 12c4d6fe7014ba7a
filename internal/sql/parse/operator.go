package parse

import "strings"

// precedence orders the operators, loosest first, as PostgreSQL's grammar does.
type precedence uint8

const (
	precNone precedence = iota
	precOr
	precAnd
	precNot
	precIs
	precCompare
	precPattern
	precOther
	precAdd
	precMultiply
	precPower
	precAt
	precSign
	precCast
)

func (p *parser) expr() Expr { return p.above(precNone) }

// above reads an expression whose operators all bind tighter than floor.
func (p *parser) above(floor precedence) Expr {
	outer := p.enter()
	e := p.prefix()
	for prec := p.precedence(); prec > floor; prec = p.precedence() {
		p.link()
		e = p.infix(e, prec)
	}
	p.leave(outer)
	return e
}

// last reads the final operand of an operator that does not associate.
func (p *parser) last(prec precedence) Expr {
	e := p.above(prec)
	if p.precedence() == prec {
		panic(p.unexpected())
	}
	return e
}

// precedence returns that of the infix or postfix operator that comes next.
func (p *parser) precedence() precedence {
	switch t := p.peek(); t.kind {
	case tokenOperator:
		return symbolPrecedence(t.text)
	case tokenCast, '[':
		return precCast
	case tokenWord:
		return p.wordPrecedence(t.text)
	}
	return precNone
}

func symbolPrecedence(name string) precedence {
	switch name {
	case "=", "<", ">", "<=", ">=", "<>", "!=":
		return precCompare
	case "+", "-":
		return precAdd
	case "*", "/", "%":
		return precMultiply
	case "^":
		return precPower
	case "=>":
		return precNone
	}
	return precOther
}

func (p *parser) wordPrecedence(word string) precedence {
	switch word {
	case "or":
		return precOr
	case "and":
		return precAnd
	case "is", "isnull", "notnull":
		return precIs
	case "between", "in", "like", "ilike", "overlaps":
		return precPattern
	case "collate":
		return precAt
	}
	switch after := p.ahead(1); {
	case word == "not" && after.is("between", "in", "like", "ilike", "similar"), word == "similar" && after.is("to"):
		return precPattern
	case word == "at" && after.is("time", "local"):
		return precAt
	case word == "operator" && after.kind == '(':
		return precOther
	}
	return precNone
}

func (p *parser) prefix() Expr {
	at, t := p.pos(), p.peek()
	switch {
	case p.take("not"):
		return &Not{Pos: at, Arg: p.above(precNot)}
	case t.kind != tokenOperator:
		return p.primary()
	case symbolPrecedence(t.text) == precAdd:
		return &Operator{Pos: at, Name: p.next().text, Right: p.above(precSign)}
	case symbolPrecedence(t.text) == precOther:
		return &Operator{Pos: at, Name: p.next().text, Right: p.above(precOther)}
	}
	panic(p.unexpected())
}

func (p *parser) infix(left Expr, prec precedence) Expr {
	at := p.pos()
	switch prec {
	case precOr, precAnd:
		e := &Logical{Pos: at, Or: prec == precOr, Args: []Expr{left}}
		for p.precedence() == prec {
			p.next()
			e.Args = append(e.Args, p.above(prec))
		}
		return e
	case precIs:
		return p.is(left)
	case precPattern:
		return p.pattern(left)
	case precAt:
		if p.sees("collate") {
			p.collation()
			return left
		}
		if p.take("at", "local") {
			return builtin(at, "timezone", left)
		}
		p.need("at", "time", "zone")
		return builtin(at, "timezone", p.above(precAt), left)
	case precCast:
		if !p.accept(tokenCast) {
			return &Subscripted{Pos: Pos(left.Offset()), Arg: left, Subscripts: p.subscripts()}
		}
		return &Cast{Pos: at, Arg: left, Type: p.typeName()}
	}
	name := p.operatorName()
	if p.peek().is("any", "some", "all") {
		return p.quantified(at, name, left)
	}
	if prec == precCompare {
		return &Operator{Pos: at, Name: name, Left: left, Right: p.last(prec)}
	}
	return &Operator{Pos: at, Name: name, Left: left, Right: p.above(prec)}
}

// operatorName reads a symbol, bare or as in OPERATOR(pg_catalog.+).
func (p *parser) operatorName() string {
	wrapped := p.take("operator") && p.accept('(')
	if wrapped && p.take("pg_catalog") {
		p.expect('.')
	}
	name := p.peek().text
	p.expect(tokenOperator)
	if wrapped {
		p.expect(')')
	}
	if name == "!=" {
		return "<>"
	}
	return name
}

func (p *parser) quantified(at Pos, operator string, left Expr) Expr {
	all := p.next().is("all")
	if t := p.peek(); t.kind == '(' && !t.opensQuery {
		p.next()
		e := &QuantifiedArray{Pos: at, Operator: operator, All: all, Arg: left, Array: p.expr()}
		p.expect(')')
		return e
	}
	return &Quantified{Pos: at, Operator: operator, All: all, Arg: left, Query: p.subquery()}
}

func (p *parser) is(left Expr) Expr {
	at := p.pos()
	if word := p.next().text; word != "is" {
		return &Is{Pos: at, Arg: left, Test: IsNull, Not: word == "notnull"}
	}
	not := p.take("not")
	if p.take("distinct") {
		p.need("from")
		return negated(at, not, &Distinct{Pos: at, Left: left, Right: p.last(precIs)})
	}
	if p.take("json") {
		return negated(at, not, p.isJSON(at, left))
	}
	if test := p.isNormalized(at, left); test != nil {
		return negated(at, not, test)
	}
	p.refuse("IS ", "document")
	return &Is{Pos: at, Arg: left, Test: Test(strings.ToUpper(p.needAny("null", "true", "false", "unknown"))), Not: not}
}

func (p *parser) pattern(left Expr) Expr {
	at := p.pos()
	not := p.take("not")
	switch word := p.needAny("between", "in", "like", "ilike", "similar", "overlaps"); {
	case word == "similar":
		return p.similar(at, left, not)
	case word == "overlaps":
		return p.overlaps(at, left)
	case word == "between":
		e := &Between{Pos: at, Arg: left, Symmetric: p.takeAny("symmetric", "asymmetric") == "symmetric"}
		e.Low = p.above(precPattern)
		p.need("and")
		e.High = p.last(precPattern)
		return negated(at, not, e)
	case word == "in" && p.peek().opensQuery:
		return negated(at, not, &Quantified{Pos: at, Operator: "=", Arg: left, Query: p.subquery()})
	case word == "in":
		return negated(at, not, &In{Pos: at, Arg: left, List: parenthesized(p, p.expr)})
	default:
		return p.like(at, left, not, word == "ilike")
	}
}

func (p *parser) like(at Pos, left Expr, not, foldCase bool) Expr {
	name := "~~"
	if not {
		name = "!" + name
	}
	if foldCase {
		name += "*"
	}
	if p.peek().is("any", "some", "all") {
		return p.quantified(at, name, left)
	}
	pattern := p.last(precPattern)
	if p.take("escape") {
		pattern = builtin(at, "like_escape", pattern, p.last(precPattern))
	}
	return &Operator{Pos: at, Name: name, Left: left, Right: pattern}
}

func negated(at Pos, not bool, e Expr) Expr {
	if not {
		return &Not{Pos: at, Arg: e}
	}
	return e
}
