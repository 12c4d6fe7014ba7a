package parse

import "github.com/terrace/terrace/internal/pgerr"

// write reads the rest of an INSERT, UPDATE, DELETE or MERGE, if one comes next.
func (p *parser) write(with []*CTE) (s Write) {
	switch p.takeAny("insert", "update", "delete", "merge") {
	case "insert":
		s = p.insert()
	case "update":
		s = p.update()
	case "delete":
		s = p.delete()
	case "merge":
		s = p.merge()
	default:
		return nil
	}
	h := s.Head()
	h.Hints, h.With, h.Returning = p.hints, with, p.returning()
	return s
}

// writeTarget reads a table and its alias, which a bare SET never is.
func (p *parser) writeTarget() WriteHead {
	h := WriteHead{Table: p.relation()}
	if p.take("as") || p.peek().isName(notColumn) && !p.sees("set") {
		h.Alias = p.objectName()
	}
	return h
}

func (p *parser) update() *Update {
	s := &Update{WriteHead: p.writeTarget(), Set: p.setList()}
	if p.take("from") {
		s.From = p.from()
	}
	s.Where = p.writeCondition()
	return s
}

func (p *parser) delete() *Delete {
	p.need("from")
	s := &Delete{WriteHead: p.writeTarget()}
	if p.take("using") {
		s.Using = p.from()
	}
	s.Where = p.writeCondition()
	return s
}

func (p *parser) writeCondition() Expr {
	p.refuse("", "where current of")
	return p.where()
}

func (p *parser) where() Expr {
	if p.take("where") {
		return p.expr()
	}
	return nil
}

func (p *parser) returning() *Returning {
	if !p.take("returning") {
		return nil
	}
	r := &Returning{}
	if p.take("with") {
		p.expect('(')
		for more := true; more; more = p.accept(',') {
			p.returningOption(r)
		}
		p.expect(')')
	}
	r.Targets = list(p, p.target)
	return r
}

func (p *parser) returningOption(r *Returning) {
	at, name, word := p.pos(), &r.Old, "OLD"
	if p.needAny("old", "new") == "new" {
		name, word = &r.New, "NEW"
	}
	if p.need("as"); name.Name != "" {
		panic(syntaxError(at, "%s cannot be specified multiple times", word))
	}
	*name = Ident{Pos: at, Name: p.objectName()}
}

func (p *parser) setList() (set []Assignment) {
	p.need("set")
	for more := true; more; more = p.accept(',') {
		set = append(set, p.assignments()...)
	}
	return set
}

// assignments reads "a = 1", "(a, b) = (1, 2)" or "(a, b) = (SELECT ...)".
func (p *parser) assignments() []Assignment {
	if p.peek().kind != '(' {
		return []Assignment{{Columns: []Ident{p.assignedColumn()}, Subscripts: p.subscripts(), Value: p.assigned()}}
	}
	columns := parenthesized(p, p.wholeColumn)
	switch value := p.assigned().(type) {
	case *Subquery:
		return []Assignment{{Columns: columns, List: true, Value: value}}
	case *Row:
		if len(value.Fields) != len(columns) {
			panic(syntaxError(value.Pos, "number of columns does not match number of values"))
		}
		set := make([]Assignment, len(columns))
		for i := range columns {
			set[i] = Assignment{Columns: columns[i : i+1], Value: value.Fields[i]}
		}
		return set
	default:
		panic(pgerr.New(pgerr.FeatureNotSupported,
			"source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression").At(value.Offset()))
	}
}

func (p *parser) assignedColumn() Ident {
	column := p.ident()
	if p.peek().kind == '.' {
		panic(p.unsupported("assigning to a field").
			WithHint("A target column cannot be qualified with its table's name."))
	}
	return column
}

func (p *parser) wholeColumn() Ident {
	column := p.assignedColumn()
	if p.peek().kind == '[' {
		panic(p.unsupported("an array element in a list of columns"))
	}
	return column
}

func (p *parser) assigned() Expr {
	if !p.acceptOperator("=") {
		panic(p.unexpected())
	}
	return p.expr()
}

func (p *parser) truncate() *Truncate {
	p.next()
	p.take("table")
	s := &Truncate{Tables: list(p, p.relation), RestartIdentity: p.take("restart", "identity")}
	if !s.RestartIdentity {
		p.take("continue", "identity")
	}
	s.Cascade = p.cascade()
	return s
}
