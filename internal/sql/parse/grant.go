package parse

import "strings"

// grant reads GRANT or REVOKE, of privileges or of roles.
func (p *parser) grant() Statement {
	s := p.grantStart()
	options := map[string]bool{}
	if s.Revoke && p.ahead(1).is("option") {
		options[p.needAny("admin", "inherit", "set")] = false
		p.need("option", "for")
	}
	at := p.at
	if s.Privileges = list(p, p.privilege); len(options) == 0 && p.take("on") {
		p.grantedObjects(s)
		return p.grantEnd(s)
	}
	if p.at = at; s.Option {
		panic(p.unexpected())
	}
	return p.grantRole(&GrantRole{Revoke: s.Revoke, Roles: p.roleSpecs(), Options: options})
}

func (p *parser) grantStart() *Grant {
	s := &Grant{Revoke: p.needAny("grant", "revoke") == "revoke"}
	s.Option = s.Revoke && p.take("grant", "option", "for")
	return s
}

func (p *parser) privilege() PrivilegeSpec {
	if p.take("all", "privileges") {
		return PrivilegeSpec{Name: "all", Columns: p.optionalIdents()}
	}
	p.refuse("the privilege ", "alter system")
	return PrivilegeSpec{Name: p.label(), Columns: p.optionalIdents()}
}

func (p *parser) grantedObjects(s *Grant) {
	// These words are not reserved, so they may also name a table.
	if next := p.ahead(1); next.kind != ',' && next.kind != '.' && !next.is("to", "from") {
		p.refuse("a privilege on ", "function", "procedure", "routine", "domain", "type", "language", "large object",
			"foreign", "tablespace", "parameter", "all functions", "all procedures", "all routines")
		s.Kind = ObjectKind(p.takeAny("schema", "database", "sequence"))
	}
	switch {
	case s.Kind == SequenceObject:
		s.Tables = list(p, p.tableName)
	case s.Kind == "" && p.take("all", "sequences", "in", "schema"):
		s.Kind, s.Names = SequenceObject, list(p, p.objectName)
	case s.Kind != "":
		s.Names = list(p, p.objectName)
	case p.take("all", "tables", "in", "schema"):
		s.Kind, s.Names = TableObject, list(p, p.objectName)
	default:
		p.take("table")
		s.Kind, s.Tables = TableObject, list(p, p.tableName)
	}
}

func (p *parser) grantees(revoke bool) []RoleSpec {
	if revoke {
		p.need("from")
	} else {
		p.need("to")
	}
	return list(p, func() RoleSpec {
		p.take("group")
		return p.roleSpec()
	})
}

func (p *parser) grantEnd(s *Grant) *Grant {
	if s.Grantees = p.grantees(s.Revoke); !s.Revoke {
		s.Option = p.take("with", "grant", "option")
	}
	p.refuse("", "granted by")
	s.Cascade = s.Revoke && p.cascade()
	return s
}

func (p *parser) grantRole(s *GrantRole) *GrantRole {
	s.Members = p.grantees(s.Revoke)
	for more := !s.Revoke && p.take("with"); more; more = p.accept(',') {
		name := p.needAny("admin", "inherit", "set")
		s.Options[name] = p.needAny("option", "true", "false") != "false"
	}
	// A membership does not depend on its grantor's, so nothing cascades.
	p.refuse("", "granted by")
	p.refuse("REVOKE of a role with ", "cascade")
	if s.Revoke {
		p.take("restrict")
	}
	return s
}

func (p *parser) alterDefaultPrivileges() *AlterDefaultPrivileges {
	s := &AlterDefaultPrivileges{}
	for !p.peek().is("grant", "revoke") {
		if p.take("in", "schema") {
			s.Schemas = appendList(s.Schemas, p, p.objectName)
			continue
		}
		p.need("for")
		p.needAny("role", "user")
		s.Roles = appendList(s.Roles, p, p.roleSpec)
	}
	s.Grant = p.grantStart()
	s.Grant.Privileges = list(p, p.privilege)
	p.need("on")
	p.refuse("a privilege on ", "functions", "routines", "types", "large objects")
	s.Grant.Kind = ObjectKind(strings.TrimSuffix(p.needAny("tables", "sequences", "schemas"), "s"))
	p.grantEnd(s.Grant)
	return s
}
