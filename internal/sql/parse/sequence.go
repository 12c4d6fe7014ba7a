package parse

import "slices"

// CreateSequence is CREATE SEQUENCE.
type CreateSequence struct {
	Name                             TableName
	Temporary, Unlogged, IfNotExists bool
	SequenceOptions
}

func (*CreateSequence) statement() {}

// SequenceOptions are those of a sequence or an identity. By themselves they are
// the action of ALTER SEQUENCE.
type SequenceOptions struct {
	// Options are named by their first word. One with NO has no value, and CYCLE an empty one.
	Options []Option
	// Type is that of "as", Owner the dotted name of "owned", and Name that of "sequence".
	Type  TypeName
	Owner []string
	Name  TableName
}

func (p *parser) createSequence(temporary, unlogged bool) *CreateSequence {
	s := &CreateSequence{Temporary: temporary, Unlogged: unlogged, IfNotExists: p.take("if", "not", "exists"), Name: p.tableName()}
	for p.peek().kind != tokenEnd {
		p.sequenceOption(&s.SequenceOptions)
	}
	return s
}

func (p *parser) sequenceOptions() *SequenceOptions {
	s := new(SequenceOptions)
	for more := true; more; more = p.peek().kind == tokenWord {
		p.sequenceOption(s)
	}
	return s
}

func (p *parser) sequenceOption(s *SequenceOptions) {
	o := Option{Pos: p.pos()}
	if p.take("no") {
		o.Name = p.needAny("minvalue", "maxvalue", "cycle")
	} else {
		o.Name = p.needAny("as", "start", "restart", "increment", "minvalue", "maxvalue", "cache", "cycle", "owned", "sequence", "logged", "unlogged")
		p.sequenceValue(s, &o)
	}
	if slices.ContainsFunc(s.Options, func(old Option) bool { return old.Name == o.Name }) {
		panic(syntaxError(o.Pos, "conflicting or redundant options"))
	}
	s.Options = append(s.Options, o)
}

func (p *parser) sequenceValue(s *SequenceOptions, o *Option) {
	switch o.HasValue = true; o.Name {
	case "cycle", "logged", "unlogged":
	case "as":
		s.Type = p.typeName()
	case "owned":
		p.need("by")
		s.Owner = p.dottedName()
	case "sequence":
		p.need("name")
		s.Name = p.tableName()
	default:
		joined := o.Name == "increment" && p.take("by") || (o.Name == "start" || o.Name == "restart") && p.take("with")
		next := p.peek().kind
		if o.HasValue = joined || o.Name != "restart" || next == tokenLiteral || next == tokenOperator; o.HasValue {
			o.Value = p.number()
		}
	}
}

func (p *parser) number() string {
	if t := p.peek(); t.isString() || t.isName(0) {
		panic(p.unexpected())
	}
	return p.optionValue()
}

// identity reads what follows GENERATED.
func (p *parser) identity() *Identity {
	identity := &Identity{Always: p.generation() == "always"}
	if p.need("as", "identity"); p.accept('(') {
		identity.SequenceOptions = *p.sequenceOptions()
		p.expect(')')
	}
	return identity
}

func (p *parser) generation() string {
	if p.needAny("always", "by") == "always" {
		return "always"
	}
	return p.needAny("default")
}

func (p *parser) setIdentity(column string) *SetIdentity {
	a := &SetIdentity{Column: column}
	for more := true; more; more = p.peek().is("set", "restart") {
		if !p.sees("restart") {
			p.need("set")
		}
		if p.take("generated") {
			a.Generated = p.generation()
		} else {
			p.sequenceOption(&a.SequenceOptions)
		}
	}
	return a
}
