package cost

import (
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// KeySelectivity returns the share of pairs of rows whose columns are equal, one for one.
func (e *Estimator) KeySelectivity(of Estimate, left, right []plan.ColumnID) float64 {
	leftValues, leftKey := e.jointDomain(left, of)
	rightValues, rightKey := e.jointDomain(right, of)
	// Columns that meet a composite key are taken to refer to it.
	switch {
	case len(left) == 1 && leftKey != rightKey:
		if leftKey {
			left, right, leftValues, rightValues = right, left, rightValues, leftValues
		}
		return 1 / max(leftValues, min(rightValues, e.keysInPlay(left[0], right[0], of)))
	case len(left) == 1 || leftKey == rightKey:
		return 1 / max(leftValues, rightValues)
	case leftKey:
		return 1 / leftValues
	}
	return 1 / rightValues
}

// keysInPlay returns among how many of a table's keys its conditions are taken to
// choose, when a column refers to only a stretch of them, as to some years of a
// calendar. A condition on a column that has several values within that stretch,
// even if it runs with the key, is taken to ask for rows there.
func (e *Estimator) keysInPlay(reference, key plan.ColumnID, of Estimate) float64 {
	const several, widest = 2, 0.25
	from, to := e.column(reference), e.column(key)
	if !from.ranged || !to.ranged || to.high <= to.low {
		return maxRows
	}
	stretch, share := (from.high-from.low+1)/(to.high-to.low+1), 1.0
	if stretch > widest {
		return maxRows
	}
	for _, n := range of.narrowed {
		if c := e.column(n.id); c.scan == to.scan && n.id != key && c.distinct*stretch >= several {
			share = min(share, n.values/c.distinct)
		}
	}
	return to.distinct * max(stretch, share)
}

// Fanout returns how many rows a join yields for each left row. Of a full join
// it leaves out the right rows without a match.
func (e *Estimator) Fanout(op *plan.Join, left, right Estimate, rightColumns plan.ColumnSet) float64 {
	both := Joined(1, left, right)
	var leftKeys, rightKeys []plan.ColumnID
	var residual []plan.Expr
	for _, c := range op.On {
		a, b, ok := props.EqualColumns(c)
		if rightColumns.Has(a) {
			a, b = b, a
		}
		if ok && !rightColumns.Has(a) && rightColumns.Has(b) {
			leftKeys, rightKeys = append(leftKeys, a), append(rightKeys, b)
		} else {
			residual = append(residual, c)
		}
	}
	keyShare := e.KeySelectivity(both, leftKeys, rightKeys)
	matches := right.Rows * keyShare * e.Selectivity(both, residual...)
	matched := min(matches, 1)
	if len(rightKeys) > 0 {
		matched = min(matched, e.distinct(rightKeys, right)*keyShare)
	}
	switch op.Kind {
	case plan.SemiJoin:
		return matched
	case plan.AntiJoin:
		return max(1-matched, 0.1)
	case plan.MarkJoin, plan.SingleJoin:
		return 1
	}
	return matches + 1 - matched
}
