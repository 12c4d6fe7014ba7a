package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// simplify returns an expression with the same value for every row, in which
// NOT stands low, constants stand on the right, and ORs are factored.
func (f *Factory) simplify(e plan.Expr) plan.Expr {
	e = plan.MapOperands(e, f.simplify)
	f.CheckCancel()
	switch e := e.(type) {
	case *plan.Column:
		if id := f.resolve(e.ID); id != e.ID {
			return &plan.Column{ID: id, Of: e.Of}
		}
		return e
	case *plan.Not:
		return f.not(e.Input)
	case *plan.And:
		return and(e.Terms...)
	case *plan.Or:
		return f.or(e.Terms)
	case *plan.Compare:
		if plan.IsConstant(e.Left) && !plan.IsConstant(e.Right) {
			e = &plan.Compare{Op: e.Op.Swapped(), Left: e.Right, Right: e.Left}
		}
		if !f.uses(bareComparisons) {
			return e
		}
		return uncast(e)
	case *plan.In:
		return plan.MapOperands(e, unlabel)
	case *plan.Call:
		return spread(e)
	default:
		return e
	}
}

// spread turns = ANY or <> ALL of a constant array into a list, which is
// searched and not scanned, and prunes.
func spread(e *plan.Call) plan.Expr {
	if e.Fn != function.EqualsAny && e.Fn != function.DiffersFromAll || !plan.IsConstant(e.Args[1]) || e.Args[0].Type().HasEqualityKey() {
		return e
	}
	in := &plan.In{Input: unlabel(e.Args[0]), List: []plan.Expr{e.Args[1]}}
	if e.Fn == function.EqualsAny {
		return in
	}
	return &plan.Not{Input: in}
}

func (f *Factory) not(e plan.Expr) plan.Expr {
	f.CheckCancel()
	switch e := e.(type) {
	case *plan.Not:
		return e.Input
	case *plan.Compare:
		return compare(e.Left, e.Op.Negated(), e.Right)
	case *plan.And:
		return f.or(mapped(e.Terms, f.not))
	case *plan.Or:
		return and(mapped(e.Terms, f.not)...)
	case *plan.Const:
		if e.Value.IsNull() {
			return e
		}
		return plan.Bool(!e.Value.Bool())
	}
	return &plan.Not{Input: e}
}

func and(terms ...plan.Expr) plan.Expr {
	terms = conjuncts(terms)
	switch {
	case slices.ContainsFunc(terms, func(e plan.Expr) bool { return isBool(e, false) }):
		return plan.Bool(false)
	case len(terms) == 0:
		return plan.Bool(true)
	case len(terms) == 1:
		return terms[0]
	}
	return &plan.And{Terms: terms}
}

func (f *Factory) or(nested []plan.Expr) plan.Expr {
	var terms []plan.Expr
	for _, term := range nested {
		if or, ok := term.(*plan.Or); ok {
			terms = append(terms, or.Terms...)
		} else if isBool(term, true) {
			return term
		} else if !isBool(term, false) {
			terms = append(terms, term)
		}
	}
	switch len(terms) {
	case 0:
		return plan.Bool(false)
	case 1:
		return terms[0]
	}
	if !f.uses(factorOrs) {
		return &plan.Or{Terms: terms}
	}
	if in, ok := asIn(terms); ok {
		return in
	}
	return f.factor(terms)
}

// asIn turns alternatives for the value of one column into a list.
func asIn(terms []plan.Expr) (plan.Expr, bool) {
	in := &plan.In{}
	for _, term := range terms {
		fact, ok := props.AsFact(term)
		if !ok || in.Input != nil && in.Input.(*plan.Column).ID != fact.Column {
			return nil, false
		}
		in.Input, in.List = plan.Operands(term)[0], append(in.List, fact.Values...)
	}
	// An OR may spare a later constant its evaluation, which a list does not.
	return in, !slices.ContainsFunc(in.List, func(e plan.Expr) bool { return len(plan.Operands(e)) > 0 })
}

// maxCompared is with how many others a term is compared, in search of a duplicate.
const maxCompared = 64

// factor turns (a AND b) OR (a AND c) into a AND (b OR c).
func (f *Factory) factor(terms []plan.Expr) plan.Expr {
	among := func(list []plan.Expr, e plan.Expr) bool {
		f.CheckCancel()
		return slices.ContainsFunc(list, func(other plan.Expr) bool { return plan.Equal(e, other, f.slots) })
	}
	common := kept(conjuncts(terms[:1]), isHarmless)
	if len(common) > maxCompared {
		common = nil
	}
	for i := 1; i < len(terms) && len(common) > 0; i++ {
		arm := conjuncts(terms[i : i+1])
		common = kept(common, func(e plan.Expr) bool { return among(arm, e) })
	}
	if len(common) == 0 {
		return &plan.Or{Terms: terms}
	}
	rests := mapped(terms, func(term plan.Expr) plan.Expr {
		return and(kept(conjuncts([]plan.Expr{term}), func(e plan.Expr) bool { return !among(common, e) })...)
	})
	return and(and(common...), f.or(rests))
}

// Implied returns a harmless condition on the given columns alone that holds
// wherever e does, or true.
func (f *Factory) Implied(e plan.Expr, columns plan.ColumnSet) plan.Expr {
	part := func(e plan.Expr) plan.Expr { return f.Implied(e, columns) }
	switch e := e.(type) {
	case *plan.And:
		return and(mapped(e.Terms, part)...)
	case *plan.Or:
		return f.or(mapped(e.Terms, part))
	}
	if plan.ColumnsOf(e).SubsetOf(columns) && isHarmless(e) {
		return e
	}
	return plan.Bool(true)
}
