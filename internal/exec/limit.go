package exec

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// limit yields the rows numbered from from up to to, in all or in each partition.
type limit struct {
	site     *flow.Site
	window   *flow.Window
	from, to int64
	seen     int64
	out      *vector.Batch

	keys       *flow.Picker
	partitions *group.Table
	counts     memory.Buffer[int64]
	selection  vector.Selection
}

func newLimit(site *flow.Site, op *plan.Limit, input *flow.Stream) *flow.Stream {
	l := &limit{site: site, window: flow.NewWindow(op.Count, op.Offset), out: site.NewBatch(input.Columns)}
	if len(op.PartitionBy) > 0 {
		l.keys = flow.NewPicker(flow.Positions(input.Columns, op.PartitionBy))
		l.partitions = group.NewTable(site.Classes(op.PartitionBy), site.Arena)
	}
	return input.ThenInOrder(site, l, input.Columns)
}

// Open implements flow.Stage.
func (l *limit) Open() (status flow.Status, err error) {
	l.seen = 0
	if l.partitions != nil {
		l.partitions.Reset(0)
		l.counts.Free()
	}
	if l.from, l.to, err = l.window.Rows(l.site.Env); l.from == l.to {
		status = flow.Done
	}
	return status, err
}

// NewOperator implements flow.Stage.
func (l *limit) NewOperator() flow.Operator { return l }

// Push implements flow.Operator.
func (l *limit) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	if l.partitions != nil {
		return l.limitEach(in), flow.NeedInput, nil
	}
	flow.Clip(l.out, in, l.seen, l.from, l.to)
	if l.seen += int64(in.Rows); l.seen >= l.to {
		return l.out, flow.Done, nil
	}
	return l.out, flow.NeedInput, nil
}

func (l *limit) limitEach(in *vector.Batch) *vector.Batch {
	g := l.partitions.Add(l.keys.Pick(in))
	counts, rows := l.counts.Extend(l.site.Arena, g.Total), l.selection.Make(in.Rows)[:0]
	for row, id := range g.IDs() {
		if l.from <= counts[id] && counts[id] < l.to {
			rows = append(rows, uint32(row))
		}
		counts[id]++
	}
	l.out.Gather(in, rows)
	return l.out
}
