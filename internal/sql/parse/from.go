package parse

import "github.com/terrace/terrace/internal/pgerr"

func (p *parser) from() []FromItem {
	return list(p, func() FromItem {
		item := p.fromItem()
		p.link()
		return item
	})
}

func (p *parser) fromItem() FromItem {
	outer := p.enter()
	item := p.fromPrimary()
	for p.peek().is("join", "inner", "left", "right", "full", "cross", "natural") {
		p.link()
		item = p.join(item)
	}
	p.leave(outer)
	return item
}

var joinKinds = map[string]JoinKind{"left": LeftJoin, "right": RightJoin, "full": FullJoin}

func (p *parser) join(left FromItem) *Join {
	j := &Join{Left: left}
	cross := p.take("cross")
	if !cross {
		j.Natural = p.take("natural")
		if j.Kind = joinKinds[p.takeAny("inner", "left", "right", "full")]; j.Kind != InnerJoin {
			p.take("outer")
		}
	}
	p.need("join")
	if cross || j.Natural {
		j.Right = p.fromPrimary()
		return j
	}
	j.Right = p.fromItem()
	if p.needAny("on", "using") == "on" {
		j.On = p.expr()
	} else if j.Using = p.idents(); p.take("as") {
		j.UsingAlias = p.objectName()
	}
	return j
}

func (p *parser) fromPrimary() FromItem {
	lateral := p.take("lateral")
	switch t := p.peek(); {
	case t.opensQuery:
		return &DerivedTable{Query: p.subquery(), Lateral: lateral, Alias: p.alias()}
	case t.kind == '(' && !lateral:
		return p.nestedJoin()
	case lateral || p.seesCall() || p.sees("rows", "from"):
		return p.functionTable()
	}
	ref := p.tableRef()
	ref.Alias, ref.End = p.alias(), p.end()
	ref.Sample = p.tableSample()
	return ref
}

func (p *parser) seesCall() bool {
	n := 1
	for p.ahead(n).kind == '.' {
		n += 2
	}
	return p.ahead(n).kind == '(' && !p.sees("only") ||
		p.peek().is("current_date", "current_timestamp", "localtimestamp", "current_user", "current_schema")
}

func (p *parser) nestedJoin() *Join {
	p.expect('(')
	j, ok := p.fromItem().(*Join)
	if !ok || j.Alias.Name != "" {
		panic(p.unexpected())
	}
	p.expect(')')
	j.Alias = p.alias()
	return j
}

func (p *parser) relation() TableName { return p.tableRef().Table }

// tableRef reads a table's name. With no inheritance, ONLY and * change nothing.
func (p *parser) tableRef() *TableRef {
	start, only := p.pos(), p.take("only")
	wrapped := only && p.accept('(')
	ref := &TableRef{Start: start, Table: p.tableName(), NameEnd: p.end()}
	if wrapped {
		p.expect(')')
	} else if !only {
		p.acceptOperator("*")
	}
	ref.End = p.end()
	p.reach(p.depth + p.heights[ref.Table.Name])
	return ref
}

func (p *parser) alias() Alias {
	if !p.take("as") && !p.peek().isName(notColumn) {
		return Alias{}
	}
	return Alias{Name: p.objectName(), Columns: p.optionalIdents()}
}

func (p *parser) tableSample() Expr {
	if !p.take("tablesample") {
		return nil
	}
	if at, method := p.pos(), p.name(notFunction); method != "system" && method != "bernoulli" {
		panic(pgerr.New(pgerr.UndefinedObject, "tablesample method %s does not exist", method).At(at.Offset()))
	}
	p.expect('(')
	percent := p.expr()
	p.expect(')')
	p.refuse("TABLESAMPLE ... ", "repeatable")
	return percent
}
