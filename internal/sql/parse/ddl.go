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

// RenameSchema is ALTER SCHEMA ... RENAME TO.
type RenameSchema struct{ From, To string }

// RenameDatabase is ALTER DATABASE ... RENAME TO.
type RenameDatabase struct{ From, To string }

func (*RenameSchema) statement()   {}
func (*RenameDatabase) statement() {}

func (p *parser) create() Statement {
	p.next()
	switch p.takeAny("index", "unique", "schema", "database", "role", "group", "user", "policy", "type", "subscription") {
	case "subscription":
		return p.createSubscription()
	case "type":
		return p.createEnum()
	case "policy":
		return p.createPolicy()
	case "role", "group":
		return p.createRole(false)
	case "user":
		return p.createRole(true)
	case "index":
		return p.createIndex(false)
	case "unique":
		p.need("index")
		return p.createIndex(true)
	case "schema":
		s := &CreateSchema{IfNotExists: p.take("if", "not", "exists")}
		if !p.sees("authorization") {
			s.Name = p.objectName()
		}
		if p.take("authorization") {
			s.Owner = p.roleSpec()
		}
		p.refuse("CREATE SCHEMA ... ", "create", "grant")
		return s
	case "database":
		s := &CreateDatabase{Name: p.objectName()}
		if p.take("with"); p.take("owner") {
			p.acceptOperator("=")
			s.Owner = p.roleSpec()
		}
		if p.peek().kind == tokenWord {
			p.refuse("CREATE DATABASE ... ", p.peek().text)
		}
		return s
	}
	replace := p.take("or", "replace")
	p.takeAny("global", "local")
	temporary := p.takeAny("temp", "temporary") != ""
	if p.take("view") {
		return p.createView(replace, temporary)
	}
	switch unlogged := !temporary && p.take("unlogged"); {
	case !replace && p.take("table"):
		return p.createTable(temporary, unlogged)
	case !replace && p.take("sequence"):
		return p.createSequence(temporary, unlogged)
	}
	p.refuse("CREATE ", objectKinds...)
	panic(p.unexpected())
}

func (p *parser) drop() Statement {
	p.next()
	if p.take("index") {
		return p.dropIndex()
	}
	if p.take("policy") {
		return p.dropPolicy()
	}
	if p.take("subscription") {
		return p.dropSubscription()
	}
	if p.take("owned", "by") {
		return &DropOwned{Roles: p.roleSpecs(), Cascade: p.cascade()}
	}
	kind := p.takeAny("table", "view", "sequence", "type", "schema", "database", "role", "user", "group")
	if kind == "" {
		p.refuse("DROP ", objectKinds...)
		panic(p.unexpected())
	}
	ifExists := p.take("if", "exists")
	switch kind {
	case "table", "view", "sequence", "type":
		return &DropTable{Kind: ObjectKind(kind), IfExists: ifExists, Tables: list(p, p.tableName), Cascade: p.cascade()}
	case "role", "user", "group":
		return &DropRole{IfExists: ifExists, Names: list(p, p.objectName)}
	case "schema":
		return &DropSchema{IfExists: ifExists, Names: list(p, p.objectName), Cascade: p.cascade()}
	}
	s := &DropDatabase{IfExists: ifExists, Name: p.objectName()}
	if p.take("with") || p.peek().kind == '(' {
		s.Force = parenthesized(p, func() string { return p.needAny("force") }) != nil
	}
	return s
}

func (p *parser) cascade() bool { return p.takeAny("cascade", "restrict") == "cascade" }

func (p *parser) alter() Statement {
	p.next()
	if s := p.alterOwner(); s != nil {
		return s
	}
	if p.take("default", "privileges") {
		return p.alterDefaultPrivileges()
	}
	switch kind := p.takeAny("table", "view", "sequence", "type", "schema", "policy", "index", "role", "user", "database", "system", "tenant", "subscription"); kind {
	case "subscription":
		return p.alterSubscription()
	case "database":
		return p.alterDatabase()
	case "system":
		return p.configure(&Configure{Scope: SystemScope})
	case "tenant":
		return p.configure(&Configure{Scope: TenantScope, Tenant: p.stringValue()})
	case "table", "view", "sequence":
		return p.alterTable(ObjectKind(kind))
	case "type":
		return p.alterEnum()
	case "schema":
		s := &RenameSchema{From: p.objectName()}
		p.need("rename", "to")
		s.To = p.objectName()
		return s
	case "policy":
		return p.alterPolicy()
	case "index":
		return p.alterIndex()
	case "role", "user":
		return p.alterRole()
	}
	p.refuse("ALTER ", objectKinds...)
	panic(p.unexpected())
}
