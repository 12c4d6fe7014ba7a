package parse

func (p *parser) copy() *Copy {
	p.next()
	s := &Copy{}
	if p.peek().kind == '(' {
		if p.ahead(1).is("insert", "update", "delete", "merge") {
			panic(p.unsupported("COPY of a data-modifying statement"))
		}
		s.Query = p.subquery()
		s.Query.Hints = p.hints
		p.need("to")
	} else {
		if p.sees("binary") {
			s.Options = append(s.Options, p.oldCopyOption())
		}
		s.Table, s.Columns = p.tableName(), p.optionalIdents()
		s.From = p.needAny("from", "to") == "from"
	}
	p.refuse("COPY with ", "program")
	if p.peek().isString() {
		panic(p.unsupported("COPY with a file on the server").
			WithHint(`Use STDIN or STDOUT, psql's \copy, or terrace load.`))
	}
	p.needAny("stdin", "stdout")
	if p.take("using") || p.sees("delimiters") {
		at := p.pos()
		p.need("delimiters")
		s.Options = append(s.Options, Option{Pos: at, Name: "delimiter", Value: p.stringValue(), HasValue: true})
	}
	p.take("with")
	if p.peek().kind == '(' {
		s.Options = append(s.Options, parenthesized(p, p.option)...)
	} else {
		for p.peek().kind == tokenWord && !p.sees("where") {
			s.Options = append(s.Options, p.oldCopyOption())
		}
	}
	p.refuse("COPY ... ", "where")
	return s
}

func (p *parser) oldCopyOption() Option {
	o := Option{Pos: p.pos(), HasValue: true}
	o.Name = p.needAny("binary", "csv", "freeze", "header", "delimiter", "null", "quote", "escape", "encoding", "force")
	switch o.Name {
	case "binary", "csv":
		o.Name, o.Value = "format", o.Name
	case "freeze", "header":
		o.HasValue = false
	case "force":
		if p.take("not", "null") {
			o.Name = "force_not_null"
		} else {
			o.Name = "force_" + p.needAny("quote", "null")
		}
		if o.Star = p.acceptOperator("*"); !o.Star {
			o.Columns = list(p, p.ident)
		}
	default:
		p.take("as")
		o.Value = p.stringValue()
	}
	return o
}
