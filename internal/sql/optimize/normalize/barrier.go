package normalize

import (
	"slices"
	"time"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
)

// barrier also ensures the constants in the conditions behind it. Were the tenant
// not set, whether a policy failed would otherwise tell if any row, hidden or not,
// passes the reader's conditions.
func (f *Factory) barrier(input *Rel) *Rel {
	f.hasBarrier = true
	f.ensure(f.risksWithin(input))
	return f.node(&plan.Barrier{}, input)
}

// moveLeakproof moves a condition that only compares columns with each other and
// with constants. No function is trusted with a hidden row: even one that is not
// expected to fail may do so for values that someone has chosen to that end. Nor is
// a reader's guard trusted to stay ahead of a constant that may fail.
func (f *Factory) moveLeakproof(e plan.Expr) plan.Expr {
	computes := plan.Contains(e, func(e plan.Expr) bool { return isCall(e) && !plan.IsConstant(e) })
	if computes || plan.Contains(e, hasGuard) && len(f.risks(e)) > 0 {
		return nil
	}
	return e
}

func isCall(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && !call.Fn.Relabel
}

// hasGuard reports whether e is written so as to spare one of its operands.
func hasGuard(e plan.Expr) bool {
	switch e.(type) {
	case *plan.And, *plan.Or:
		return slices.ContainsFunc(plan.Operands(e), plan.IsConstant) && !plan.IsConstant(e)
	case *plan.Case, *plan.Coalesce:
		return !plan.IsConstant(e)
	}
	return false
}

// ensure notes constants that may fail. Under a barrier they would be evaluated
// only if some row, perhaps a hidden one, gets that far.
func (f *Factory) ensure(constants []plan.Expr) {
	for _, e := range constants {
		if !f.isEnsured[e] {
			f.isEnsured[e], f.ensured = true, append(f.ensured, e)
		}
	}
}

// risksWithin returns those of the conditions in a relation, down to any barrier.
func (f *Factory) risksWithin(rel *Rel) []plan.Expr {
	var s sequence
	switch op := rel.Op.(type) {
	case *plan.Barrier:
		return nil
	case *plan.Filter, *plan.Join:
		f.addTerms(&s, plan.Expressions(op), func(c plan.Expr) plan.Expr { return isNot(c, true) })
	}
	for _, input := range rel.Inputs {
		s.add(f.risksWithin(input))
	}
	return f.risksOf(s)
}

// risks returns constants that fail just when one in e can, for some row.
func (f *Factory) risks(e plan.Expr) []plan.Expr {
	if plan.IsConstant(e) {
		return kept([]plan.Expr{e}, f.mayFail)
	}
	var s sequence
	switch e := e.(type) {
	case *plan.And:
		f.addTerms(&s, e.Terms, func(term plan.Expr) plan.Expr { return &plan.Not{Input: term} })
	case *plan.Or:
		f.addTerms(&s, e.Terms, moveAny)
	case *plan.Case:
		for _, arm := range e.Arms {
			if plan.IsConstant(arm.When) {
				s.stop(arm.When, f.risks(arm.Then))
			} else {
				s.add(slices.Concat(f.risks(arm.When), f.risks(arm.Then)))
			}
		}
		s.add(f.risks(e.Else))
	default:
		for _, operand := range plan.Operands(e) {
			s.add(f.risks(operand))
		}
	}
	return f.risksOf(s)
}

// addTerms adds terms of which a constant one spares the rest if it decides.
func (f *Factory) addTerms(s *sequence, terms []plan.Expr, decides func(plan.Expr) plan.Expr) {
	for _, term := range terms {
		if plan.IsConstant(term) {
			s.stop(decides(term), nil)
		} else {
			s.add(f.risks(term))
		}
	}
}

func (f *Factory) risksOf(s sequence) []plan.Expr {
	if len(s.guarded) == 0 {
		return s.always
	}
	return append(s.always, kept([]plan.Expr{firstOf(s.guarded)}, f.mayFail)...)
}

// hasFailingConstant reports whether a constant in e may fail. It tries those that
// are computed from literals alone, which ties the plan to those.
func (f *Factory) hasFailingConstant(e plan.Expr) bool {
	isUnknown := func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Call:
			return e.Fn.Volatility != function.Immutable
		case *plan.Param:
			_, ok := f.slots.Peek(e)
			return !ok
		}
		return false
	}
	return slices.ContainsFunc(f.risks(e), func(constant plan.Expr) bool {
		if plan.Contains(constant, isUnknown) {
			return true
		}
		_, err := eval.Fold(constant, &function.Env{Context: f.ctx, Zone: time.UTC}, f.slots.Sample(constant))
		return err != nil
	})
}

func (f *Factory) mayFail(constant plan.Expr) bool {
	return plan.Contains(constant, func(e plan.Expr) bool { return isCall(e) || f.isLet(e) })
}

func (f *Factory) isLet(e plan.Expr) bool {
	param, ok := e.(*plan.Param)
	return ok && f.slots.List[param.Slot].Origin == plan.FromSubquery
}

// A sequence lists constants in the order of their evaluation. From the first guard
// on they are the arms of one CASE, which so grows no faster than the text.
type sequence struct {
	always  []plan.Expr
	guarded []plan.Arm
}

func (s *sequence) add(constants []plan.Expr) {
	if len(s.guarded) == 0 {
		s.always = append(s.always, constants...)
	} else {
		s.guarded = append(s.guarded, mapped(constants, untaken)...)
	}
}

// stop ends the sequence with some last constants if a guard is true.
func (s *sequence) stop(guard plan.Expr, last []plan.Expr) {
	s.guarded = append(s.guarded, plan.Arm{When: guard, Then: firstOf(mapped(last, untaken))})
}

// untaken returns an arm that evaluates a constant, and is never taken.
func untaken(constant plan.Expr) plan.Arm {
	return plan.Arm{When: &plan.IsNull{Input: &plan.IsNull{Input: constant}}, Then: null(plan.Boolean)}
}

func firstOf(arms []plan.Arm) plan.Expr {
	if len(arms) == 0 {
		return null(plan.Boolean)
	}
	return &plan.Case{Arms: arms, Else: null(plan.Boolean), Of: plan.Boolean}
}

// HasBarrier reports whether the statement reads anything behind a barrier.
func (f *Factory) HasBarrier() bool { return f.hasBarrier }
