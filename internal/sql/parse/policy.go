package parse

import "github.com/terrace/terrace/internal/pgerr"

func (p *parser) createPolicy() *CreatePolicy {
	s := &CreatePolicy{Command: "all"}
	s.Name, s.Table = p.policyName()
	if p.take("as") {
		at, kind := p.pos(), p.objectName()
		if s.Restrictive = kind == "restrictive"; !s.Restrictive && kind != "permissive" {
			panic(syntaxError(at, `unrecognized row security option "%s"`, kind).
				WithHint("Only PERMISSIVE or RESTRICTIVE policies are supported currently."))
		}
	}
	if p.take("for") {
		s.Command = p.needAny("all", "select", "insert", "update", "delete")
	}
	p.policyClauses(&s.PolicyClauses)
	switch {
	case s.Check != nil && (s.Command == "select" || s.Command == "delete"):
		panic(pgerr.New(pgerr.SyntaxError, "WITH CHECK cannot be applied to SELECT or DELETE"))
	case s.Using != nil && s.Command == "insert":
		panic(pgerr.New(pgerr.SyntaxError, "only WITH CHECK expression allowed for INSERT"))
	}
	return s
}

func (p *parser) alterPolicy() *AlterPolicy {
	s := &AlterPolicy{}
	if s.Name, s.Table = p.policyName(); p.take("rename", "to") {
		s.NewName = p.objectName()
	} else {
		p.policyClauses(&s.PolicyClauses)
	}
	return s
}

func (p *parser) dropPolicy() *DropPolicy {
	s := &DropPolicy{IfExists: p.take("if", "exists")}
	s.Name, s.Table = p.policyName()
	p.cascade() // Nothing can depend on a policy.
	return s
}

func (p *parser) policyName() (string, TableName) {
	name := p.objectName()
	p.need("on")
	return name, p.tableName()
}

func (p *parser) policyClauses(c *PolicyClauses) {
	if p.take("to") {
		c.Roles = p.roleSpecs()
	}
	if p.take("using") {
		c.Using = p.parenthesizedSource()
	}
	if p.take("with", "check") {
		c.Check = p.parenthesizedSource()
	}
}

// rowSecurity reads that action of ALTER TABLE, or returns nil.
func (p *parser) rowSecurity() *SetRowSecurity {
	var action SetRowSecurity
	switch {
	case p.take("enable", "row"):
		action.On = true
	case p.take("force", "row"):
		action.Force, action.On = true, true
	case p.take("no", "force", "row"):
		action.Force = true
	case !p.take("disable", "row"):
		return nil
	}
	p.need("level", "security")
	return &action
}
