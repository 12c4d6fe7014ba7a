package cost

import "github.com/terrace/terrace/internal/sql/plan"

// The rows that a call is taken to yield, where its arguments do not tell.
const (
	unknownSeries = 100
	unknownSet    = 10
)

func (e *Estimator) expand(op *plan.Expand, input Estimate) Estimate {
	longest := 1.0
	for _, call := range op.Calls {
		length, values := float64(unknownSet), float64(unknownDistinct)
		if call.Fn.Set.Series {
			length = e.seriesLength(call.Args)
			values = length
		}
		for _, id := range call.Columns {
			e.define(id, column{distinct: values})
		}
		longest = max(longest, length)
	}
	if op.Ordinal != 0 {
		e.define(op.Ordinal, column{distinct: longest})
	}
	return Joined(input.Rows*longest, input)
}

func (e *Estimator) seriesLength(args []plan.Expr) float64 {
	start, startOK := e.sample(args[0])
	stop, stopOK := e.sample(args[1])
	step, stepOK := 1.0, true
	if len(args) > 2 {
		step, stepOK = e.sample(args[2])
	}
	if !startOK || !stopOK || !stepOK || step == 0 {
		return unknownSeries
	}
	return Clamp((stop-start)/step + 1)
}
