package parse

import "strings"

func (p *parser) query() *Query {
	outer, depth := p.enter(), p.depth
	q := p.queryAfter(p.with())
	p.depth = depth
	p.leave(outer)
	return q
}

func (p *parser) subquery() *Query {
	p.expect('(')
	q := p.query()
	p.expect(')')
	return q
}

// with reads a WITH clause, if there is one. Whatever reads an entry is deeper by the
// entry's height. With RECURSIVE the reader may come first, so the depth rises past
// each entry's; the caller restores it.
func (p *parser) with() []*CTE {
	if !p.take("with") {
		return nil
	}
	recursive := !p.ahead(1).is("as") && p.ahead(1).kind != '(' && p.take("recursive")
	return list(p, func() *CTE {
		c := &CTE{Ident: p.ident(), Columns: p.optionalIdents(), Recursive: recursive}
		p.need("as")
		c.Materialized = p.take("materialized")
		c.NotMaterialized = !c.Materialized && p.take("not", "materialized")
		if p.ahead(1).is("insert", "update", "delete", "merge") {
			panic(p.unsupported("a data-modifying statement in WITH"))
		}
		outer := p.deepest
		p.deepest = p.depth
		c.Query = p.subquery()
		c.Search, c.Cycle = p.search(), p.cycle()
		if recursive {
			p.depth = p.deepest
		} else {
			p.noteHeight(c.Name, p.deepest-p.depth)
		}
		p.reach(outer)
		return c
	})
}

func (p *parser) noteHeight(entry string, height int) {
	if p.heights == nil {
		p.heights = map[string]int{}
	}
	p.heights[entry] = max(p.heights[entry], height)
}

// queryAfter reads the rest of a query whose WITH clause has been read.
func (p *parser) queryAfter(with []*CTE) *Query {
	q := p.setOperations(p.intersections, "union", "except")
	if with != nil {
		if q.With != nil {
			panic(syntaxError(with[0].Pos, "multiple WITH clauses not allowed"))
		}
		q.With = with
	}
	if at := p.pos(); p.take("order") {
		if p.need("by"); q.OrderBy != nil {
			panic(syntaxError(at, "multiple ORDER BY clauses not allowed"))
		}
		q.OrderBy = list(p, p.orderItem)
	}
	p.locking(q)
	p.limits(q)
	p.locking(q)
	return q
}

func (p *parser) intersections() *Query { return p.setOperations(p.simpleQuery, "intersect") }

func (p *parser) setOperations(operand func() *Query, operators ...string) *Query {
	q := operand()
	for p.peek().is(operators...) {
		p.link()
		op := &SetOp{Kind: SetKind(strings.ToUpper(p.next().text)), Left: q}
		op.All = p.takeAny("all", "distinct") == "all"
		outer := p.enter()
		op.Right = operand()
		p.leave(outer)
		q = &Query{Pos: q.Pos, Body: op}
	}
	return q
}

func (p *parser) simpleQuery() *Query {
	if p.peek().kind == '(' {
		return p.subquery()
	}
	q := &Query{Pos: p.pos()}
	switch p.needAny("select", "values", "table") {
	case "select":
		q.Body = p.selectBody()
	case "values":
		q.Body = p.values()
	default:
		q.Body = &Select{
			Targets: []Target{{Expr: &ColumnRef{Pos: q.Pos, Star: true, End: p.end()}}},
			From:    []FromItem{p.tableRef()},
		}
	}
	return q
}

func (p *parser) values() *Values {
	var row []Expr
	return &Values{Rows: list(p, func() []Expr {
		p.expect('(')
		row = appendList(make([]Expr, 0, len(row)), p, p.expr)
		p.expect(')')
		return row
	})}
}

func (p *parser) selectBody() *Select {
	s, first := &Select{Hints: p.selectHints[p.at]}, p.at
	if p.take("distinct", "on") {
		s.DistinctOn = parenthesized(p, p.expr)
	} else {
		s.Distinct = p.takeAny("all", "distinct") == "distinct"
	}
	t := p.peek()
	empty := t.kind == tokenEnd || t.kind == ')' || t.is("from", "where", "group", "having", "window", "into",
		"order", "limit", "offset", "fetch", "union", "intersect", "except", "on", "returning", "with", "for")
	if !empty || s.Distinct || s.DistinctOn != nil {
		s.Targets = list(p, p.target)
	}
	p.selectInto(first)
	if p.take("from") {
		s.From = p.from()
	}
	s.Where = p.where()
	if p.take("group") {
		p.groupBy(s)
	}
	if p.take("having") {
		s.Having = p.expr()
	}
	s.Windows = p.windows()
	return s
}

func (p *parser) target() Target {
	if at := p.pos(); p.acceptOperator("*") {
		return Target{Expr: &ColumnRef{Pos: at, Star: true, End: p.end()}}
	}
	t := Target{Expr: p.expr(), End: p.end()}
	if p.take("as") || p.peek().isName(needsAs) {
		t.Alias = p.label()
	}
	t.AliasEnd = p.end()
	return t
}

func (p *parser) orderItem() OrderItem {
	item := OrderItem{Expr: p.expr()}
	direction := p.takeAny("asc", "desc", "using")
	item.Desc = direction == "desc" || direction == "using" && p.orderUsing()
	if item.NullsFirst = item.Desc; p.take("nulls") {
		item.NullsFirst = p.needAny("first", "last") == "first"
	}
	return item
}
