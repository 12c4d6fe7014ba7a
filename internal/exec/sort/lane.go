package sort

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// minSlack is how many rows beyond those wanted a lane may hold before it cuts.
const minSlack = 256

// lane holds one lane's candidates. Once it has enough, its last row's first
// key rules most others out.
type lane struct {
	rows, spare, gathered, last *vector.Batch
	sorter                      sorter
	sequences                   []spill.Blocks
	// Once isBarred, a row must have its first key in open, or NULL if those come first.
	isBarred bool
	open     eval.Interval
	mask     vector.Mask
	// leaders is nil unless only the first rows of each partition matter.
	leaders *leaders
	coders  []*coder
	encoded vector.Batch
}

func (s *Sort) lane(index int) *lane {
	l, fresh := s.lanes.Get(index)
	if l.rows == nil {
		for _, batch := range [...]**vector.Batch{&l.rows, &l.spare, &l.gathered, &l.last} {
			*batch = s.site.NewBatch(s.columns)
		}
		l.sorter, l.coders = newSorter(s.site), s.newCoders()
	}
	if fresh {
		l.rows.Reset()
		l.isBarred, l.sequences = false, nil
		s.resetLeaders(l)
		for _, c := range l.coders {
			c.active = false
		}
	}
	return l
}

// Write implements flow.Sink.
func (s *Sort) Write(index int, in *vector.Batch) error {
	l := s.lane(index)
	if l.isBarred {
		key, mask := in.Columns[s.order.positions[0]], l.mask.Fill(in.Rows)
		l.open.Keep(mask, key)
		if s.bar.NullsPass {
			mask.Or(key.Nulls())
		}
		if n := kernel.Count(mask); n == 0 {
			return nil
		} else if n < in.Rows {
			l.gathered.Compress(in, mask)
			in = l.gathered
		}
	}
	if s.leading > 0 {
		in = s.sift(l, in)
	} else if s.wanted > flow.MorselRows {
		in = l.encode(in)
	}
	l.rows.AppendSharing(in)
	if l.rows.Rows > s.wanted+max(s.wanted, minSlack) {
		s.cut(l)
	}
	if s.site.MustSpill(l.size()) {
		return s.spill(l)
	}
	return nil
}

// first returns the lane's wanted rows, in order.
func (s *Sort) first(l *lane) []uint32 {
	if l.rows.Rows == 0 {
		return nil
	}
	l.rank()
	permutation := l.sorter.sort(s.order, l.rows)
	return permutation[:min(len(permutation), s.wanted)]
}

// keep drops all but some of the lane's rows.
func (l *lane) keep(rows []uint32) {
	l.gathered.Gather(l.rows, rows)
	l.spare.Reset()
	l.spare.AppendSharing(l.gathered)
	l.rows, l.spare = l.spare, l.rows
}

// cut drops all but the wanted rows, and bars what would come after them.
func (s *Sort) cut(l *lane) {
	l.keep(s.first(l))

	key, last := s.op.Keys[0], l.rows.Columns[s.order.positions[0]].Value(s.wanted-1)
	if last.IsNull() && !key.NullsFirst {
		return
	}
	op := plan.Le
	if len(s.op.Keys) == 1 {
		op = plan.Lt
	}
	if key.Descending {
		op = op.Swapped()
	}
	var open eval.Interval
	open.Narrow(op, last)
	l.isBarred, l.open = true, open
	s.bar.Open.Store(&open)
}

// spill moves the lane's rows to a new sequence.
func (s *Sort) spill(l *lane) error {
	writer := spill.NewWriter(s.site.Spill, s.site.Arena, l.rows.Classes())
	for rows := range slices.Chunk(s.first(l), vector.BlockRows) {
		l.gathered.Gather(l.rows, rows)
		if err := cmp.Or(s.site.Err(), writer.Write(0, l.gathered)); err != nil {
			return err
		}
	}
	l.rows.Free()
	l.sorter.Free()
	s.resetLeaders(l)
	written, err := writer.Finish()
	l.sequences = append(l.sequences, written...)
	return err
}
