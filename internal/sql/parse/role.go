package parse

import (
	"slices"
	"strings"
)

var roleAttributes = []string{"superuser", "createdb", "createrole", "inherit", "login", "bypassrls", "replication"}

func (p *parser) roleSpec() RoleSpec {
	if word := p.takeAny("current_user", "current_role", "session_user"); word != "" {
		return RoleSpec{Session: word == "session_user"}
	}
	return RoleSpec{Name: p.objectName()}
}

func (p *parser) roleSpecs() []RoleSpec { return list(p, p.roleSpec) }

func (p *parser) createRole(login bool) *CreateRole {
	p.refuse("CREATE USER ", "mapping for", "mapping if")
	s := &CreateRole{Name: p.objectName(), RoleOptions: RoleOptions{Attributes: map[string]bool{}}}
	for p.take("with"); p.peek().kind != tokenEnd; {
		switch {
		case p.take("in"):
			p.needAny("role", "group")
			s.InRoles = appendList(s.InRoles, p, p.roleSpec)
		case p.takeAny("role", "user") != "":
			s.Members = appendList(s.Members, p, p.roleSpec)
		case p.take("admin"):
			s.Admins = appendList(s.Admins, p, p.roleSpec)
		default:
			p.roleOption(&s.RoleOptions)
		}
	}
	if _, given := s.Attributes["login"]; login && !given {
		s.Attributes["login"] = true
	}
	return s
}

func (p *parser) alterRole() Statement {
	p.refuse("ALTER ROLE ", "all")
	s := &AlterRole{Role: p.roleSpec(), RoleOptions: RoleOptions{Attributes: map[string]bool{}}}
	switch {
	case p.take("in", "database"):
		return p.configure(&Configure{Scope: RoleScope, Role: s.Role, Database: p.objectName()})
	case p.peek().is("set", "reset"):
		return p.configure(&Configure{Scope: RoleScope, Role: s.Role})
	case p.take("rename", "to"):
		s.NewName = p.objectName()
		return s
	}
	for p.take("with"); p.peek().kind != tokenEnd; {
		p.roleOption(&s.RoleOptions)
	}
	return s
}

func (p *parser) roleOption(o *RoleOptions) {
	at, repeated := p.pos(), false
	set := func(option **string, value string) { repeated, *option = *option != nil, &value }
	switch {
	case p.take("password", "null"):
		set(&o.Password, "")
	case p.take("password"), p.take("encrypted", "password"):
		set(&o.Password, p.stringValue())
	case p.take("valid", "until"):
		set(&o.ValidUntil, p.stringValue())
	case p.take("connection", "limit"):
		set(&o.ConnectionLimit, p.optionValue())
	default:
		p.refuse("the role option ", "replication", "sysid", "unencrypted")
		word := p.label()
		name, negated := strings.CutPrefix(word, "no")
		if !slices.Contains(roleAttributes, name) {
			panic(syntaxError(at, `unrecognized role option "%s"`, word))
		}
		_, repeated = o.Attributes[name]
		o.Attributes[name] = !negated
	}
	if repeated {
		panic(syntaxError(at, "conflicting or redundant options"))
	}
}

func (p *parser) reassignOwned() *ReassignOwned {
	p.need("reassign", "owned", "by")
	s := &ReassignOwned{Roles: p.roleSpecs()}
	p.need("to")
	s.Owner = p.roleSpec()
	return s
}

// alterOwner reads the rest of an ALTER whose only action is OWNER TO. For any
// other it reads nothing, and returns nil.
func (p *parser) alterOwner() *AlterOwner {
	if end := len(p.tokens) - 1; end < 6 || !p.tokens[end-3].is("owner") || !p.tokens[end-2].is("to") {
		return nil
	}
	start := p.at
	if kind := p.takeAny("table", "view", "sequence", "type", "schema", "database"); kind != "" {
		s := &AlterOwner{Kind: ObjectKind(kind)}
		if s.Kind != SchemaObject && s.Kind != DatabaseObject {
			s.IfExists, s.Object = p.take("if", "exists"), p.relation()
		} else {
			s.Object.Name = p.objectName()
		}
		if p.take("owner", "to") {
			s.Owner = p.roleSpec()
			return s
		}
	}
	p.at = start
	return nil
}
