package parse

// Array is ARRAY[...]. A bracketed list within it is an Array too.
type Array struct {
	Pos
	Elements []Expr
}

// ArraySubquery is ARRAY(query).
type ArraySubquery struct {
	Pos
	Query *Query
}

// Subscripted is a value with one or more subscripts.
type Subscripted struct {
	Pos
	Arg        Expr
	Subscripts []Subscript
}

// Subscript is [Upper], or as a slice [Lower:Upper], either of which may then be nil.
type Subscript struct {
	Lower, Upper Expr
	Slice        bool
}

// QuantifiedArray applies an operator to ANY or ALL elements of an array.
type QuantifiedArray struct {
	Pos
	Operator   string
	All        bool
	Arg, Array Expr
}

func (p *parser) array() Expr {
	at := Pos(p.next().start)
	if p.peek().kind == '(' {
		return &ArraySubquery{Pos: at, Query: p.subquery()}
	}
	return p.elements(at)
}

func (p *parser) elements(at Pos) *Array {
	outer := p.enter()
	p.expect('[')
	e, nested := &Array{Pos: at}, p.peek().kind == '['
	for more := p.peek().kind != ']'; more; more = p.accept(',') {
		if nested {
			e.Elements = append(e.Elements, p.elements(p.pos()))
		} else {
			e.Elements = append(e.Elements, p.expr())
		}
	}
	p.expect(']')
	p.leave(outer)
	return e
}

func (p *parser) subscripts() (list []Subscript) {
	bound := func(end tokenKind) Expr {
		if p.peek().kind == end {
			return nil
		}
		return p.expr()
	}
	for p.accept('[') {
		s := Subscript{Upper: bound(':')}
		if p.accept(':') {
			s = Subscript{Lower: s.Upper, Upper: bound(']'), Slice: true}
		}
		p.expect(']')
		list = append(list, s)
	}
	return list
}

// arrayBounds reads what makes a type an array, and reports whether there is any.
// As in PostgreSQL, the sizes and the number of dimensions mean nothing.
func (p *parser) arrayBounds() bool {
	isArray := p.take("array")
	for p.accept('[') {
		if isArray = true; p.peek().kind != ']' {
			p.constant()
		}
		p.expect(']')
	}
	return isArray
}
