package parse

func (p *parser) functionTable() FromItem {
	t := new(FunctionTable)
	if p.take("rows", "from") {
		t.Calls = parenthesized(p, func() TableCall {
			c := TableCall{Call: p.tableCall()}
			if p.take("as") {
				c.Definitions = p.fieldDefinitions()
			}
			return c
		})
	} else {
		t.Calls = []TableCall{{Call: p.tableCall()}}
	}
	t.Ordinality = p.take("with", "ordinality")
	if !p.seesFieldDefinitions() {
		t.Alias = p.alias()
		return t
	}
	if p.take("as"); p.peek().kind != '(' {
		t.Alias.Name = p.objectName()
	}
	switch at := p.ahead(1).start; {
	case len(t.Calls) > 1:
		panic(syntaxError(Pos(at), "ROWS FROM() with multiple functions cannot have a column definition list").
			WithHint("Put a separate column definition list for each function inside ROWS FROM()."))
	case t.Calls[0].Definitions != nil:
		panic(syntaxError(Pos(at), "multiple column definition lists are not allowed for the same function"))
	case t.Ordinality:
		panic(syntaxError(Pos(at), "WITH ORDINALITY cannot be used with a column definition list").
			WithHint("Put the column definition list inside ROWS FROM()."))
	}
	t.Calls[0].Definitions = p.fieldDefinitions()
	return t
}

func (p *parser) tableCall() Expr {
	if !p.seesCall() {
		p.next()
		panic(p.unexpected())
	}
	return p.primary()
}

// seesFieldDefinitions reports whether an alias with types comes next.
func (p *parser) seesFieldDefinitions() bool {
	n := 0
	if p.sees("as") {
		n++
	}
	if p.ahead(n).isName(notColumn) {
		n++
	}
	return n > 0 && p.ahead(n).kind == '(' && p.ahead(n+1).isName(notColumn) && p.ahead(n+2).isName(0)
}

func (p *parser) fieldDefinitions() []FieldDefinition {
	return parenthesized(p, func() FieldDefinition { return FieldDefinition{Ident: p.ident(), Type: p.typeName()} })
}
