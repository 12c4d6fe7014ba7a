package normalize

import (
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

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
	isInfinite := compare(offset, plan.Eq, constantOf("infinity", offset.Type().Plain()))
	cancels := compare(value, plan.Eq, either(isInfinite, constantOf(cancelling, t), null(t)))
	return either(cancels, constantOf(edge, t), moved)
}

func either(condition, then, otherwise plan.Expr) plan.Expr {
	return &plan.Case{Arms: []plan.Arm{{When: condition, Then: then}}, Else: otherwise, Of: otherwise.Type()}
}

// constantOf returns the value of a text that is known to be valid.
func constantOf(text string, t types.Type) plan.Expr {
	value, _ := types.Parse(text, t, nil)
	return &plan.Const{Value: value, Of: t}
}
