package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// apply executes a plan for each input row.
type apply struct {
	site      *flow.Site
	slots     []int
	positions []int
	right     *nested

	in *vector.Batch
	// row is the input row that was started last, and held a batch of its run that
	// is still to be yielded, or nil if the run has ended.
	row  int
	held *vector.Batch

	rows vector.Selection
	// out is the columns of repeated, and then those of found.
	repeated, found vector.Batch
	out             *vector.Batch
}

func newApply(site *flow.Site, op *plan.Apply, input *flow.Stream, right *nested, columns []plan.ColumnID) *flow.Stream {
	output, width := slices.Concat(input.Columns, columns), len(input.Columns)
	a := &apply{site: site, slots: op.Slots, positions: flow.Positions(input.Columns, op.Columns), right: right, out: site.NewBatch(output)}
	a.repeated.Columns, a.found.Columns = a.out.Columns[:width], a.out.Columns[width:]
	return input.ThenInOrder(site, flow.Stateless(func() flow.Operator { return a }), output).Pulling()
}

// Push implements flow.Operator.
func (a *apply) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	a.in, a.row, a.held = in, -1, nil
	return a.Resume()
}

// Resume implements flow.Expander.
func (a *apply) Resume() (_ *vector.Batch, status flow.Status, err error) {
	a.found.Reset()
	rows := a.rows.Make(vector.BlockRows)[:0]
	for a.held != nil || a.row+1 < a.in.Rows {
		if a.held != nil && len(rows)+a.held.Rows > vector.BlockRows {
			status = flow.HaveMore
			break
		}
		if a.held == nil {
			a.startNext()
		} else {
			a.found.Append(a.held)
			for range a.held.Rows {
				rows = append(rows, uint32(a.row))
			}
		}
		if a.held, err = a.right.Next(); err != nil {
			return nil, flow.NeedInput, err
		}
	}
	a.repeated.Gather(a.in, rows)
	a.out.Rows = len(rows)
	return a.out, status, nil
}

func (a *apply) startNext() {
	a.row++
	for i, slot := range a.slots {
		a.site.Env.Slots[slot] = a.in.Columns[a.positions[i]].Value(a.row)
	}
	a.right.start()
}
