package parse

import (
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
)

// maxParams is the most parameters that the protocol can carry.
const maxParams = 65535

func (p *parser) primary() Expr {
	switch t := p.peek(); t.kind {
	case tokenLiteral:
		return p.constant()
	case tokenParam:
		n, err := strconv.Atoi(t.text[1:])
		if err != nil || n < 1 || n > maxParams {
			panic(pgerr.New(pgerr.UndefinedParameter, "there is no parameter %s", t.text).At(t.start))
		}
		return &Param{Pos: Pos(p.next().start), Number: n}
	case '(':
		e := p.parenthesis()
		for p.accept('.') {
			p.link()
			f := &Field{Pos: Pos(t.start), Arg: e, Star: p.acceptOperator("*")}
			if e = f; !f.Star {
				f.Name = p.label()
			}
		}
		return e
	case tokenWord:
		if e := p.keywordExpr(); e != nil {
			return e
		}
	}
	if p.seesTypedLiteral() {
		return p.typedLiteral()
	}
	return p.named()
}

func (p *parser) constant() *Const {
	t := p.peek()
	p.expect(tokenLiteral)
	return &Const{Literal: Literal{Pos: Pos(t.start), Text: t.text, Class: t.class}, Index: int(t.index), End: Pos(t.end)}
}

// implied returns a constant that the text spells without a literal.
func implied(at Pos, class Class, text string) *Const {
	return &Const{Literal: Literal{Pos: at, Text: text, Class: class}, Index: -1}
}

func (p *parser) parenthesis() Expr {
	at := p.pos()
	if p.peek().opensQuery {
		return &Subquery{Pos: at, Query: p.subquery()}
	}
	fields := parenthesized(p, p.expr)
	if len(fields) == 1 {
		return fields[0]
	}
	return p.newRow(at, fields)
}

// newRow counts each field as a level, since ordering rows nests as deeply.
func (p *parser) newRow(at Pos, fields []Expr) *Row {
	for range fields {
		p.link()
	}
	return &Row{Pos: at, Fields: fields}
}

// keywordExpr reads an expression that a keyword introduces, or returns nil.
func (p *parser) keywordExpr() Expr {
	at, word := p.pos(), p.peek().text
	switch word {
	case "null":
		p.next()
		return &Null{Pos: at}
	case "true", "false":
		p.next()
		return &Bool{Pos: at, Value: word == "true"}
	case "default":
		p.next()
		return &Default{Pos: at}
	case "case":
		return p.caseExpr()
	case "array":
		return p.array()
	case "current_time", "system_user":
		p.refuse("", word)
	case "current_date", "current_timestamp", "localtime", "localtimestamp", "current_user", "current_role",
		"session_user", "user", "current_catalog", "current_schema":
		return p.valueFunction()
	}
	if p.ahead(1).kind == '(' {
		return p.specialCall()
	}
	return nil
}

func (p *parser) caseExpr() Expr {
	e := &Case{Pos: Pos(p.next().start)}
	if !p.sees("when") {
		e.Operand = p.expr()
	}
	for len(e.Whens) == 0 || p.sees("when") {
		at := p.pos()
		p.need("when")
		cond := p.expr()
		p.need("then")
		e.Whens = append(e.Whens, When{Pos: at, Cond: cond, Then: p.expr()})
	}
	if p.take("else") {
		e.Else = p.expr()
	}
	p.need("end")
	return e
}

// named reads a column reference or a function call.
func (p *parser) named() Expr {
	at, excluded := p.pos(), notColumn
	if p.ahead(1).kind == '(' {
		excluded = notFunction
	}
	parts := []string{p.name(excluded)}
	for p.accept('.') {
		if p.acceptOperator("*") {
			return &ColumnRef{Pos: at, Table: qualified(at, parts), Star: true, End: p.end()}
		}
		parts = append(parts, p.label())
	}
	if p.peek().kind == '(' {
		name := qualified(at, parts)
		return p.call(&Call{Pos: at, Schema: name.Schema, Name: name.Name})
	}
	last := len(parts) - 1
	return &ColumnRef{Pos: at, Table: qualified(at, parts[:last]), Name: parts[last], Last: Pos(p.tokens[p.at-1].start), End: p.end()}
}
