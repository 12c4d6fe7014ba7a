package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// A window's operator computes its arguments for every row. But lag, first_value and
// their kin must compute a value only for the row that they pick, and a default only
// where there is none. Where that could be noticed, they pick what the value reads
// instead, and the value is computed from that afterward.

// isNoticeable reports whether computing e needlessly could fail or have an effect.
func isNoticeable(e plan.Expr) bool { return plan.CanFail(e) || plan.IsVolatile(e) }

// picking splits one call.
type picking struct {
	b    *binder
	call windowCall
	// parts are the calls that stand in for it.
	parts []windowCall
}

// deferValues replaces the calls that need it. It returns the projections that must
// then come before the windows and after them.
func (w *windowing) deferValues(b *binder) (before, after projection) {
	before, after = projection{b: b}, projection{b: b}
	var calls []windowCall
	for _, c := range w.calls {
		picks := c.Func >= plan.Lag && c.Func <= plan.NthValue
		if !picks || !isNoticeable(c.Args[0]) && (len(c.Args) < 3 || !isNoticeable(c.Args[2])) {
			calls = append(calls, c)
			continue
		}
		if c.Args = slices.Clone(c.Args); len(c.Args) > 1 && !plan.IsConstant(c.Args[1]) {
			c.Args[1] = before.column(field{expr: c.Args[1], at: c.at}).expr
		}
		p := picking{b: b, call: c}
		after.computed = append(after.computed, plan.Assignment{ID: c.ID, Expr: p.result()})
		calls = append(calls, p.parts...)
	}
	w.calls = calls
	return before, after
}

func (p *picking) result() plan.Expr {
	args := p.call.Args
	t := p.b.columns.Type(p.call.ID)
	result := &plan.Case{Arms: []plan.Arm{{When: p.pick(plan.Bool(true)), Then: p.value(args[0])}}, Else: null(t), Of: t}
	if len(args) == 3 {
		result.Arms = append(result.Arms, plan.Arm{When: notNull(args[1]), Then: args[2]})
	}
	return result
}

// value returns e as it is in the picked row.
func (p *picking) value(e plan.Expr) plan.Expr {
	if _, isSubquery := e.(*plan.Subquery); !isSubquery && (isNoticeable(e) || plan.IsConstant(e)) {
		return plan.MapOperands(e, p.value)
	}
	return p.pick(e)
}

// pick adds a call that picks e from the same row, and gives NULL if there is none.
func (p *picking) pick(e plan.Expr) plan.Expr {
	part := p.call
	part.Args = append([]plan.Expr{e}, part.Args[1:min(2, len(part.Args))]...)
	column := p.b.newField("", part.Name(), e.Type(), part.at)
	if part.ID = column.id(); len(p.parts) == maxFields {
		panic(tooComplex("The argument of a window function reads more than %d values.", maxFields))
	}
	p.parts = append(p.parts, part)
	return column.expr
}
