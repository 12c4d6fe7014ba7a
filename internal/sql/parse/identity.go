package parse

// identity reads what follows GENERATED.
func (p *parser) identity() *Identity {
	identity := &Identity{Always: p.generation() == "always"}
	if p.need("as"); p.peek().kind == '(' {
		panic(p.unsupported("a generated column"))
	}
	p.need("identity")
	if p.accept('(') {
		for more := true; more; more = !p.accept(')') {
			identity.Options = p.sequenceOption(identity.Options)
		}
	}
	return identity
}

func (p *parser) generation() string {
	if p.needAny("always", "by") == "always" {
		return "always"
	}
	return p.needAny("default")
}

// sequenceOption appends an option to a list. It drops CACHE and those with NO,
// which promise nothing that does not hold anyway.
func (p *parser) sequenceOption(options []Option) []Option {
	p.refuse("an identity with ", "minvalue", "maxvalue", "cycle", "as", "owned by", "sequence name", "logged", "unlogged")
	if p.take("no") {
		p.needAny("minvalue", "maxvalue", "cycle")
		return options
	}
	o := Option{Pos: p.pos(), Name: p.needAny("start", "restart", "increment", "cache")}
	joined := o.Name == "increment" && p.take("by") || (o.Name == "start" || o.Name == "restart") && p.take("with")
	next := p.peek().kind
	if o.HasValue = joined || o.Name != "restart" || next == tokenLiteral || next == tokenOperator; o.HasValue {
		o.Value = p.number()
	}
	if o.Name == "cache" {
		return options
	}
	return append(options, o)
}

func (p *parser) number() string {
	if t := p.peek(); t.isString() || t.isName(0) {
		panic(p.unexpected())
	}
	return p.optionValue()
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
			a.Options = p.sequenceOption(a.Options)
		}
	}
	return a
}
