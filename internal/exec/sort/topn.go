package sort

import (
	"math"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// minSlack is how many rows beyond those wanted a lane may hold before it cuts.
const minSlack = 256

// topN keeps, in each lane, the rows that may yet be among the first. Once a
// lane has enough, its last row's first key rules most others out.
type topN struct {
	sorted
	order  *Order
	input  *flow.Stream
	window *flow.Window
	lanes  flow.Lanes[best]
	wanted int
}

type best struct {
	rows, spare, gathered *vector.Batch
	sorter                sorter
	// Once isBarred, a row must have its first key in open, or NULL if those come first.
	isBarred  bool
	open      eval.Interval
	mask      vector.Mask
	selection vector.Selection
}

// NewTopN returns a window of the rows of a stream, in order.
func NewTopN(site *flow.Site, op *plan.TopN, input *flow.Stream) *flow.Stream {
	t := &topN{order: NewOrder(op.Keys, input.Columns), input: input, window: flow.NewWindow(op.Count, op.Offset)}
	t.site, t.columns = site, input.Columns
	return flow.NewStream(site, t, input.Columns)
}

// Open implements flow.Source.
func (t *topN) Open() (flow.Work, error) {
	from, to, err := t.window.Rows(t.site.Env)
	if err != nil || from == to {
		return flow.Work{}, err
	}
	t.wanted = int(min(to, math.MaxInt32))
	t.lanes.Reset(t.site)
	all := t.lane(0)
	if err := t.site.Drain(t.input, t); err != nil {
		return flow.Work{}, err
	}
	for _, b := range t.lanes.Used()[1:] {
		all.rows.AppendSharing(b.rows)
	}
	first := t.first(all)
	t.rows, t.permutation = all.rows, first[min(from, int64(len(first))):]
	return flow.WorkOf(len(t.permutation)), nil
}

func (t *topN) lane(index int) *best {
	b, fresh := t.lanes.Get(index)
	if b.rows == nil {
		b.rows, b.spare, b.gathered = t.site.NewBatch(t.columns), t.site.NewBatch(t.columns), t.site.NewBatch(t.columns)
		b.sorter.Arena = t.site.Arena
	}
	if fresh {
		b.rows.Reset()
		b.isBarred = false
	}
	return b
}

// Write implements flow.Sink.
func (t *topN) Write(lane int, in *vector.Batch) error {
	b := t.lane(lane)
	if b.isBarred {
		key, mask := in.Columns[t.order.positions[0]], b.mask.Fill(in.Rows)
		b.open.Keep(mask, key)
		if t.order.keys[0].NullsFirst {
			mask.Or(key.Nulls())
		}
		if n := kernel.Count(mask); n == 0 {
			return nil
		} else if n < in.Rows {
			b.gathered.Gather(in, b.selection.Of(mask))
			in = b.gathered
		}
	}
	b.rows.AppendSharing(in)
	if b.rows.Rows > t.wanted+max(t.wanted, minSlack) {
		t.cut(b)
	}
	return nil
}

// first returns the lane's wanted rows, in order.
func (t *topN) first(b *best) []uint32 {
	permutation := b.sorter.sort(t.order, b.rows)
	return permutation[:min(len(permutation), t.wanted)]
}

func (t *topN) cut(b *best) {
	b.gathered.Gather(b.rows, t.first(b))
	b.spare.Reset()
	b.spare.AppendSharing(b.gathered)
	b.rows, b.spare = b.spare, b.rows

	key, last := t.order.keys[0], b.rows.Columns[t.order.positions[0]].Value(t.wanted-1)
	if last.IsNull() && !key.NullsFirst {
		return
	}
	op := plan.Le
	if len(t.order.keys) == 1 {
		op = plan.Lt
	}
	if key.Descending {
		op = op.Swapped()
	}
	b.isBarred, b.open = true, eval.Interval{}
	b.open.Narrow(op, last)
}
