package parse

func (p *parser) merge() *Merge {
	p.need("into")
	s := &Merge{WriteHead: p.writeTarget()}
	p.need("using")
	s.Source = p.fromItem()
	p.need("on")
	s.On = p.expr()
	for len(s.Whens) == 0 || p.sees("when") {
		s.Whens = append(s.Whens, p.mergeWhen())
		p.link()
	}
	return s
}

func (p *parser) mergeWhen() (w MergeWhen) {
	p.need("when")
	if p.take("not") {
		w.Match = SourceOnly
	}
	p.need("matched")
	if w.Match == SourceOnly && p.take("by") && p.needAny("source", "target") == "source" {
		w.Match = TargetOnly
	}
	if p.take("and") {
		w.Condition = p.expr()
	}
	p.need("then")
	switch {
	case p.take("do"):
		p.need("nothing")
	case w.Match == SourceOnly:
		p.need("insert")
		rows := p.newRows(p.oneRow)
		w.Insert = &rows
	case p.needAny("update", "delete") == "update":
		w.Set = p.setList()
	default:
		w.Delete = true
	}
	return w
}

func (p *parser) oneRow() *Query {
	at := p.pos()
	p.need("values")
	return &Query{Pos: at, Body: &Values{Rows: [][]Expr{parenthesized(p, p.expr)}}}
}
