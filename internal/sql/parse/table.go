package parse

import "strings"

func (p *parser) createTable(temporary, unlogged bool) *CreateTable {
	s := &CreateTable{Temporary: temporary, Unlogged: unlogged, IfNotExists: p.take("if", "not", "exists"), Table: p.tableName()}
	p.refuse("CREATE TABLE ... ", "of", "partition of")
	if after := p.ahead(2).kind; p.peek().kind != '(' || p.ahead(1).kind != ')' && (after == ',' || after == ')') {
		s.As = &TableAs{Columns: p.optionalIdents()}
	} else {
		p.expect('(')
		for more := p.peek().kind != ')'; more; more = p.accept(',') {
			p.tableElement(s)
		}
		p.expect(')')
	}
	p.refuse("CREATE TABLE ... ", "inherits", "partition by", "using")
	if !p.take("without", "oids") && p.take("with") {
		s.Options = parenthesized(p, p.tableOption)
	}
	if p.take("on", "commit") {
		if s.OnCommit = p.needAny("preserve", "delete", "drop"); s.OnCommit != "drop" {
			p.need("rows")
		}
	}
	p.refuse("CREATE TABLE ... ", "tablespace")
	if s.As != nil {
		p.tableAs(s.As)
	}
	return s
}

func (p *parser) tableAs(as *TableAs) {
	p.need("as")
	p.refuse("CREATE TABLE ... AS ", "execute")
	as.Query = p.query()
	as.Query.Hints = p.hints
	if p.take("with") {
		as.NoData = p.take("no")
		p.need("data")
	}
}

func (p *parser) tableElement(s *CreateTable) {
	if p.take("like") {
		s.Columns = append(s.Columns, ColumnDef{Like: p.likeTable()})
		return
	}
	if p.seesConstraint() {
		s.Constraints = append(s.Constraints, p.tableConstraint())
		return
	}
	column, constraints := p.columnDef(s.Table.Name)
	s.Columns, s.Constraints = append(s.Columns, column), append(s.Constraints, constraints...)
}

var likeOptions = []string{"comments", "compression", "constraints", "defaults", "generated", "identity", "indexes", "statistics", "storage"}

func (p *parser) likeTable() *Like {
	like := &Like{Table: p.tableName(), Including: map[string]bool{}}
	for p.peek().is("including", "excluding") {
		including, words := p.next().is("including"), likeOptions
		if !p.take("all") {
			words = []string{p.needAny(likeOptions...)}
		}
		for _, word := range words {
			like.Including[word] = including
		}
	}
	return like
}

func (p *parser) source() *Source { return p.sourceOf(p.expr) }

func (p *parser) sourceOf(rule func() Expr) *Source {
	s := &Source{Pos: p.pos(), Expr: rule()}
	s.Text = strings.Clone(p.text[s.Pos:p.end()])
	return s
}

func (p *parser) parenthesizedSource() *Source {
	p.expect('(')
	s := p.source()
	p.expect(')')
	return s
}

func (p *parser) columnDef(table string) (c ColumnDef, constraints []Constraint) {
	c = ColumnDef{Ident: p.ident(), Type: p.typeName()}
	nullable := false
	for p.peek().kind == tokenWord {
		constraint := Constraint{Pos: p.pos(), Name: p.constraintName()}
		refuseIf := func(wrong bool, problem string) {
			if wrong {
				panic(syntaxError(constraint.Pos, `%s for column "%s" of table "%s"`, problem, c.Name, table))
			}
		}
		if p.sees("collate") {
			p.collation()
			continue
		}
		p.refuse("", "storage", "compression")
		switch p.takeAny("not", "null", "default", "generated") {
		case "not":
			p.need("null")
			c.NotNull = true
		case "null":
			nullable = true
		case "default":
			refuseIf(c.Default != nil, "multiple default values specified")
			c.Default = p.source()
		case "generated":
			if p.sees("always", "as") && p.ahead(2).kind == '(' {
				refuseIf(c.Generated != nil, "multiple generation clauses specified")
				p.need("always", "as")
				c.Generated = p.parenthesizedSource()
				p.takeAny("stored", "virtual")
			} else {
				refuseIf(c.Identity != nil, "multiple identity specifications")
				c.Identity, c.NotNull = p.identity(), true
			}
		default:
			p.constraint(&constraint, func() []Ident { return []Ident{c.Ident} })
			constraints = append(constraints, constraint)
		}
		refuseIf(nullable && c.NotNull, "conflicting NULL/NOT NULL declarations")
		refuseIf(c.Default != nil && c.Identity != nil, "both default and identity specified")
		refuseIf(c.Default != nil && c.Generated != nil, "both default and generation expression specified")
		refuseIf(c.Identity != nil && c.Generated != nil, "both identity and generation expression specified")
	}
	return c, constraints
}
