package parse

import "slices"

func (p *parser) alterTable(kind ObjectKind) *AlterTable {
	p.refuse("ALTER TABLE ", "all")
	s := &AlterTable{Kind: kind, IfExists: p.take("if", "exists"), Table: p.relation()}
	switch {
	case p.take("rename"):
		s.Actions = []TableAction{p.rename()}
	case p.take("set", "schema"):
		s.Actions = []TableAction{&SetSchema{Schema: p.objectName()}}
	case kind == SequenceObject && !p.sees("set"):
		s.Actions = []TableAction{p.sequenceOptions()}
	default:
		s.Actions = ordered(list(p, func() TableAction { return p.tableAction(s.Table.Name) }))
	}
	return s
}

// ordered sorts actions into their passes, and joins the changes of type.
func ordered(written []TableAction) (actions []TableAction) {
	var types SetTypes
	for _, action := range written {
		if a, ok := action.(SetTypes); ok {
			types = append(types, a...)
		} else {
			actions = append(actions, action)
		}
	}
	if types != nil {
		actions = append(actions, types)
	}
	slices.SortStableFunc(actions, func(a, b TableAction) int { return passOf(a) - passOf(b) })
	return actions
}

func passOf(action TableAction) int {
	const drops, types, columns, attributes, others = 0, 1, 2, 3, 4
	switch a := action.(type) {
	case *DropColumn, *DropConstraint, *DropIdentity:
		return drops
	case SetTypes:
		return types
	case *AddColumn:
		return columns
	case *SetDefault:
		if a.Default == nil {
			return drops
		}
	case *SetNotNull:
		if !a.NotNull {
			return drops
		}
		return attributes
	case *AddConstraint:
		return attributes
	}
	return others
}

func (p *parser) rename() TableAction {
	if p.take("to") {
		return &Rename{To: p.objectName()}
	}
	constraint := p.takeAny("constraint", "column") == "constraint"
	from := p.objectName()
	if p.need("to"); constraint {
		return &RenameConstraint{From: from, To: p.objectName()}
	}
	return &RenameColumn{From: from, To: p.objectName()}
}

func (p *parser) tableAction(table string) TableAction {
	if action := p.rowSecurity(); action != nil {
		return action
	}
	p.refuse("ALTER TABLE ... ", "owner to", "enable", "disable",
		"cluster on", "set without", "set access method", "set tablespace",
		"inherit", "no inherit", "of", "not of", "replica identity",
		"attach partition", "detach partition")
	if p.sees("set", "logged") || p.sees("set", "unlogged") {
		p.next()
		return &SetLogged{Logged: p.next().is("logged")}
	}
	switch verb := p.needAny("add", "drop", "alter", "validate", "set", "reset"); verb {
	case "validate":
		p.need("constraint")
		return &ValidateConstraint{Name: p.objectName()}
	case "add":
		if p.seesConstraint() {
			return &AddConstraint{Constraint: p.tableConstraint()}
		}
		p.take("column")
		a := &AddColumn{IfNotExists: p.take("if", "not", "exists")}
		a.Column, a.Constraints = p.columnDef(table)
		return a
	case "drop":
		constraint := p.takeAny("constraint", "column") == "constraint"
		ifExists, name := p.take("if", "exists"), p.objectName()
		if constraint {
			return &DropConstraint{Name: name, IfExists: ifExists, Cascade: p.cascade()}
		}
		return &DropColumn{Name: name, IfExists: ifExists, Cascade: p.cascade()}
	case "alter":
		if p.take("constraint") {
			return p.alterConstraint()
		}
		p.take("column")
		return p.columnAction(p.objectName())
	default:
		return &SetOptions{Reset: verb == "reset", Options: parenthesized(p, p.tableOption)}
	}
}

func (p *parser) alterConstraint() *AlterConstraint {
	a := &AlterConstraint{Name: p.objectName()}
	for more := true; more; more = p.peek().kind == tokenWord {
		if p.sees("not", "valid") || !p.attribute(&a.Attributes) {
			panic(p.unexpected())
		}
	}
	return a
}

func (p *parser) columnAction(name string) TableAction {
	p.refuse("ALTER COLUMN ... ", "set statistics", "set storage", "set compression", "reset", "options")
	switch {
	case p.take("set", "data", "type"), p.take("type"):
		a := SetType{Column: name, Type: p.typeName()}
		if p.collation(); p.take("using") {
			a.Using = p.expr()
		}
		return SetTypes{a}
	case p.take("set", "default"):
		return &SetDefault{Column: name, Default: p.source()}
	case p.take("set", "expression", "as"):
		return &SetExpression{Column: name, Expression: p.parenthesizedSource()}
	case p.take("drop", "expression"):
		return &SetExpression{Column: name, IfExists: p.take("if", "exists")}
	case p.take("set", "not", "null"):
		return &SetNotNull{Column: name, NotNull: true}
	case p.take("add", "generated"):
		return &AddIdentity{Column: name, Identity: p.identity()}
	case p.take("drop"):
		return p.dropAttribute(name)
	case p.sees("set") && p.ahead(1).kind == '(':
		panic(p.unsupported("a column's options"))
	default:
		return p.setIdentity(name)
	}
}

func (p *parser) dropAttribute(column string) TableAction {
	switch p.needAny("default", "identity", "not") {
	case "default":
		return &SetDefault{Column: column}
	case "identity":
		return &DropIdentity{Column: column, IfExists: p.take("if", "exists")}
	}
	p.need("null")
	return &SetNotNull{Column: column}
}
