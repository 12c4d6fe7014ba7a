package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// maxDerived is the most columns that an operator, with those above it, has scans derive.
const maxDerived = 24

// A deriver moves what one operator takes from stored documents into their scans.
type deriver struct {
	*Factory
	inputs []*Rel
	// wanted lists what the scans under the operator are to derive.
	wanted []plan.Assignment
}

// derive does that throughout a relation, whose scans also derive what is wanted above it.
func (f *Factory) derive(rel *Rel, wanted []plan.Assignment) *Rel {
	f.CheckCancel()
	if scan, ok := rel.Op.(*plan.Scan); ok && len(wanted) > 0 {
		deriving := *scan
		deriving.Derived = wanted
		return f.node(&deriving)
	}
	d := deriver{Factory: f, inputs: rel.Inputs, wanted: slices.Clip(wanted)}
	op := rel.Op
	if slices.ContainsFunc(plan.Expressions(op), func(e plan.Expr) bool { return plan.Contains(e, parses) }) {
		op = d.operator(op)
	}
	inputs := rel.Inputs
	for i, input := range rel.Inputs {
		own := kept(d.wanted, func(a plan.Assignment) bool { return input.Columns.Has(plan.DocumentOf(a.Expr).ID) })
		if changed := f.derive(input, own); changed != input {
			if &inputs[0] == &rel.Inputs[0] {
				inputs = slices.Clone(inputs)
			}
			inputs[i] = changed
		}
	}
	if op == rel.Op && slices.Equal(inputs, rel.Inputs) {
		return rel
	}
	return f.node(op, inputs...)
}

func parses(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Fn.Parses
}

func (d *deriver) operator(op plan.Operator) plan.Operator {
	switch op := op.(type) {
	case *plan.Filter:
		return &plan.Filter{Conditions: d.conditions(op.Conditions)}
	case *plan.Join:
		join := *op
		join.On = d.conditions(op.On)
		return &join
	case *plan.Project:
		return &plan.Project{Computed: mapped(op.Computed, func(a plan.Assignment) plan.Assignment {
			return plan.Assignment{ID: a.ID, Expr: d.expr(a.Expr)}
		})}
	case *plan.Aggregate:
		aggregate := *op
		aggregate.Aggregates = mapped(op.Aggregates, func(a plan.Aggregation) plan.Aggregation { return a.Map(d.expr) })
		return &aggregate
	}
	return op
}

// conditions also bounds the bytes that @> picks, so that zones and dictionaries serve it.
func (d *deriver) conditions(list []plan.Expr) (result []plan.Expr) {
	for _, old := range list {
		e := d.expr(old)
		if call, ok := e.(*plan.Call); ok && call.Fn == function.JSONContains && d.isPick(call.Args[0]) {
			picked, pattern := call.Args[0], call.Args[1]
			result = append(result,
				&plan.Compare{Op: plan.Ge, Left: picked, Right: callOf(function.JSONFloor, pattern)},
				&plan.Compare{Op: plan.Le, Left: picked, Right: callOf(function.JSONCeiling, pattern)})
		}
		result = append(result, e)
	}
	return result
}

func (d *deriver) isPick(e plan.Expr) bool {
	column, ok := e.(*plan.Column)
	return ok && slices.ContainsFunc(d.wanted, func(a plan.Assignment) bool {
		return a.ID == column.ID && a.Expr.(*plan.Call).Fn == function.JSONPick
	})
}

func callOf(fn *function.Function, args ...plan.Expr) *plan.Call {
	return &plan.Call{Fn: fn, Args: args, Of: types.Of(fn.Result)}
}

// expr replaces the longest chains of calls that a scan can derive. A scan derives for
// deleted and hidden rows too, so whatever can fail stays where it is.
func (d *deriver) expr(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	if !ok || len(call.Args) == 0 || len(d.wanted) >= maxDerived {
		return plan.MapOperands(e, d.expr)
	}
	switch first, lenient := call.Args[0], function.LenientCasts[call.Of.Kind]; {
	case call.Fn == function.JSONContains && d.isDerivable(first) && d.isFixed(call.Args[1]):
		picked := callOf(function.JSONPick, first, callOf(function.JSONOutline, call.Args[1]))
		return callOf(call.Fn, d.column(picked), call.Args[1])
	case d.isDerivable(call):
		return d.column(call)
	case call.Fn.Finds != nil && d.isDerivable(callOf(call.Fn.Finds, call.Args...)):
		found := d.column(callOf(call.Fn.Finds, call.Args...))
		return &plan.Call{Fn: function.JSONText, Args: []plan.Expr{found}, Of: call.Of, Where: call.Where}
	case call.Fn.Syntax == function.CastSyntax && lenient != nil && call.Of.Mod == 0 &&
		first.Type().Kind == types.Text && d.isDerivable(first):
		// The true cast is left only the rows that it refuses, and NULLs.
		return &plan.Coalesce{Args: []plan.Expr{d.column(callOf(lenient, first)), plan.MapOperands(e, d.expr)}, Of: call.Of}
	}
	return plan.MapOperands(e, d.expr)
}

// isDerivable reports whether e is a stored document, or is taken from one with no other row's help.
func (d *deriver) isDerivable(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Column:
		return (e.Of.Kind == types.JSON || e.Of.Kind == types.JSONB) && isScanned(d.inputs, e.ID)
	case *plan.Call:
		return e.Fn.Parses && !e.Fn.CanFail && d.isDerivable(e.Args[0]) &&
			!slices.ContainsFunc(e.Args[1:], func(arg plan.Expr) bool { return !d.isFixed(arg) })
	}
	return false
}

// isFixed reports whether e has one value throughout an execution, and never an error.
func (d *deriver) isFixed(e plan.Expr) bool {
	return plan.IsConstant(e) && !plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return d.isLet(e) || ok && call.Fn.CanFail
	})
}

// isScanned reports whether a column comes from a scan by a way that others can come too.
func isScanned(inputs []*Rel, id plan.ColumnID) bool {
	return slices.ContainsFunc(inputs, func(input *Rel) bool {
		switch input.Op.(type) {
		case *plan.Scan:
			return input.Columns.Has(id)
		case *plan.Filter, *plan.Project, *plan.Join, *plan.Barrier, *plan.Expand:
			return input.Columns.Has(id) && isScanned(input.Inputs, id)
		}
		return false
	})
}

// column returns the one that a scan derives by e.
func (d *deriver) column(e plan.Expr) plan.Expr {
	i := slices.IndexFunc(d.wanted, func(a plan.Assignment) bool { return plan.Equal(a.Expr, e, d.slots) })
	if i < 0 {
		id := d.columns.Add(plan.ColumnInfo{Name: d.columns.Info(plan.DocumentOf(e).ID).Name, Type: e.Type()})
		i, d.wanted = len(d.wanted), append(d.wanted, plan.Assignment{ID: id, Expr: e})
	}
	return d.columns.Ref(d.wanted[i].ID)
}
