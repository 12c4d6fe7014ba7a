package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (f *Factory) buildWindow(op *plan.Window, input *Rel) *Rel {
	built := &plan.Window{PartitionBy: f.resolveAll(op.PartitionBy), OrderBy: f.resolveOrder(op.OrderBy)}
	h, frames := f.hoistInto(input), map[plan.Frame]plan.Frame{}
	var results []plan.Assignment
	for _, c := range op.Calls {
		if _, ok := frames[c.Frame]; !ok {
			frames[c.Frame] = f.buildFrame(c.Frame, built.OrderBy)
		}
		a := h.arguments(c.Aggregation())
		c.Args, c.Filter, c.Frame = a.Args, a.Filter, frames[c.Frame]
		if c.Func != plan.OverFrame || c.Aggregate.Aggregate.Final == nil || isWhole(c.Frame) {
			built.Calls = append(built.Calls, c)
			continue
		}
		// The parts of an average are a sum and a count, which slide in constant time.
		results = append(results, plan.Assignment{ID: c.ID, Expr: f.fromParts(a, func(part plan.Aggregation) plan.Expr {
			built.Calls = append(built.Calls, plan.WindowCall{
				ID: part.ID, Func: plan.OverFrame, Args: part.Args, Aggregate: part.Fn, Filter: part.Filter, Frame: c.Frame,
			})
			return f.ref(part.ID)
		})})
	}
	return f.project(f.window(h.result(), built), results...)
}

func (f *Factory) window(input *Rel, op *plan.Window) *Rel {
	if op.HasKeys() {
		input = f.unordered(input)
	}
	return f.node(op, input)
}

func isWhole(frame plan.Frame) bool {
	return frame.Start.Kind == parse.UnboundedPreceding && frame.End.Kind == parse.UnboundedFollowing && frame.Exclude == parse.ExcludeNoOthers
}

// buildFrame makes the offsets constants, and says where those of a RANGE lead.
func (f *Factory) buildFrame(frame plan.Frame, order []plan.SortKey) plan.Frame {
	if frame.Unit == parse.Range && len(order) == 0 {
		// All rows are peers.
		frame.Start.Kind, frame.End.Kind = parse.UnboundedPreceding, parse.UnboundedFollowing
	}
	for _, bound := range [...]*plan.Bound{&frame.Start, &frame.End} {
		if bound.Offset = f.constant(bound.Offset, "a frame's offset"); bound.Offset == nil || frame.Unit != parse.Range {
			continue
		}
		key := order[0]
		if f.columns.Type(key.Column).Kind == types.Time {
			// A time of day takes no notice of days and months.
			bound.Offset = call("-", bound.Offset, call("date_trunc", constantOf("day", types.Of(types.Text)), bound.Offset))
		}
		if frame.Value == nil {
			frame.Value = f.measured(key.Column)
		}
		bound.Target = target(frame.Value, bound.Offset, (bound.Kind == parse.Following) != key.Descending, (bound == &frame.End) != key.Descending)
	}
	return frame
}

// measured returns a key in a type to which offsets add without loss or wrapping.
func (f *Factory) measured(key plan.ColumnID) plan.Expr {
	switch e := f.ref(key); e.Type().Kind {
	case types.Int2, types.Int4, types.Int8:
		return cast(e, types.Of(types.Numeric))
	case types.Float4:
		return cast(e, types.Of(types.Float8))
	case types.Date:
		return cast(e, types.Of(types.Timestamp))
	case types.Time:
		return cast(e, types.Of(types.Interval))
	default:
		return e
	}
}

// target returns a value plus or minus an offset. Where two infinities would
// cancel, the bound takes in all values: it lies at the greatest if it is the upper one.
func target(value, offset plan.Expr, adds, upper bool) plan.Expr {
	t := value.Type().Plain()
	operator, cancelling, edge := "-", "infinity", "-infinity"
	if adds {
		operator, cancelling = "+", "-infinity"
	}
	if upper {
		edge = "infinity"
	}
	moved := call(operator, value, offset)
	if offset.Type().Class() == types.IntegerClass {
		return moved
	}
	cancels := and(compare(offset, plan.Eq, constantOf("infinity", offset.Type().Plain())), compare(value, plan.Eq, constantOf(cancelling, t)))
	return &plan.Case{Arms: []plan.Arm{{When: cancels, Then: constantOf(edge, t)}}, Else: moved, Of: t}
}

// constantOf returns the value of a text that is known to be valid.
func constantOf(text string, t types.Type) plan.Expr {
	value, _ := types.Parse(text, t, nil)
	return &plan.Const{Value: value, Of: t}
}

// withTop tells a window of a condition that keeps only its first ranks.
func (f *Factory) withTop(rel *Rel, conditions []plan.Expr) *Rel {
	op, ok := rel.Op.(*plan.Window)
	if !ok || op.Top != nil || len(op.OrderBy) == 0 || !f.uses(topRanks) ||
		slices.ContainsFunc(op.Calls, func(c plan.WindowCall) bool { return c.Func > plan.DenseRank }) {
		return rel
	}
	for _, c := range conditions {
		test, ok := c.(*plan.Compare)
		if !ok || test.Op != plan.Eq && test.Op != plan.Lt && test.Op != plan.Le || !isLiteral(test.Right) {
			continue
		}
		if column, ok := test.Left.(*plan.Column); ok &&
			slices.ContainsFunc(op.Calls, func(c plan.WindowCall) bool { return c.ID == column.ID && c.Func != plan.DenseRank }) {
			top := *op
			top.Top = test.Right
			return f.node(&top, rel.Inputs...)
		}
	}
	return rel
}

// isLiteral reports whether e is a constant whose evaluation cannot fail.
func isLiteral(e plan.Expr) bool {
	return plan.IsConstant(e) && !plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && call.Fn.CanFail
	})
}

// pushWindow partitions a window by the value of a domain too. One that had no keys
// keeps the order of its input.
func (d *domain) pushWindow(op *plan.Window, input *Rel, keys []plan.ColumnID) *Rel {
	rename := renaming(d.keys, keys)
	pushed := &plan.Window{
		PartitionBy: slices.Concat(op.PartitionBy, keys), OrderBy: op.OrderBy, Top: op.Top,
		Calls: mapped(op.Calls, func(c plan.WindowCall) plan.WindowCall { return c.Map(rename) }),
	}
	if op.HasKeys() {
		return d.window(input, pushed)
	}
	return d.sort(d.node(pushed, input), input.Order)
}

// narrowWindow returns a window without its unread calls, or nil if none is read.
func narrowWindow(op *plan.Window, needed plan.ColumnSet) plan.Operator {
	narrow := *op
	if narrow.Calls = kept(op.Calls, func(c plan.WindowCall) bool { return needed.Has(c.ID) }); len(narrow.Calls) == 0 {
		return nil
	}
	return &narrow
}
