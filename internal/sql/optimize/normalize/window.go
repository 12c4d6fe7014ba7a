package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (f *Factory) buildWindow(op *plan.Window, input *Rel) *Rel {
	built := &plan.Window{PartitionBy: f.resolveAll(op.PartitionBy), OrderBy: f.resolveOrder(op.OrderBy), Top: op.Top}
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

// windowAsJoin joins a table with its own groups, in place of a window that only
// aggregates whole partitions. That reads it twice, but neither sorts nor holds it.
func (f *Factory) windowAsJoin(op *plan.Window, input *Rel) *Rel {
	table := input
	if _, ok := input.Op.(*plan.Project); ok {
		table = input.Inputs[0]
	}
	if !isTable(table) || input.Volatile || len(op.OrderBy) > 0 ||
		slices.ContainsFunc(op.Calls, func(c plan.WindowCall) bool { return c.Func != plan.OverFrame || !isWhole(c.Frame) }) {
		return nil
	}
	keys, join := f.copyColumns(op.PartitionBy), &plan.Join{Kind: plan.InnerJoin}
	for i, key := range keys {
		join.On = append(join.On, compare(f.ref(op.PartitionBy[i]), plan.NotDistinct, f.ref(key)))
	}
	groups := &plan.Aggregate{Keys: keys, Aggregates: mapped(op.Calls, plan.WindowCall.Aggregation)}
	return f.node(join, input, f.node(groups, f.project(input, assign(keys, mapped(op.PartitionBy, f.ref))...)))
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
