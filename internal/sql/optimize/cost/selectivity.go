package cost

import (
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
		e.checkCancel()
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
		for _, n := range appendListed(nil, c, listedLevels) {
			if !slices.ContainsFunc(result.narrowed, func(known narrowing) bool { return known.id == n.id && known.values <= n.values }) {
				result.narrowed = append(result.narrowed, n)
			}
		}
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

// listedLevels is how deep in ANDs and ORs listed values are looked for.
const listedLevels = 6

// appendListed adds the columns that a condition limits to listed values.
func appendListed(list []narrowing, condition plan.Expr, levels int) []narrowing {
	if levels--; levels < 0 {
		return list
	}
	switch c := condition.(type) {
	case *plan.And:
		for _, term := range c.Terms {
			list = appendListed(list, term, levels)
		}
	case *plan.Or:
		common := appendListed(nil, c.Terms[0], levels)
		for _, term := range c.Terms[1:] {
			own, both := appendListed(nil, term, levels), common[:0]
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
