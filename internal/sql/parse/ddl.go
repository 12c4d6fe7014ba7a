package parse

// objectKinds are what CREATE, ALTER and DROP can name in PostgreSQL.
var objectKinds = []string{
	"access method", "aggregate", "cast", "collation", "constraint trigger", "conversion", "database",
	"default privileges", "default conversion", "domain", "event trigger", "extension",
	"foreign data wrapper", "foreign table", "function", "group", "index", "language", "large object",
	"materialized view", "operator", "owned", "policy", "procedural language", "procedure",
	"publication", "recursive view", "role", "routine", "rule", "schema", "sequence", "server",
	"statistics", "subscription", "system", "table", "tablespace", "tenant", "text search", "transform",
	"trigger", "trusted", "type", "user", "view",
}

func (p *parser) create() Statement {
	p.next()
	switch p.takeAny("table", "index", "unique", "schema", "database") {
	case "table":
		return p.createTable(false)
	case "index":
		return p.createIndex(false)
	case "unique":
		p.need("index")
		return p.createIndex(true)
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
	replace := p.take("or", "replace")
	p.takeAny("global", "local")
	if p.takeAny("temp", "temporary") != "" && !replace && p.take("table") {
		return p.createTable(true)
	}
	p.refuse("CREATE ", "unlogged")
	p.refuse("CREATE ", objectKinds...)
	panic(p.unexpected())
}

func (p *parser) drop() Statement {
	p.next()
	if p.take("index") {
		return p.dropIndex()
	}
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
	switch p.takeAny("table", "index", "role", "user") {
	case "table":
		return p.alterTable()
	case "index":
		return p.alterIndex()
	case "role", "user":
		return p.alterRole()
	}
	p.refuse("ALTER ", objectKinds...)
	panic(p.unexpected())
}

func (p *parser) alterRole() *AlterPassword {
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
