package parse

import "strings"

// objectKinds are what CREATE, ALTER and DROP can name in PostgreSQL.
var objectKinds = []string{
	"access method", "aggregate", "cast", "collation", "constraint trigger", "conversion", "database",
	"default privileges", "default conversion", "domain", "event trigger", "extension",
	"foreign data wrapper", "foreign table", "function", "group", "index", "language", "large object",
	"materialized view", "operator", "owned", "policy", "procedural language", "procedure",
	"publication", "recursive view", "role", "routine", "rule", "schema", "sequence", "server",
	"statistics", "subscription", "system", "table", "tablespace", "tenant", "text search", "transform",
	"trigger", "trusted", "type", "unique index", "user", "view",
}

func (p *parser) create() Statement {
	p.next()
	switch p.takeAny("table", "schema", "database") {
	case "table":
		return p.createTable()
	case "schema":
		s := &CreateSchema{IfNotExists: p.take("if", "not", "exists")}
		p.refuse("CREATE SCHEMA ... ", "authorization")
		s.Name = p.objectName()
		p.refuse("CREATE SCHEMA ... ", "authorization", "create", "grant")
		return s
	case "database":
		s := &CreateDatabase{Name: p.objectName()}
		if p.take("with"); p.peek().kind == tokenWord {
			p.refuse("CREATE DATABASE ... ", p.peek().text)
		}
		return s
	}
	p.take("or", "replace")
	p.takeAny("global", "local")
	p.refuse("CREATE ", "temp", "temporary", "unlogged")
	p.refuse("CREATE ", objectKinds...)
	panic(p.unexpected())
}

func (p *parser) drop() Statement {
	p.next()
	kind := p.takeAny("table", "schema", "database")
	if kind == "" {
		p.refuse("DROP ", objectKinds...)
		panic(p.unexpected())
	}
	ifExists := p.take("if", "exists")
	switch kind {
	case "table":
		return &DropTable{IfExists: ifExists, Tables: list(p, p.tableName), Cascade: p.cascade()}
	case "schema":
		return &DropSchema{IfExists: ifExists, Names: list(p, p.objectName), Cascade: p.cascade()}
	}
	s := &DropDatabase{IfExists: ifExists, Name: p.objectName()}
	if p.take("with") || p.peek().kind == '(' {
		panic(p.unsupported("DROP DATABASE ... WITH (FORCE)"))
	}
	return s
}

func (p *parser) cascade() bool { return p.takeAny("cascade", "restrict") == "cascade" }

func (p *parser) alter() Statement {
	p.next()
	if p.takeAny("role", "user") == "" {
		p.refuse("ALTER ", objectKinds...)
		panic(p.unexpected())
	}
	s := &AlterPassword{}
	p.refuse("ALTER ROLE ", "all")
	if p.takeAny("current_user", "current_role", "session_user") == "" {
		s.Role = p.objectName()
	}
	p.take("with")
	p.take("encrypted")
	if !p.take("password") {
		p.refuseRoleOption()
		panic(p.unexpected())
	}
	if !p.take("null") {
		s.Password = p.stringValue()
	}
	p.refuseRoleOption()
	return s
}

func (p *parser) refuseRoleOption() { p.refuse("ALTER ROLE ... ", p.peek().text) }

func (p *parser) createTable() *CreateTable {
	s := &CreateTable{IfNotExists: p.take("if", "not", "exists"), Table: p.tableName()}
	p.refuse("CREATE TABLE ... ", "as", "of", "partition of")
	if t := p.peek(); t.kind == '(' && p.ahead(int(t.index)-p.at+1).is("as") || t.is("with") {
		panic(p.unsupported("CREATE TABLE ... AS"))
	}
	p.expect('(')
	for more := p.peek().kind != ')'; more; more = p.accept(',') {
		p.tableElement(s)
	}
	p.expect(')')
	p.refuse("CREATE TABLE ... ", "inherits", "partition by", "using")
	if !p.take("without", "oids") && p.take("with") {
		s.Options = parenthesized(p, p.tableOption)
	}
	p.refuse("CREATE TABLE ... ", "on commit", "tablespace")
	return s
}

func (p *parser) tableElement(s *CreateTable) {
	p.refuse("CREATE TABLE ... ", "like", "exclude using")
	if !p.peek().is("constraint", "primary", "unique", "check", "foreign", "not") {
		s.Columns = append(s.Columns, p.columnDef(s))
		return
	}
	key := PrimaryKey{Pos: p.pos(), Name: p.constraintName()}
	p.refuse("the table constraint ", "unique", "check", "foreign key", "exclude", "not null")
	p.need("primary", "key")
	key.Columns = p.idents()
	p.keyAttributes()
	s.Keys = append(s.Keys, key)
}

func (p *parser) constraintName() string {
	if p.take("constraint") {
		return p.objectName()
	}
	return ""
}

func (p *parser) keyAttributes() {
	p.take("not", "deferrable")
	p.take("initially", "immediate")
	p.refuse("PRIMARY KEY ... ", "include", "with", "using index", "deferrable", "initially deferred")
}

func (p *parser) columnDef(s *CreateTable) ColumnDef {
	c := ColumnDef{Ident: p.ident(), Type: p.typeName()}
	nullable := false
	for p.peek().kind == tokenWord {
		at, name := p.pos(), p.constraintName()
		p.refuse("", "collate", "storage", "compression")
		p.refuse("the column constraint ", "unique", "check", "references", "generated")
		switch p.needAny("not", "null", "primary", "default") {
		case "not":
			p.need("null")
			c.NotNull = true
		case "null":
			nullable = true
		case "primary":
			p.need("key")
			p.keyAttributes()
			s.Keys = append(s.Keys, PrimaryKey{Pos: at, Name: name, Columns: []Ident{c.Ident}})
		default:
			if c.Default != nil {
				panic(syntaxError(at, `multiple default values specified for column "%s" of table "%s"`, c.Name, s.Table.Name))
			}
			c.DefaultPos = p.pos()
			c.Default = p.expr()
			c.DefaultText = strings.Clone(p.text[c.DefaultPos:p.tokens[p.at-1].end])
		}
		if nullable && c.NotNull {
			panic(syntaxError(at, `conflicting NULL/NOT NULL declarations for column "%s" of table "%s"`, c.Name, s.Table.Name))
		}
	}
	return c
}
