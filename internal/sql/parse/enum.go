package parse

// CreateEnum is CREATE TYPE ... AS ENUM.
type CreateEnum struct {
	Name   TableName
	Labels []string
}

// AlterEnum is ALTER TYPE with one change: a new name, a new schema, or else a label.
type AlterEnum struct {
	Name            TableName
	NewName, Schema string
	// Label is added at the end, or, as Place says, "before", "after" or "instead" of Other.
	Label, Place, Other string
	IfNotExists         bool
}

func (*CreateEnum) statement() {}
func (*AlterEnum) statement()  {}

func (p *parser) createEnum() *CreateEnum {
	s := &CreateEnum{Name: p.tableName(), Labels: []string{}}
	switch {
	case !p.take("as"):
		panic(p.unsupported("a base type"))
	case p.sees("range"):
		panic(p.unsupported("a range type"))
	case p.peek().kind == '(':
		panic(p.unsupported("a composite type"))
	}
	p.need("enum")
	if p.expect('('); p.peek().kind != ')' {
		s.Labels = list(p, p.stringValue)
	}
	p.expect(')')
	return s
}

func (p *parser) alterEnum() *AlterEnum {
	s := &AlterEnum{Name: p.tableName()}
	p.refuse("ALTER TYPE ... ", "add attribute", "drop attribute", "alter attribute", "rename attribute", "drop value")
	switch {
	case p.take("rename", "value"):
		s.Place, s.Other = "instead", p.stringValue()
		p.need("to")
		s.Label = p.stringValue()
	case p.take("rename", "to"):
		s.NewName = p.objectName()
	case p.take("set", "schema"):
		s.Schema = p.objectName()
	default:
		p.need("add", "value")
		s.IfNotExists, s.Label = p.take("if", "not", "exists"), p.stringValue()
		if s.Place = p.takeAny("before", "after"); s.Place != "" {
			s.Other = p.stringValue()
		}
	}
	return s
}
