package normalize

import (
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// barrier also ensures the constants with which a policy compares its columns.
// Were the tenant not set, whether the policy failed would otherwise tell if any
// row passes the reader's conditions. A constant condition may guard those after it.
func (f *Factory) barrier(input *Rel) *Rel {
	f.hasBarrier = true
	if op, ok := input.Op.(*plan.Filter); ok {
		for _, c := range op.Conditions {
			if plan.IsConstant(c) {
				break
			}
			if _, ok := props.AsFact(c); ok {
				f.ensure(c)
			}
		}
	}
	return f.node(&plan.Barrier{}, input)
}

// moveLeakproof moves a condition that only compares columns with each other and
// with constants. No function is trusted with a hidden row: even one that is not
// expected to fail may do so for values that someone has chosen to that end.
func moveLeakproof(e plan.Expr) plan.Expr {
	computes := plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && !call.Fn.Relabel && !plan.IsConstant(e)
	})
	if computes {
		return nil
	}
	return e
}

// ensure notes the constants in e that may fail. Under a barrier they would be
// evaluated only if some row, perhaps a hidden one, gets that far.
func (f *Factory) ensure(e plan.Expr) {
	if !plan.IsConstant(e) {
		for _, operand := range plan.Operands(e) {
			f.ensure(operand)
		}
		return
	}
	mayFail := plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && !call.Fn.Relabel || f.isLet(e)
	})
	if mayFail && !f.isEnsured[e] {
		f.isEnsured[e], f.ensured = true, append(f.ensured, e)
	}
}

func (f *Factory) isLet(e plan.Expr) bool {
	param, ok := e.(*plan.Param)
	return ok && f.slots.List[param.Slot].Origin == plan.FromSubquery
}

// HasBarrier reports whether the statement reads anything behind a barrier.
func (f *Factory) HasBarrier() bool { return f.hasBarrier }
