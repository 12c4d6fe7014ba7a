package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// set is a call of a set-returning function.
type set struct {
	plan.SetCall
	fields []field
	// depth counts the calls that are nested in its arguments. Those of one
	// depth in a select list run side by side.
	depth int
}

// withoutSeries runs bind where a set-returning function cannot stand.
func withoutSeries[T any](s *scope, where string, bind func() T) T {
	old := s.level.noSeries
	s.level.noSeries = "set-returning functions are not allowed " + where
	result := bind()
	s.level.noSeries = old
	return result
}

// setCall returns e if it calls a set-returning function, and else nil.
func setCall(e plan.Expr) *plan.Call {
	if call, ok := e.(*plan.Call); ok && call.Fn.Set != nil {
		return call
	}
	return nil
}

// newSet gives a call its columns. One that has no name of its own takes name.
func (b *binder) newSet(call *plan.Call, columns []function.Column, table, name string, at place) *set {
	c := &set{SetCall: plan.SetCall{Fn: call.Fn, Args: call.Args, Secret: call.Secret}}
	for _, column := range columns {
		f := b.newField(table, cmp.Or(column.Name, name), column.Type, at)
		if isRecords(f.expr) && len(columns) == 1 {
			b.shapes[f.id()] = b.passedShape(call.Args)
		}
		c.fields, c.Columns, c.Names = append(c.fields, f), append(c.Columns, f.id()), append(c.Names, column.Name)
	}
	return c
}

// setFields returns the columns of a call in a select list.
func (b *binder) setFields(s *scope, at *parse.Call, call *plan.Call) []field {
	l := s.level
	if l.noSeries != "" {
		panic(errorAt(at, pgerr.FeatureNotSupported, "%s", l.noSeries))
	}
	if call.Fn.Set.Defined {
		panic(errorAt(at, pgerr.FeatureNotSupported, "function returning record called in context that cannot accept type record"))
	}
	for _, old := range l.sets {
		if old.Fn == call.Fn && slices.EqualFunc(old.Args, call.Args, b.same) {
			return old.fields
		}
	}
	c := b.newSet(call, call.Fn.Columns(typesOf(call.Args)), "", at.Name, at)
	for _, inner := range b.pendingSets(nil, call.Args) {
		c.depth = max(c.depth, inner.depth+1)
	}
	l.sets = append(l.sets, c)
	pending := &step{set: c, at: at}
	for _, id := range c.Columns {
		b.steps[id] = pending
	}
	return c.fields
}

// setValue is the value of a call in a select list.
func (b *binder) setValue(s *scope, at *parse.Call, call *plan.Call) plan.Expr {
	fields := b.setFields(s, at, call)
	if len(fields) > 1 {
		return b.recordOf(fields)
	}
	return fields[0].expr
}

// pendingSets appends the calls that some expressions read and that have no place yet.
func (b *binder) pendingSets(sets []*set, exprs []plan.Expr) []*set {
	for id := range plan.ColumnsOf(exprs...).All() {
		switch s := b.steps[id]; {
		case s == nil || slices.Contains(sets, s.set):
		case s.set != nil:
			sets = b.pendingSets(append(sets, s.set), s.set.Args)
		default:
			sets = b.pendingSets(sets, []plan.Expr{s.value})
		}
	}
	return sets
}

// supplySets returns input with the calls that some fields read. They come before
// the other steps, which must run for each of their rows.
func (b *binder) supplySets(input *plan.Node, exprs []plan.Expr) *plan.Node {
	if len(b.steps) == 0 {
		return input
	}
	for sets, depth := b.pendingSets(nil, exprs), 0; len(sets) > 0; depth++ {
		op := new(plan.Expand)
		sets = slices.DeleteFunc(sets, func(c *set) bool {
			if c.depth == depth {
				op.Calls = append(op.Calls, c.SetCall)
			}
			return c.depth == depth
		})
		for _, id := range op.Columns() {
			delete(b.steps, id)
		}
		if len(op.Calls) > 0 {
			input = b.expandOver(op, input)
		}
	}
	return input
}

func (b *binder) expandOver(op *plan.Expand, input *plan.Node) *plan.Node {
	for _, arg := range op.Args() {
		input = b.supply(input, arg)
	}
	return plan.NewNode(op, input)
}

// expandsLast reports whether the list has calls, on none of which its order depends.
// They then run after the sort, so that the rows of each stay in their own order.
func (l *selectList) expandsLast(order []orderKey) bool {
	return len(order) > 0 && l.b.pendingSets(nil, exprsOf(l.fields)) != nil &&
		!slices.ContainsFunc(order, func(k orderKey) bool { return l.b.pendingSets(nil, []plan.Expr{l.fields[k.index].expr}) != nil })
}

// sortAhead sorts rows before any field is computed but those of the order.
func (l *selectList) sortAhead(input *plan.Node, order []orderKey) *plan.Node {
	p := projection{b: l.b}
	for _, k := range order {
		l.fields[k.index] = p.compute(l.fields[k.index])
	}
	return l.sort(p.over(input), order)
}
