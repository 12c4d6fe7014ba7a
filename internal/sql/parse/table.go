package parse

import "strings"

func (p *parser) createTable(temporary bool) *CreateTable {
	s := &CreateTable{Temporary: temporary, IfNotExists: p.take("if", "not", "exists"), Table: p.tableName()}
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
	p.refuse("CREATE TABLE ... ", "like")
	if p.seesConstraint() {
		s.Constraints = append(s.Constraints, p.tableConstraint())
		return
	}
	column, constraints := p.columnDef(s.Table.Name)
	s.Columns, s.Constraints = append(s.Columns, column), append(s.Constraints, constraints...)
}

func (p *parser) seesConstraint() bool {
	return p.peek().is("constraint", "primary", "unique", "check", "foreign", "not") || p.sees("exclude", "using")
}

func (p *parser) tableConstraint() Constraint {
	c := Constraint{Pos: p.pos(), Name: p.constraintName()}
	p.refuse("the table constraint ", "foreign key", "exclude", "not null")
	p.constraint(&c, func() []Ident {
		p.refuse("a constraint ", "using index")
		return p.idents()
	})
	return c
}

func (p *parser) constraintName() string {
	if p.take("constraint") {
		return p.objectName()
	}
	return ""
}

// constraint reads a PRIMARY KEY, a UNIQUE or a CHECK.
func (p *parser) constraint(c *Constraint, columns func() []Ident) {
	switch p.needAny("primary", "unique", "check") {
	case "primary":
		p.need("key")
		c.Primary, c.Columns = true, columns()
	case "unique":
		p.nullsDistinct()
		c.Columns = columns()
	default:
		c.Check = p.parenthesizedSource()
	}
	// These spell out what holds anyway.
	for more := true; more; {
		more = p.take("not", "deferrable") || p.take("initially", "immediate") ||
			c.Check != nil && (p.take("enforced") || p.take("no", "inherit"))
	}
	p.refuse("a constraint with ", "include", "with", "using index", "deferrable", "initially deferred", "not valid", "not enforced")
}

func (p *parser) nullsDistinct() {
	p.refuse("", "nulls not distinct")
	p.take("nulls", "distinct")
}

func (p *parser) source() *Source {
	s := &Source{Pos: p.pos(), Expr: p.expr()}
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
		p.refuse("", "collate", "storage", "compression")
		p.refuse("the column constraint ", "references")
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
			refuseIf(c.Identity != nil, "multiple identity specifications")
			c.Identity, c.NotNull = p.identity(), true
		default:
			p.constraint(&constraint, func() []Ident { return []Ident{c.Ident} })
			constraints = append(constraints, constraint)
		}
		refuseIf(nullable && c.NotNull, "conflicting NULL/NOT NULL declarations")
		refuseIf(c.Default != nil && c.Identity != nil, "both default and identity specified")
	}
	return c, constraints
}
