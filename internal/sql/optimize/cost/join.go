package cost

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// HashJoin returns the work of a hash join.
func (e *Estimator) HashJoin(op *plan.HashJoin, probe, build, result Shape) Work {
	work := Work{Upfront: build.Rows*buildCost + build.copyCost()}
	pairs := e.pairs(op.Kind, op.Keys, op.Residual, probe, build, result)
	work.Flowing = emitCost(pairs, op.Residual, result)
	if len(op.Keys) == 0 {
		work.Flowing += pairs * chainCost
		return work
	}
	probing, perProbe := probe.Rows, e.probeCost(op, build.Rows)
	if filtersProbe(op.Kind) {
		work.Flowing += probe.Rows * keyFilterCost
		probing = min(probing, pairs)
	}
	work.Upfront += build.Rows * perProbe // Inserting a row finds its place as a probe does.
	switch left, right := e.column(op.Keys[0].Left), e.column(op.Keys[0].Right); {
	case len(op.Keys) > 1:
	case build.Scanned && build.Rows <= dimensionRows &&
		right.isKey() && perProbe == denseProbeCost && slices.Equal(right.scan.Table.SortKey, right.scan.Table.Key):
		work.Upfront = build.Rows * (ascendingBuildCost + build.Columns*gatherCost + build.Texts*payloadCost)
	case probe.Scanned && probe.Rows <= dimensionRows && left.isKey() && !right.isKey():
		// The side that refers to a key is the one that may be far larger than it seems.
		work.Upfront *= doubt
	}
	work.Flowing += probing*perProbe + max(pairs-probing, 0)*chainCost
	if perProbe == denseProbeCost && e.coversKey(op, build) {
		// Nearly every probe row then finds its place by subtraction, and passes uncopied.
		work.Flowing = probe.Rows * (compareCost + (build.Columns-1)*gatherCost)
	}
	return work
}

// coversKey reports whether a join on one key builds a row for each of a small table's.
func (e *Estimator) coversKey(op *plan.HashJoin, build Shape) bool {
	right := e.column(op.Keys[0].Right)
	return (op.Kind == plan.InnerJoin || op.Kind == plan.LeftJoin) && len(op.Residual) == 0 && right.isKey() &&
		build.Rows <= dimensionRows && math.Abs(build.Rows/e.tableRows(right.scan.Table)-1) < 0.05
}

// MergeJoin returns the work of a merge join.
func (e *Estimator) MergeJoin(op *plan.MergeJoin, left, right, result Shape) Work {
	pairs := e.pairs(op.Kind, op.Keys, op.Residual, left, right, result)
	return Work{Flowing: (left.Rows+right.Rows)*mergeCost + emitCost(pairs, op.Residual, result)}
}

// LookupJoin returns the work of a lookup join, that of its scan included.
func (e *Estimator) LookupJoin(op *plan.LookupJoin, scan *plan.Scan, left, right, result Shape) Work {
	table := Estimate{Rows: e.tableRows(scan.Table)}
	values, _ := e.jointDomain(rightColumns(op.Keys), right.Estimate)
	found := left.Rows * table.Rows * e.Selectivity(table, Sought(scan)...) / values
	fetching := found * fetchCost * (right.Columns + float64(len(scan.Filter)))
	// The few rows for which lookups pay seldom fill more than one core.
	return Work{Flowing: serial*left.Rows*seekCost*runs + fetching + emitCost(left.Rows*right.Rows/values, op.Residual, result)}
}

func rightColumns(keys []plan.JoinKey) []plan.ColumnID {
	ids := make([]plan.ColumnID, len(keys))
	for i, key := range keys {
		ids[i] = key.Right
	}
	return ids
}

// pairs returns how many pairs of rows agree on a join's keys.
func (e *Estimator) pairs(kind plan.JoinKind, keys []plan.JoinKey, residual []plan.Expr, left, right, result Shape) float64 {
	switch {
	case len(keys) == 0:
		return left.Rows * right.Rows
	case kind == plan.InnerJoin && (len(residual) == 0 || len(keys) > 1):
		return result.Rows
	}
	values := 1.0
	for _, key := range keys {
		values = max(values, e.domain(key.Left, left.Estimate), e.domain(key.Right, right.Estimate))
	}
	return left.Rows * right.Rows / values
}

func emitCost(pairs float64, residual []plan.Expr, result Shape) float64 {
	total := result.Rows * (exprCost + result.Columns*gatherCost)
	if len(residual) > 0 {
		total += pairs * (1 + perRow(residual...))
	}
	return total
}

// filtersProbe reports whether the executor drops unmatched probe rows in their scan.
func filtersProbe(kind plan.JoinKind) bool {
	switch kind {
	case plan.InnerJoin, plan.SemiJoin, plan.RightJoin, plan.RightSemiJoin, plan.RightAntiJoin:
		return true
	}
	return false
}

func (e *Estimator) probeCost(op *plan.HashJoin, buildRows float64) float64 {
	const sparsest = 8
	c := e.column(op.Keys[0].Right)
	switch {
	case len(op.Keys) == 1 && c.ranged && c.high-c.low <= sparsest*max(buildRows, cachedRows):
		return denseProbeCost
	case buildRows <= cachedRows:
		return cachedProbeCost
	}
	return farProbeCost
}
