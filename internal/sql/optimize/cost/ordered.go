package cost

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// Ordered returns conditions in the order in which to test them: first those
// that drop the most rows for their cost, and last, in the order given, those
// that can fail or are volatile.
func (e *Estimator) Ordered(of Estimate, conditions []plan.Expr) []plan.Expr {
	if len(conditions) < 2 {
		return conditions
	}
	// The bounds of one column are tested together, as one range.
	bounds, shares := map[plan.ColumnID][]plan.Expr{}, map[plan.ColumnID]float64{}
	for _, c := range conditions {
		if id, _, ok := bound(c); ok {
			bounds[id] = append(bounds[id], c)
		}
	}
	for id, tests := range bounds {
		shares[id] = e.Selectivity(of, tests...)
	}
	ranks := make(map[plan.Expr]float64, len(conditions))
	for _, c := range conditions {
		switch id, _, isBound := bound(c); {
		case plan.CanFail(c) || plan.IsVolatile(c):
			ranks[c] = math.Inf(1)
		case plan.IsConstant(c):
			ranks[c] = math.Inf(-1)
		case isBound:
			ranks[c] = (shares[id] - 1) / perRow(c)
		default:
			ranks[c] = (e.Selectivity(of, c) - 1) / perRow(c)
		}
	}
	return slices.SortedStableFunc(slices.Values(conditions), func(a, b plan.Expr) int { return cmp.Compare(ranks[a], ranks[b]) })
}
