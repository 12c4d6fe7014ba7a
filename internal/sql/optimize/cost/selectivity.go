package cost

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// The shares of rows taken to pass a condition of which nothing more is known.
const (
	// usualElements is the guess for the array of an ANY.
	usualElements = 10

	unknownShare = 0.25
	rangeShare   = 0.2
	likeShare    = 0.05
	// outlierShare is for a bound on an aggregate, which tends to pick a few groups.
	outlierShare = 0.02
	// leastShare keeps a range that is empty today from ruling a cached plan.
	leastShare = 1e-4
	// computedValues is the most values that a compared expression is taken to have.
	computedValues = 50
)

// Selectivity returns the share of rows that pass all conditions.
func (e *Estimator) Selectivity(of Estimate, conditions ...plan.Expr) float64 {
	of.Rows = 1
	return e.restrict(of, conditions).Rows
}

// A span is the range that conditions leave to a column.
type span struct {
	id        plan.ColumnID
	low, high float64
}

func (e *Estimator) restrict(input Estimate, conditions []plan.Expr) Estimate {
	result := Estimate{Rows: input.Rows, narrowed: slices.Clip(input.narrowed)}
	var spans []span
	for _, c := range conditions {
		if s, ok := e.asSpan(c); ok {
			if i := slices.IndexFunc(spans, func(other span) bool { return other.id == s.id }); i >= 0 {
				spans[i].low, spans[i].high = max(spans[i].low, s.low), min(spans[i].high, s.high)
			} else {
				spans = append(spans, s)
			}
			continue
		}
		if plan.IsConstant(c) {
			continue
		}
		result.Rows *= e.share(c, result)
		result.narrowed = appendListed(result.narrowed, c)
	}
	for _, s := range spans {
		c := e.column(s.id)
		share := 1.0
		if c.high > c.low {
			share = (min(s.high, c.high) - max(s.low, c.low)) / (c.high - c.low)
		}
		share = min(max(share, 1/c.distinct, leastShare), 1)
		result.Rows *= share * (1 - c.nulls)
		result.narrowed = append(result.narrowed, narrowing{s.id, c.distinct * share})
	}
	return result
}

// appendListed adds the columns that a condition limits to listed values.
func appendListed(list []narrowing, condition plan.Expr) []narrowing {
	switch c := condition.(type) {
	case *plan.And:
		for _, term := range c.Terms {
			list = appendListed(list, term)
		}
	case *plan.Or:
		common := appendListed(nil, c.Terms[0])
		for _, term := range c.Terms[1:] {
			own, both := appendListed(nil, term), common[:0]
			for _, n := range common {
				if i := slices.IndexFunc(own, func(other narrowing) bool { return other.id == n.id }); i >= 0 {
					both = append(both, narrowing{n.id, n.values + own[i].values})
				}
			}
			common = both
		}
		return append(list, common...)
	default:
		if fact, ok := props.AsFact(c); ok {
			return append(list, narrowing{fact.Column, float64(len(fact.Values))})
		}
	}
	return list
}

// bound returns the column that a condition bounds by a constant.
func bound(condition plan.Expr) (plan.ColumnID, *plan.Compare, bool) {
	test, ok := condition.(*plan.Compare)
	if !ok || test.Op < plan.Lt || test.Op > plan.Ge {
		return 0, nil, false
	}
	c, ok := test.Left.(*plan.Column)
	if !ok || !plan.IsConstant(test.Right) {
		return 0, nil, false
	}
	return c.ID, test, true
}

func (e *Estimator) asSpan(condition plan.Expr) (span, bool) {
	id, test, ok := bound(condition)
	if !ok || !e.column(id).ranged {
		return span{}, false
	}
	at, ok := e.sample(test.Right)
	if test.Op == plan.Lt || test.Op == plan.Le {
		return span{id, math.Inf(-1), at}, ok
	}
	return span{id, at, math.Inf(1)}, ok
}

// share is Selectivity for a condition that is neither a span nor constant.
func (e *Estimator) share(condition plan.Expr, of Estimate) float64 {
	switch c := condition.(type) {
	case *plan.And:
		return e.Selectivity(of, c.Terms...)
	case *plan.Or:
		fails := 1.0
		for _, term := range c.Terms {
			if !plan.IsConstant(term) {
				fails *= 1 - e.Selectivity(of, term)
			}
		}
		return max(1-fails, leastShare)
	case *plan.Not:
		return max(1-e.Selectivity(of, c.Input), leastShare)
	case *plan.IsNull:
		if column, ok := c.Input.(*plan.Column); ok && e.column(column.ID).nulls > 0 {
			return e.column(column.ID).nulls
		}
		return likeShare
	case *plan.In:
		items := len(c.List)
		if c.Spreads() {
			items = usualElements
		}
		return min(float64(items)*e.equalShare(c.Input, nil, of), 1)
	case *plan.Compare:
		if column, ok := c.Left.(*plan.Column); ok && e.column(column.ID).aggregated && plan.IsConstant(c.Right) {
			if share, ok := e.zeroShare(c); ok {
				return share
			}
		}
		switch c.Op {
		case plan.Eq, plan.NotDistinct:
			return e.equalShare(c.Left, c.Right, of)
		case plan.Ne, plan.Distinct:
			return max(1-e.equalShare(c.Left, c.Right, of), unknownShare)
		}
		if column, ok := c.Left.(*plan.Column); ok && e.column(column.ID).aggregated {
			return outlierShare
		} else if plan.IsConstant(c.Right) {
			return rangeShare
		}
	case *plan.Call:
		if isLike(c) && strings.HasPrefix(c.Fn.Name, "!") {
			return 1 - likeShare
		} else if isLike(c) {
			return likeShare
		}
		return unknownShare
	}
	return 0.5
}

// zeroShare is for a test of whether an aggregate, such as a count, is zero or above it.
func (e *Estimator) zeroShare(test *plan.Compare) (float64, bool) {
	if test.Op != plan.Eq && test.Op != plan.Gt {
		return 0, false
	}
	at, ok := e.sample(test.Right)
	if test.Op == plan.Eq {
		return unknownShare, ok && at == 0
	}
	return 1 - unknownShare, ok && at == 0
}

func isLike(call *plan.Call) bool { return strings.Contains(call.Fn.Name, "~~") }

// equalShare returns the chance that a equals b, or some constant if b is nil.
func (e *Estimator) equalShare(a, b plan.Expr, of Estimate) float64 {
	values, present := e.exprDomain(a, of), 1.0
	c, isColumn := a.(*plan.Column)
	if isColumn {
		present = 1 - e.column(c.ID).nulls
	}
	switch {
	case b != nil && !plan.IsConstant(b):
		values = max(values, e.exprDomain(b, of))
	case !isColumn:
		values = min(values, computedValues)
	default:
		values = max(values/max(e.column(c.ID).skew, 1), 1)
	}
	return max(present, leastShare) / values
}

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
