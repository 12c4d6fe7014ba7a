package cost

import (
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// What the executor takes for a row, in nanoseconds of one core.
const (
	compareCost = 0.2
	exprCost    = 0.5
	likeCost    = 15
	gatherCost  = 0.4

	buildCost          = 6
	ascendingBuildCost = 1
	payloadCost        = 1.5
	textPayloadCost    = 10
	keyFilterCost      = 0.5
	denseProbeCost     = 1.5
	cachedProbeCost    = 4
	farProbeCost       = 12
	chainCost          = 2

	mergeCost = 4
	seekCost  = 300
	fetchCost = 3

	taggedCost     = 0.2
	newGroupCost   = 3
	fewGroupsCost  = 1.5
	manyGroupsCost = 15
	textKeyCost    = 2
	streamingCost  = 3
	windowCost     = 3
	sortCost       = 30
	textSortCost   = 20
	topNCost       = 1.5
	orderedCost    = 5
)

const (
	// serial weighs work that leaves the other cores idle.
	serial = 2
	// doubt weighs work that rests on an estimate which is often too low.
	doubt = 2
	// taggedRows is the most groups that a byte tells apart.
	taggedRows = 100
	// cachedRows is the size of the largest hash table that stays in cache.
	cachedRows = 50_000
	// dimensionRows is the size of the largest table that is nearly free to build.
	// A larger one does better on the probe side, where the keys filter its scan.
	dimensionRows = 100_000
	// runs is how many sorted runs a table is taken to have.
	runs = 5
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

// ByTexts returns the work of a sort of some rows, given that so many of its keys are texts.
func (w Work) ByTexts(rows, keys float64) Work {
	return Work{Upfront: w.Upfront + rows*keys*textSortCost, Flowing: w.Flowing}
}

// Shape is the size of a relation.
type Shape struct {
	Estimate
	// Columns and Texts count the columns that are read, and those that are text.
	Columns, Texts float64
	// Scanned says that the rows come straight from a table.
	Scanned bool
}

func (s Shape) copyCost() float64 {
	return s.Rows * (payloadCost*(s.Columns-s.Texts) + textPayloadCost*s.Texts)
}

func perRow(exprs ...plan.Expr) float64 {
	total, _ := termsCost(exprs)
	return max(total, compareCost)
}

// termsCost also reports whether any of the expressions is not constant.
func termsCost(exprs []plan.Expr) (total float64, anyVaries bool) {
	for _, e := range exprs {
		below, varies := termsCost(plan.Operands(e))
		total += below
		switch e := e.(type) {
		case *plan.Const, *plan.Param:
		case *plan.Column:
			varies = true
		case *plan.Compare:
			total += compareCost
			if e.Left.Type().Class() == types.TextClass {
				total += compareCost
			}
		case *plan.Call:
			if varies = varies || e.Fn.Volatility == function.Volatile; isLike(e) {
				total += likeCost
			} else if varies {
				total += exprCost
			}
		default:
			total += exprCost
		}
		anyVaries = anyVaries || varies
	}
	return total, anyVaries
}

// Operator returns the work of a physical operator other than a scan or a join.
// Of several inputs, input is the first; of none, it is the result.
func Operator(op plan.Operator, input, result Shape) Work {
	evaluating := input.Rows * perRow(plan.Expressions(op)...)
	switch op := op.(type) {
	case *plan.Project, *plan.Values, *plan.SystemScan:
		return Work{Flowing: evaluating}
	case *plan.Aggregate:
		evaluating += input.Rows * exprCost * float64(len(op.Aggregates))
		if result.Rows > taggedRows {
			evaluating += input.Rows * result.Texts * textKeyCost
		}
		switch {
		case len(op.Keys) == 0:
			return Work{Upfront: evaluating}
		case op.Streaming:
			return Work{Flowing: evaluating + input.Rows*streamingCost}
		case result.Rows <= taggedRows:
			return Work{Upfront: evaluating + input.Rows*taggedCost + result.copyCost()}
		case result.Rows <= cachedRows:
			return Work{Upfront: evaluating + input.Rows*fewGroupsCost + result.Rows*newGroupCost + result.copyCost()}
		}
		return Work{Upfront: evaluating + input.Rows*manyGroupsCost + result.copyCost()}
	case *plan.Window:
		return Work{Flowing: evaluating + input.Rows*windowCost*float64(len(op.Calls)) + input.copyCost()}
	case *plan.Sort:
		return Work{Upfront: input.Rows*sortCost + input.copyCost()}
	case *plan.TopN:
		return Work{Upfront: input.Rows*topNCost + result.Rows*(sortCost-topNCost) + result.copyCost()}
	case *plan.UnionAll:
		return Work{Flowing: result.Rows * exprCost}
	case *plan.Apply:
		return Work{Flowing: serial * input.Rows * (mergeSetup + seekCost*runs)}
	case *plan.Ensure:
		return Work{}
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
