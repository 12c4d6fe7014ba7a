package parse

func (p *parser) createIndex(unique bool) *CreateIndex {
	s := &CreateIndex{Unique: unique, Concurrently: p.take("concurrently"), IfNotExists: p.take("if", "not", "exists")}
	if s.IfNotExists || !p.sees("on") {
		s.Name = p.objectName()
	}
	p.need("on")
	s.Table = p.relation()
	if p.take("using") && !p.take("btree") {
		panic(p.unsupported("an index method other than btree"))
	}
	s.Columns = parenthesized(p, p.indexColumn)
	p.refuse("CREATE INDEX ... ", "include")
	p.nullsDistinct()
	p.refuse("CREATE INDEX ... ", "with", "tablespace", "where")
	return s
}

// indexColumn drops a column's direction, which can change no result: an index
// is kept ascending, and is read either way.
func (p *parser) indexColumn() Ident {
	if p.peek().kind == '(' || p.ahead(1).kind == '(' {
		panic(p.unsupported("an index on an expression"))
	}
	column := p.ident()
	p.refuse("CREATE INDEX ... ", "collate")
	if p.peek().isName(notColumn) && !p.sees("nulls") {
		panic(p.unsupported("an operator class"))
	}
	p.takeAny("asc", "desc")
	if p.take("nulls") {
		p.needAny("first", "last")
	}
	return column
}

func (p *parser) dropIndex() *DropIndex {
	s := &DropIndex{Concurrently: p.take("concurrently"), IfExists: p.take("if", "exists"), Indexes: list(p, p.tableName)}
	p.cascade() // Nothing can depend on an index.
	return s
}

func (p *parser) alterIndex() *AlterTable {
	p.refuse("ALTER INDEX ", "all")
	s := &AlterTable{Index: true, IfExists: p.take("if", "exists"), Table: p.tableName()}
	p.refuse("ALTER INDEX ... ", "set", "reset", "attach", "alter", "depends", "no depends")
	p.need("rename", "to")
	s.Actions = []TableAction{&Rename{To: p.objectName()}}
	return s
}
