package parse

import "github.com/terrace/terrace/internal/pgerr"

// over reads an OVER clause, if there is one.
func (p *parser) over() *Window {
	if !p.take("over") {
		return nil
	}
	if p.peek().kind == '(' {
		return p.window()
	}
	return &Window{Pos: p.pos(), Base: p.objectName(), Bare: true}
}

// windows reads a WINDOW clause, if there is one.
func (p *parser) windows() []*Window {
	if !p.take("window") {
		return nil
	}
	return list(p, func() *Window {
		name := p.objectName()
		p.need("as")
		w := p.window()
		w.Name = name
		return w
	})
}

func (p *parser) window() *Window {
	w := &Window{Pos: p.pos()}
	p.expect('(')
	if t := p.peek(); t.isName(notColumn) && !t.is("partition", "range", "rows", "groups") {
		w.Base = p.objectName()
	}
	if p.take("partition") {
		p.need("by")
		w.PartitionBy = list(p, p.expr)
	}
	if p.take("order") {
		p.need("by")
		w.OrderBy = list(p, p.orderItem)
	}
	switch p.takeAny("range", "rows", "groups") {
	case "range":
		w.Frame = p.frame(Range)
	case "rows":
		w.Frame = p.frame(Rows)
	case "groups":
		w.Frame = p.frame(Groups)
	}
	p.expect(')')
	return w
}

func (p *parser) frame(unit FrameUnit) *Frame {
	f, between := &Frame{Unit: unit}, p.take("between")
	f.Start = p.bound()
	if f.End = (Bound{Pos: f.Start.Pos, Kind: CurrentRow}); between {
		p.need("and")
		f.End = p.bound()
	}
	f.check(between)
	switch {
	case !p.take("exclude"), p.take("no", "others"):
	case p.take("current", "row"):
		f.Exclude = ExcludeCurrentRow
	case p.needAny("group", "ties") == "group":
		f.Exclude = ExcludeGroup
	default:
		f.Exclude = ExcludeTies
	}
	return f
}

func (p *parser) bound() Bound {
	b := Bound{Pos: p.pos()}
	switch {
	case p.take("unbounded", "preceding"):
		b.Kind = UnboundedPreceding
	case p.take("unbounded", "following"):
		b.Kind = UnboundedFollowing
	case p.take("current", "row"):
		b.Kind = CurrentRow
	default:
		if b.Distance, b.Kind = p.expr(), Preceding; p.needAny("preceding", "following") == "following" {
			b.Kind = Following
		}
	}
	return b
}

// check refuses a frame whose kinds of bound alone make it end before it starts.
func (f *Frame) check(between bool) {
	at := f.End.Pos
	var problem string
	switch {
	case f.Start.Kind == UnboundedFollowing:
		at, problem = f.Start.Pos, "frame start cannot be UNBOUNDED FOLLOWING"
	case f.End.Kind == UnboundedPreceding:
		problem = "frame end cannot be UNBOUNDED PRECEDING"
	case f.Start.Kind <= f.End.Kind:
		return
	case !between:
		problem = "frame starting from following row cannot end with current row"
	case f.Start.Kind == CurrentRow:
		problem = "frame starting from current row cannot have preceding rows"
	default:
		problem = "frame starting from following row cannot have preceding rows"
	}
	panic(pgerr.New(pgerr.WindowingError, "%s", problem).At(at.Offset()))
}
