package props

import (
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func expand(op *plan.Expand, input *Logical) *Logical {
	l := input.derived()
	l.Columns = l.Columns.With(op.Columns()...)
	l.MaxRows, l.ExactlyOne, l.hasKey = unbounded, false, false
	l.Volatile = op.Any(func(fn *function.Function) bool { return fn.Volatility == function.Volatile })
	for _, call := range op.Calls {
		l.CanFail = l.CanFail || call.Fn.CanFailByRow(func(arg int) bool { return !plan.IsConstant(call.Args[arg]) })
	}
	counter := op.Ordinal
	if call := op.Calls[0]; counter == 0 && len(op.Calls) == 1 && call.Fn.Set.Series {
		// Adding an interval may lead back to a value that came before.
		if call.Args[len(call.Args)-1].Type().Class() == call.Args[0].Type().Class() && call.Fn.Result != types.TimestampTZ {
			counter = call.Columns[0]
		}
	}
	switch {
	case counter == 0:
		return l
	case input.MaxRows <= 1:
		l.setKey(plan.SetOf(counter))
	case input.hasKey:
		l.setKey(input.key.With(counter))
	}
	if !op.Outer {
		l.NotNull = l.NotNull.With(counter)
	}
	return l
}
