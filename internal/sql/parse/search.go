package parse

// Search is the SEARCH clause of a recursive query.
type Search struct {
	Pos
	DepthFirst bool
	By         []Ident
	Set        Ident
}

// Cycle is the CYCLE clause of a recursive query.
type Cycle struct {
	Pos
	By []Ident
	// Mark is To in a row that closes a cycle, and else Default.
	Mark, Path  Ident
	To, Default Expr
}

func (p *parser) search() *Search {
	s := &Search{Pos: p.pos()}
	if !p.take("search") {
		return nil
	}
	s.DepthFirst = p.needAny("depth", "breadth") == "depth"
	p.need("first", "by")
	s.By = list(p, p.ident)
	p.need("set")
	s.Set = p.ident()
	return s
}

func (p *parser) cycle() *Cycle {
	at := p.pos()
	if !p.take("cycle") {
		return nil
	}
	c := &Cycle{Pos: at, By: list(p, p.ident), To: &Bool{Pos: at, Value: true}, Default: &Bool{Pos: at}}
	p.need("set")
	if c.Mark = p.ident(); p.take("to") {
		c.To = p.primary()
		p.need("default")
		c.Default = p.primary()
	}
	p.need("using")
	c.Path = p.ident()
	return c
}
