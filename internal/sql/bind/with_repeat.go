package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// isWorthRepeating reports whether one more reader had better compute the rows for
// itself. That is so if they only join whole tables, or pick from tables by comparisons:
// to keep them then saves little, and shuts out the reader's conditions and keys.
func (c *cte) isWorthRepeating() bool {
	const mostRepeats, largest = 3, 200
	if c.syntax.Materialized || c.repeats >= mostRepeats || c.size > largest {
		return false
	}
	var exprs []plan.Expr
	joins := false
	for n := range c.rows.node.All() {
		switch n.Op.(type) {
		case *plan.Scan, *plan.Project, *plan.Filter, *plan.UnionAll:
		case *plan.Join:
			joins = true
		default:
			return false
		}
		exprs = append(exprs, plan.Expressions(n.Op)...)
	}
	saves := func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Subquery:
			return true
		case *plan.Call:
			return !e.Fn.Relabel && !plan.IsConstant(e)
		}
		return joins && plan.IsConstant(e)
	}
	return !slices.ContainsFunc(exprs, func(e plan.Expr) bool { return plan.Contains(e, saves) })
}
