package parse

func (p *parser) insert() *Insert {
	p.need("into")
	s := &Insert{WriteHead: WriteHead{Table: p.tableName()}}
	if p.take("as") {
		s.Alias = p.objectName()
	}
	s.NewRows = p.newRows(p.query)
	if p.sees("on") {
		s.OnConflict = p.onConflict()
	}
	return s
}

func (p *parser) newRows(source func() *Query) (r NewRows) {
	if p.take("default", "values") {
		return r
	}
	if t := p.peek(); t.kind == '(' && !t.opensQuery {
		r.Columns = parenthesized(p, p.wholeColumn)
	}
	if p.take("overriding") {
		r.Overriding = p.needAny("system", "user")
		p.need("value")
	}
	r.Source = source()
	return r
}

func (p *parser) onConflict() *OnConflict {
	c := &OnConflict{Pos: p.pos()}
	p.need("on", "conflict")
	if p.take("on", "constraint") {
		c.Constraint = p.objectName()
	} else if p.peek().kind == '(' {
		c.Columns, c.Predicate = parenthesized(p, p.conflictColumn), p.where()
	}
	p.need("do")
	if p.needAny("nothing", "update") == "update" {
		c.Set, c.Where = p.setList(), p.where()
	}
	return c
}

func (p *parser) conflictColumn() Ident {
	if p.peek().kind == '(' || p.ahead(1).kind == '(' || p.ahead(1).isName(0) {
		panic(p.unsupported("anything but a column name as a conflict target"))
	}
	return p.ident()
}
