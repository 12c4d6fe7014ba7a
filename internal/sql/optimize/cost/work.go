package cost

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// What the executor takes for a row, in nanoseconds of one core.
const (
	compareCost = 0.2
	exprCost    = 0.5
	likeCost    = 15
	gatherCost  = 0.4

	buildCost       = 6
	payloadCost     = 1.5
	textPayloadCost = 10
	keyFilterCost   = 0.5
	denseProbeCost  = 1.5
	cachedProbeCost = 4
	farProbeCost    = 12
	chainCost       = 2

	fewGroupsCost  = 1.5
	manyGroupsCost = 15
	streamingCost  = 3
	sortCost       = 30
	topNCost       = 1.5
	orderedCost    = 5
)

const (
	// serial weighs work that leaves the other cores idle.
	serial = 2
	// cachedRows is the size of the largest hash table that stays in cache.
	cachedRows = 50_000
	// mergeSetup is the cost of starting an ordered scan.
	mergeSetup = 1000
)

// Work is the cost of an operator without its inputs, in nanoseconds of one core.
type Work struct {
	// Upfront is spent before the first row is yielded.
	Upfront float64
	// Flowing is spent evenly while all rows are yielded.
	Flowing float64
}

// For returns the cost of yielding a share of the rows.
func (w Work) For(share float64) float64 { return w.Upfront + share*w.Flowing }

// Serial returns the work where the rows must flow in order, on one core.
func (w Work) Serial() Work { return Work{Upfront: w.Upfront, Flowing: serial * w.Flowing} }

// Shape is the size of a relation.
type Shape struct {
	Estimate
	// Columns and Texts count the columns that are read, and those that are text.
	Columns, Texts float64
}

func (s Shape) copyCost() float64 {
	return s.Rows * (payloadCost*(s.Columns-s.Texts) + textPayloadCost*s.Texts)
}

func perRow(exprs ...plan.Expr) float64 {
	var total float64
	for _, e := range exprs {
		plan.Contains(e, func(e plan.Expr) bool {
			switch e := e.(type) {
			case *plan.Column, *plan.Const, *plan.Param:
			case *plan.Compare:
				total += compareCost
				if e.Left.Type().Class() == types.TextClass {
					total += compareCost
				}
			case *plan.Call:
				if isLike(e) {
					total += likeCost
				} else if !plan.IsConstant(e) {
					total += exprCost
				}
			default:
				total += exprCost
			}
			return false
		})
	}
	return max(total, compareCost)
}

// Scan returns the work of a physical scan.
func (e *Estimator) Scan(op *plan.Scan, result Shape) Work {
	table := Estimate{Rows: e.tableRows(op.Table)}
	searched := searchedConditions(op)
	read := table.Rows * e.Selectivity(table, searched...)
	flowing, rows := result.Rows*result.Columns*gatherCost, read
	for _, c := range op.Filter {
		if !slices.Contains(searched, c) {
			flowing += rows * perRow(c)
			rows *= e.Selectivity(table, c)
		}
	}
	return Work{Flowing: flowing + read*compareCost}
}

// OrderedScan returns the work of the same scan in the order of the sort key.
func OrderedScan(unordered Work, result Shape) Work {
	return Work{Upfront: mergeSetup, Flowing: unordered.Flowing + result.Rows*orderedCost}.Serial()
}

// searchedConditions returns those that a binary search on the sort key answers.
func searchedConditions(op *plan.Scan) []plan.Expr {
	var searched []plan.Expr
	for _, id := range props.ScanColumns(op, op.Table.SortKey) {
		fixed := false
		for _, c := range op.Filter {
			if fact, ok := props.AsFact(c); ok && fact.Column == id && len(fact.Values) == 1 {
				searched, fixed = append(searched, c), true
			} else if bounded, _, _ := bound(c); bounded == id {
				searched = append(searched, c)
			}
		}
		if !fixed {
			break
		}
	}
	return searched
}

// Operator returns the work of a physical operator other than a scan or a join.
// Of several inputs, input is the first; of none, it is the result.
func Operator(op plan.Operator, input, result Shape) Work {
	evaluating := input.Rows * perRow(plan.Expressions(op)...)
	switch op := op.(type) {
	case *plan.Project, *plan.Values:
		return Work{Flowing: evaluating}
	case *plan.Aggregate:
		evaluating += input.Rows * exprCost * float64(len(op.Aggregates))
		switch {
		case op.Streaming:
			return Work{Flowing: evaluating + input.Rows*streamingCost}
		case result.Rows <= cachedRows:
			return Work{Upfront: evaluating + input.Rows*fewGroupsCost + result.copyCost()}
		}
		return Work{Upfront: evaluating + input.Rows*manyGroupsCost + result.copyCost()}
	case *plan.Sort:
		return Work{Upfront: input.Rows*sortCost + input.copyCost()}
	case *plan.TopN:
		return Work{Upfront: input.Rows*topNCost + result.Rows*(sortCost-topNCost) + result.copyCost()}
	case *plan.With:
		return Work{Upfront: input.copyCost()}
	case *plan.Limit:
		if len(op.PartitionBy) > 0 {
			return Work{Flowing: serial * input.Rows * manyGroupsCost}
		}
		return Work{Flowing: result.Rows * compareCost}
	}
	return Work{Flowing: evaluating + result.Rows*result.Columns*gatherCost}
}

// Join returns the work of a hash join.
func (e *Estimator) Join(op *plan.HashJoin, probe, build, result Shape) Work {
	work := Work{
		Upfront: build.Rows*buildCost + build.copyCost(),
		Flowing: result.Rows * (exprCost + result.Columns*gatherCost),
	}
	if len(op.Keys) == 0 {
		work.Flowing += probe.Rows * build.Rows * (1 + perRow(op.Residual...))
		return work
	}
	perProbe := e.probeCost(op, build.Rows)
	work.Upfront += build.Rows * perProbe // Inserting a row finds its place as a probe does.
	// Without a declared key, a probe row meets as many as share its value.
	key := op.Keys[0]
	values := max(e.domain(key.Left, probe.Estimate), e.domain(key.Right, build.Estimate))
	pairs := probe.Rows * build.Rows / values
	if op.Kind == plan.InnerJoin && (len(op.Residual) == 0 || len(op.Keys) > 1) {
		pairs = result.Rows
	}
	probing := probe.Rows
	if filtersProbe(op.Kind) {
		work.Flowing += probe.Rows * keyFilterCost
		probing = min(probing, pairs)
	}
	work.Flowing += probing*perProbe + max(pairs-probing, 0)*chainCost
	if len(op.Residual) > 0 {
		work.Flowing += pairs * (1 + perRow(op.Residual...))
	}
	return work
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
