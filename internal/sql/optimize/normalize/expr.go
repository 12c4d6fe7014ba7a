package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// inlineLimit is how many nodes an expression may gain by one inlining. Without
// it, nested projections could make one of exponential size.
const inlineLimit = 256

var bigint = types.Of(types.Int8)

func integer(i int64) plan.Expr { return &plan.Const{Value: types.IntValue(i), Of: bigint} }

func null(t types.Type) plan.Expr { return &plan.Const{Of: t} }

func compare(left plan.Expr, op plan.CompareOp, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: op, Left: left, Right: right}
}

func isTrue(e plan.Expr) plan.Expr { return compare(e, plan.NotDistinct, plan.Bool(true)) }

func isNot(e plan.Expr, b bool) plan.Expr { return compare(e, plan.Distinct, plan.Bool(b)) }

func (f *Factory) ref(id plan.ColumnID) plan.Expr { return f.columns.Ref(id) }

func hasSubquery(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		_, ok := e.(*plan.Subquery)
		return ok
	})
}

// isHarmless reports whether nobody can tell for which rows e is evaluated.
func isHarmless(e plan.Expr) bool { return !plan.CanFail(e) && !plan.IsVolatile(e) }

func isBool(e plan.Expr, b bool) bool {
	c, ok := e.(*plan.Const)
	return ok && c.Value == types.BoolValue(b)
}

// conjuncts returns a new list of the terms of conditions, less any true ones.
func conjuncts(conditions []plan.Expr) []plan.Expr {
	var terms []plan.Expr
	for _, c := range conditions {
		if and, ok := c.(*plan.And); ok {
			terms = append(terms, conjuncts(and.Terms)...)
		} else if !isBool(c, true) {
			terms = append(terms, c)
		}
	}
	return terms
}

// replace returns e with each column for which with gives an expression replaced by it.
func replace(e plan.Expr, with func(*plan.Column) plan.Expr) plan.Expr {
	if c, ok := e.(*plan.Column); ok {
		if replacement := with(c); replacement != nil {
			return replacement
		}
		return e
	}
	return plan.MapOperands(e, func(e plan.Expr) plan.Expr { return replace(e, with) })
}

// renaming returns a function that makes an expression read each column of to
// in place of that at the same position of from.
func renaming(from, to []plan.ColumnID) func(plan.Expr) plan.Expr {
	return func(e plan.Expr) plan.Expr {
		return replace(e, func(c *plan.Column) plan.Expr {
			if i := slices.Index(from, c.ID); i >= 0 {
				return &plan.Column{ID: to[i], Of: c.Of}
			}
			return nil
		})
	}
}

// inline returns e in terms of a projection's input.
func (f *Factory) inline(e plan.Expr, op *plan.Project) (plan.Expr, bool) {
	growth, ok := 0, true
	tooLarge := func(plan.Expr) bool {
		growth++
		return growth > inlineLimit
	}
	inlined := replace(e, func(c *plan.Column) plan.Expr {
		i := slices.IndexFunc(op.Computed, func(a plan.Assignment) bool { return a.ID == c.ID })
		if i < 0 || !ok {
			return nil
		}
		growth--
		definition := op.Computed[i].Expr
		ok = !plan.Contains(definition, tooLarge) && !plan.IsVolatile(definition)
		return definition
	})
	if !ok || inlined == e {
		return e, ok
	}
	return f.simplify(inlined), true
}

func (f *Factory) inlineAll(exprs []plan.Expr, op *plan.Project) ([]plan.Expr, bool) {
	all := true
	exprs = mapped(exprs, func(e plan.Expr) plan.Expr {
		e, ok := f.inline(e, op)
		all = all && ok
		return e
	})
	return exprs, all
}

func assign(columns []plan.ColumnID, exprs []plan.Expr) []plan.Assignment {
	computed := make([]plan.Assignment, len(columns))
	for i, id := range columns {
		computed[i] = plan.Assignment{ID: id, Expr: exprs[i]}
	}
	return computed
}

func assigned(op *plan.Project) plan.ColumnSet {
	return plan.SetOf(mapped(op.Computed, func(a plan.Assignment) plan.ColumnID { return a.ID })...)
}

func mapAssignments(computed []plan.Assignment, f func(plan.Expr) plan.Expr) []plan.Assignment {
	return mapped(computed, func(a plan.Assignment) plan.Assignment { return plan.Assignment{ID: a.ID, Expr: f(a.Expr)} })
}

func mapOptional(e plan.Expr, f func(plan.Expr) plan.Expr) plan.Expr {
	if e == nil {
		return nil
	}
	return f(e)
}
