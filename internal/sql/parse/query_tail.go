package parse

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// orderUsing reads the operator of ORDER BY ... USING, and reports whether it descends.
func (p *parser) orderUsing() bool {
	at, t := p.pos(), p.peek()
	if t.kind != tokenOperator {
		panic(p.unexpected())
	}
	if p.next(); t.text != "<" && t.text != ">" {
		panic(pgerr.New(pgerr.WrongObjectType, "operator %s is not a valid ordering operator", t.text).At(at.Offset()).
			WithHint(`Ordering operators must be "<" or ">" members of btree operator families.`))
	}
	return t.text == ">"
}

// limits reads LIMIT or FETCH, and OFFSET, in either order.
func (p *parser) limits(q *Query) {
	set := func(field *Expr, clause string, e Expr) {
		if *field != nil {
			panic(syntaxError(Pos(e.Offset()), "multiple %s clauses not allowed", clause))
		}
		*field = e
	}
	for limit, offset := false, false; ; {
		switch {
		case !limit && p.peek().is("limit", "fetch"):
			limit = true
			set(&q.Limit, "LIMIT", p.limit(q))
		case !offset && p.take("offset"):
			offset = true
			set(&q.Skip, "OFFSET", p.expr())
			p.takeAny("row", "rows")
		default:
			return
		}
	}
}

func (p *parser) limit(q *Query) Expr {
	at := p.pos()
	if p.take("limit", "all") {
		return &Null{Pos: at}
	}
	if p.next().is("limit") {
		count := p.expr()
		if p.peek().kind == ',' {
			panic(syntaxError(at, "LIMIT #,# syntax is not supported").WithHint("Use separate LIMIT and OFFSET clauses."))
		}
		return count
	}
	p.needAny("first", "next")
	count := Expr(implied(at, Int4, "1"))
	if !p.peek().is("row", "rows") {
		count = p.above(precSign)
	}
	p.needAny("row", "rows")
	if q.WithTies = p.take("with", "ties"); !q.WithTies {
		p.need("only")
	} else if q.OrderBy == nil {
		panic(syntaxError(at, "WITH TIES cannot be specified without ORDER BY clause"))
	}
	return count
}

// locking reads the locking clauses that come next.
func (p *parser) locking(q *Query) {
	for p.take("for", "read", "only"); p.sees("for"); {
		l, first := Locking{Pos: p.pos()}, p.at
		switch p.next(); p.needAny("update", "share", "no", "key") {
		case "no":
			p.need("key", "update")
		case "key":
			p.need("share")
		}
		for _, t := range p.tokens[first:p.at] {
			l.Clause = strings.TrimSpace(l.Clause + " " + strings.ToUpper(t.text))
		}
		if p.take("of") {
			l.Of = list(p, p.ident)
		}
		if l.NoWait = p.take("nowait"); !l.NoWait {
			p.take("skip", "locked")
		}
		q.Locking, p.locks = append(q.Locking, l), true
	}
}

// selectInto reads the INTO of a SELECT whose list began at a token.
func (p *parser) selectInto(first int) {
	if !p.take("into") {
		return
	}
	if first != p.intoAt {
		panic(syntaxError(p.pos(), "SELECT ... INTO is not allowed here"))
	}
	p.takeAny("global", "local")
	p.refuse("SELECT INTO ", "unlogged")
	p.into = &CreateTable{Temporary: p.takeAny("temp", "temporary") != ""}
	p.take("table")
	p.into.Table = p.tableName()
}
