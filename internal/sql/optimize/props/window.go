package props

import "github.com/terrace/terrace/internal/sql/plan"

func window(op *plan.Window, input *Logical) *Logical {
	l := input.derived()
	l.Columns = l.Columns.With(op.Columns()...)
	if op.HasKeys() {
		l.Order = nil
	}
	if l.hasKey {
		l.setKey(l.key)
	}
	for _, c := range op.Calls {
		if c.Func <= plan.CumeDist {
			l.NotNull = l.NotNull.With(c.ID)
		}
		if key := plan.SetOf(op.PartitionBy...).With(c.ID); c.Func == plan.RowNumber && l.hasKey {
			l.depend(key, l.Columns)
		} else if c.Func == plan.RowNumber {
			l.setKey(key)
		}
		// A count of buckets or rows that is not positive is an error.
		l.CanFail = l.CanFail || c.Func == plan.Ntile || c.Func == plan.NthValue
	}
	return l
}
