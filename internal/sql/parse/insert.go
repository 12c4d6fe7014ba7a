package parse

import "github.com/terrace/terrace/internal/pgerr"

func (p *parser) insert(with []*CTE) *Insert {
	p.need("into")
	s := &Insert{With: with, Table: p.tableName()}
	if p.take("as") {
		s.Alias = p.objectName()
	}
	if t := p.peek(); t.kind == '(' && !t.opensQuery {
		s.Columns = parenthesized(p, p.assignedColumn)
	}
	p.refuse("", "overriding")
	if s.Columns != nil || !p.take("default", "values") {
		s.Source = p.query()
	}
	if p.sees("on") {
		s.OnConflict = p.onConflict()
	}
	p.refuse("", "returning")
	return s
}

func (p *parser) onConflict() *OnConflict {
	c := &OnConflict{Pos: p.pos()}
	p.need("on", "conflict")
	if p.take("on", "constraint") {
		c.Constraint = p.objectName()
	} else if p.peek().kind == '(' {
		c.Columns = parenthesized(p, p.conflictColumn)
		p.refuse("ON CONFLICT (...) ", "where")
	}
	p.need("do")
	if p.needAny("nothing", "update") == "nothing" {
		return c
	}
	p.need("set")
	for more := true; more; more = p.accept(',') {
		c.Set = append(c.Set, p.assignments()...)
	}
	if p.take("where") {
		c.Where = p.expr()
	}
	return c
}

func (p *parser) conflictColumn() Ident {
	if p.peek().kind == '(' || p.ahead(1).kind == '(' || p.ahead(1).isName(0) {
		panic(p.unsupported("anything but a column name as a conflict target"))
	}
	return p.ident()
}

// assignments reads "a = 1" or "(a, b) = (1, 2)".
func (p *parser) assignments() []Assignment {
	if p.peek().kind != '(' {
		return []Assignment{{Column: p.assignedColumn(), Value: p.assigned()}}
	}
	columns, value := parenthesized(p, p.assignedColumn), p.assigned()
	row, ok := value.(*Row)
	if !ok {
		panic(pgerr.Unsupported("assigning anything but a row to a list of columns").At(value.Offset()))
	}
	if len(row.Fields) != len(columns) {
		panic(syntaxError(row.Pos, "number of columns does not match number of values"))
	}
	set := make([]Assignment, len(columns))
	for i, column := range columns {
		set[i] = Assignment{Column: column, Value: row.Fields[i]}
	}
	return set
}

func (p *parser) assignedColumn() Ident {
	column := p.ident()
	if kind := p.peek().kind; kind == '.' || kind == '[' {
		panic(p.unsupported("assigning to a field or an element").
			WithHint("A target column cannot be qualified with its table's name."))
	}
	return column
}

func (p *parser) assigned() Expr {
	if !p.acceptOperator("=") {
		panic(p.unexpected())
	}
	return p.expr()
}
