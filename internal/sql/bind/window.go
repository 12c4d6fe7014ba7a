package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// windowing holds the windows of one SELECT, and the calls over them.
type windowing struct {
	// named are the entries of its WINDOW clause, and bound the meanings of those so far.
	named []*parse.Window
	bound map[*parse.Window]*window
	// defining is set while a window is being bound.
	defining bool
	// keys are the values by which any window partitions or sorts.
	keys  []field
	calls []windowCall
}

type windowCall struct {
	plan.WindowCall
	over *window
	at   place
}

// windowCall binds a call with OVER to the column that will hold its result.
func (b *binder) windowCall(s *scope, call *parse.Call) plan.Expr {
	w := &s.level.windows
	c, result := b.windowFunction(s, call)
	b.refuseWindows(s.level, c.Args, pgerr.WindowingError, "window function calls cannot be nested")
	switch {
	case w.defining:
		panic(errorAt(call, pgerr.WindowingError, "window functions are not allowed in window definitions"))
	case s.level.clause != "":
		panic(errorAt(call, pgerr.WindowingError, "window functions are not allowed in %s", s.level.clause))
	}
	over := b.over(s, call.Over)
	if c.Func.HasFrame() {
		c.Frame = over.frame
	}
	for _, old := range w.calls {
		if b.sameCall(old.WindowCall, c) && old.over.hasKeysOf(over) {
			return b.columns.Ref(old.ID)
		}
	}
	if len(w.calls) == maxFields {
		panic(errorAt(call, pgerr.ProgramLimitExceeded, "a query can have at most %d window functions", maxFields))
	}
	column := b.newField("", call.Name, result, call)
	if c.ID = column.id(); isRecords(column.expr) {
		b.shapes[c.ID] = b.passedShape(c.Args)
	}
	w.calls = append(w.calls, windowCall{WindowCall: c, over: over, at: call})
	return column.expr
}

func (b *binder) sameCall(x, y plan.WindowCall) bool {
	return x.Func == y.Func && x.Aggregate == y.Aggregate && slices.EqualFunc(x.Args, y.Args, b.same) &&
		b.same(x.Filter, y.Filter) && b.sameFrame(x.Frame, y.Frame)
}

// windowFunction binds what stands before OVER.
func (b *binder) windowFunction(s *scope, call *parse.Call) (plan.WindowCall, types.Type) {
	c := plan.WindowCall{Func: plan.WindowFuncNamed(call.Name), Secret: b.meetsHidden()}
	switch {
	case call.WithinGroup:
		panic(errorAt(call, pgerr.FeatureNotSupported, "OVER is not supported for ordered-set aggregate %s", call.Name))
	case c.Func == plan.OverFrame && !function.IsAggregate(call.Name):
		plain := *call
		plain.Over = nil
		b.call(s, &plain)
		panic(errorAt(call, pgerr.WrongObjectType, "OVER specified, but %s is not a window function nor an aggregate function", call.Name))
	case call.Distinct:
		panic(errorAt(call, pgerr.FeatureNotSupported, "DISTINCT is not implemented for window functions"))
	case call.Order != nil:
		panic(errorAt(call, pgerr.FeatureNotSupported, "aggregate ORDER BY is not implemented for window functions"))
	case c.Func == plan.OverFrame:
		a, result := b.aggregation(s, call)
		c.Aggregate, c.Args, c.Filter = a.Fn, a.Args, a.Filter
		return c, result
	case call.Filter != nil:
		panic(errorAt(call, pgerr.FeatureNotSupported, "FILTER is not implemented for non-aggregate window functions"))
	}
	c.Args = withoutSeries(s, "in a window function's arguments", func() []plan.Expr { return b.exprs(s, call.Args) })
	fn, err := function.ResolveWindow(call.Name, typesOf(c.Args))
	check(call, err)
	for i, t := range fn.ArgTypes(typesOf(c.Args)) {
		c.Args[i] = b.coerce(c.Args[i], t)
	}
	return c, fn.AggregateType(typesOf(c.Args))
}

// requireOver fails if a call without OVER can only mean a window function.
func (b *binder) requireOver(s *scope, call *parse.Call) {
	if plan.WindowFuncNamed(call.Name) != plan.OverFrame && !call.WithinGroup {
		_, err := function.ResolveWindow(call.Name, typesOf(b.exprs(s, call.Args)))
		if err == nil || !function.IsAggregate(call.Name) {
			check(call, err)
			panic(errorAt(call, pgerr.WrongObjectType, "window function %s requires an OVER clause", call.Name))
		}
	}
}

// refuseWindows fails if some expressions read a window function of a level.
func (b *binder) refuseWindows(l *level, exprs []plan.Expr, code pgerr.Code, message string) {
	if len(l.windows.calls) == 0 {
		return
	}
	reads := plan.ColumnsOf(exprs...)
	for _, c := range l.windows.calls {
		if reads.Has(c.ID) {
			panic(errorAt(c.at, code, "%s", message))
		}
	}
	for id := range reads.All() {
		if s := b.steps[id]; s != nil {
			for _, operand := range s.operands() {
				b.refuseWindows(l, []plan.Expr{*operand}, code, message)
			}
		}
	}
}

// rewrite applies f to all that the windows and their calls read.
func (w *windowing) rewrite(f func(plan.Expr) plan.Expr) {
	for i, key := range w.keys {
		w.keys[i].expr = f(key.expr)
	}
	for i, c := range w.calls {
		w.calls[i].WindowCall = c.Map(f)
	}
}

// windowed returns input with the columns of the window functions.
func (l *selectList) windowed(input *plan.Node) *plan.Node {
	w := &l.scope.level.windows
	if len(w.calls) == 0 {
		return input
	}
	p, values := w.deferValues(l.b)
	columns := make([]plan.ColumnID, len(w.keys))
	input = l.b.supplySets(input, exprsOf(w.keys))
	for i, key := range w.keys {
		if c, ok := key.expr.(*plan.Column); ok && l.b.isLocal(l.scope.level, c.ID) {
			input, columns[i] = l.b.supply(input, c), c.ID
		} else {
			columns[i] = p.compute(key).id()
		}
	}
	input = p.over(input)

	var ops []*plan.Window
	for _, c := range w.calls {
		for _, e := range c.Exprs() {
			input = l.b.supply(input, e)
		}
		op := c.over.operator(columns)
		if i := slices.IndexFunc(ops, func(old *plan.Window) bool {
			return slices.Equal(old.PartitionBy, op.PartitionBy) && slices.Equal(old.OrderBy, op.OrderBy)
		}); i >= 0 {
			op = ops[i]
		} else {
			ops = append(ops, op)
		}
		op.Calls = append(op.Calls, c.WindowCall)
	}
	for _, op := range plan.SharingSorts(ops, l.leadingOrder(w.keys, columns)) {
		input = plan.NewNode(op, input)
	}
	return values.over(input)
}

// leadingOrder returns the query's ORDER BY, as far as it is by keys of windows.
func (l *selectList) leadingOrder(keys []field, columns []plan.ColumnID) (order []plan.SortKey) {
	for _, k := range l.orderBy {
		i := slices.IndexFunc(keys, func(key field) bool { return l.b.same(key.expr, l.fields[k.index].expr) })
		if i < 0 {
			break
		}
		order = append(order, plan.SortKey{Column: columns[i], Descending: k.desc, NullsFirst: k.nullsFirst})
	}
	return order
}
