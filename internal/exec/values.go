package exec

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// values is the source of a VALUES list.
type values struct {
	site *flow.Site
	op   *plan.Values
	// cells holds the expressions row by row. Only one lane reads any row.
	cells []eval.Constant
}

func newValues(site *flow.Site, op *plan.Values) *flow.Stream {
	v := &values{site: site, op: op, cells: make([]eval.Constant, 0, len(op.Rows)*len(op.Columns))}
	for _, row := range op.Rows {
		for _, e := range row {
			v.cells = append(v.cells, *eval.NewConstant(e))
		}
	}
	return flow.NewStream(site, v, op.Columns)
}

// Open implements flow.Source.
func (v *values) Open() (flow.Work, error) { return flow.WorkOf(len(v.op.Rows)), nil }

// NewReader implements flow.Source.
func (v *values) NewReader() flow.Reader {
	out := v.site.NewBatch(v.op.Columns)
	return &flow.Ranger{
		Rows: func() int { return len(v.op.Rows) },
		Read: func(from, to int) (*vector.Batch, error) {
			out.Reset()
			out.Rows = to - from
			for row := from; row < to; row++ {
				for i, column := range out.Columns {
					value, err := v.cells[row*len(out.Columns)+i].Value(v.site.Env)
					if err != nil {
						return nil, err
					}
					column.AppendValue(value)
				}
			}
			return out, nil
		},
	}
}
