package parse

import "slices"

func (p *parser) createIndex(unique bool) *CreateIndex {
	s := &CreateIndex{Unique: unique, Concurrently: p.take("concurrently"), IfNotExists: p.take("if", "not", "exists")}
	if s.IfNotExists || !p.sees("on") {
		s.Name = p.objectName()
	}
	p.need("on")
	s.Table = p.relation()
	if p.take("using") && !p.take("btree") {
		if s.Method = p.label(); unique || !slices.Contains([]string{"hash", "brin", "gin", "gist", "spgist"}, s.Method) {
			panic(p.unsupported("such an index by the method " + s.Method))
		}
	}
	if s.Keys = parenthesized(p, p.indexKey); p.take("include") {
		s.Include = p.idents()
	}
	if p.nullsDistinct(); p.take("with") {
		s.Options = parenthesized(p, p.tableOption)
	}
	if p.refuse("CREATE INDEX ... ", "tablespace"); p.take("where") {
		s.Where = p.source()
	}
	return s
}

func (p *parser) indexKey() (k IndexKey) {
	if p.peek().kind == '(' {
		k.Source = p.parenthesizedSource()
	} else {
		k.Source = p.sourceOf(p.primary)
	}
	p.collation()
	if p.peek().isName(notColumn) && !p.sees("nulls") {
		k.Class = p.tableName().Name
	}
	k.Descending = p.takeAny("asc", "desc") == "desc"
	if k.NullsFirst = k.Descending; p.take("nulls") {
		k.NullsFirst = p.needAny("first", "last") == "first"
	}
	return k
}

func (p *parser) dropIndex() *DropIndex {
	return &DropIndex{Concurrently: p.take("concurrently"), IfExists: p.take("if", "exists"), Indexes: list(p, p.tableName), Cascade: p.cascade()}
}

func (p *parser) alterIndex() *AlterTable {
	p.refuse("ALTER INDEX ", "all")
	s := &AlterTable{Kind: IndexObject, IfExists: p.take("if", "exists"), Table: p.tableName()}
	p.refuse("ALTER INDEX ... ", "set", "reset", "attach", "alter", "depends", "no depends")
	p.need("rename", "to")
	s.Actions = []TableAction{&Rename{To: p.objectName()}}
	return s
}
