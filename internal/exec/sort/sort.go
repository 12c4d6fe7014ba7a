// Package sort owns the operators that put rows in order: sort, top-N, and the
// merging of sorted inputs.
package sort

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// sortBytes is the scratch memory that sorting takes for a row.
const sortBytes = 16

// Sort yields a window of its input's rows, in order; a full sort is a top-N
// with no count. Each lane keeps the rows that may yet be in the window, and
// spills them as a sorted sequence if they outgrow its memory.
type Sort struct {
	site    *flow.Site
	op      *plan.TopN
	input   *flow.Stream
	columns []plan.ColumnID
	order   *Order
	window  *flow.Window
	bar     *flow.Bar
	// These serve input that is sorted on a prefix of the keys.
	prefix *Order
	cursor *flow.Cursor

	// by and firstKey are the positions of the columns that partitions names.
	partitions Partitions
	by         []int
	firstKey   int
	top        *eval.Constant
	// leading is the value of top, or zero if all rows are kept.
	leading int

	lanes    flow.Lanes[lane]
	batches  []*vector.Batch
	from, to int64
	// wanted is how many of the first rows matter.
	wanted int

	// The result is rows in the order of permutation, unless there are sequences.
	rows        *vector.Batch
	permutation []uint32
	sequences   []spill.Blocks
}

// New returns the rows of a stream in order.
func New(site *flow.Site, keys []plan.SortKey, input *flow.Stream, partitions Partitions) *flow.Stream {
	s := newSort(site, &plan.TopN{Keys: keys}, input, new(flow.Bar))
	s.partitions, s.by = partitions, flow.Positions(s.columns, partitions.By)
	if partitions.Top != nil {
		s.top, s.firstKey = eval.NewConstant(partitions.Top), slices.Index(s.columns, partitions.First.Column)
	}
	return flow.NewStream(site, s, s.columns)
}

// NewTopN returns a window of the rows of a stream, in order. It raises bar,
// which is on its first key.
func NewTopN(site *flow.Site, op *plan.TopN, input *flow.Stream, bar *flow.Bar) *flow.Stream {
	return flow.NewStream(site, newSort(site, op, input, bar), input.Columns)
}

func newSort(site *flow.Site, op *plan.TopN, input *flow.Stream, bar *flow.Bar) *Sort {
	s := &Sort{site: site, op: op, input: input, columns: input.Columns, bar: bar}
	s.order, s.window = NewOrder(op.Keys, s.columns), flow.NewWindow(op.Count, op.Offset)
	bar.NullsPass = op.Keys[0].NullsFirst
	if op.Sorted > 0 {
		s.prefix, s.cursor = NewOrder(op.Keys[:op.Sorted], s.columns), flow.NewCursor(site, input)
	}
	return s
}

// Open implements flow.Source.
func (s *Sort) Open() (work flow.Work, err error) {
	if s.from, s.to, err = s.window.Rows(s.site.Env); err != nil || s.from == s.to {
		return work, err
	}
	s.wanted, s.sequences = int(min(s.to, math.MaxInt/4)), nil
	if s.top != nil {
		// A top that fails does so where it is compared.
		top, _ := s.top.Value(s.site.Env)
		s.leading = int(min(max(top.Int(), 0), maxLeaders))
	}
	s.bar.Open.Store(nil)
	s.lanes.Reset(s.site)
	s.lane(0)
	if s.cursor != nil {
		err = s.readPrefix()
	} else {
		err = s.site.Drain(s.input, s)
	}
	if err != nil {
		return work, err
	}
	lanes := s.lanes.Used()
	if slices.ContainsFunc(lanes, func(l *lane) bool { return len(l.sequences) > 0 }) {
		return flow.Work{Morsels: 1}, s.spillAll(lanes)
	}
	if err := s.collect(lanes); err != nil {
		return work, err
	}
	err = s.sortAll(lanes[0])
	return flow.WorkOf(len(s.permutation)), err
}

// collect moves all rows to the first lane.
func (s *Sort) collect(lanes []*lane) error {
	s.rows, s.batches = lanes[0].rows, s.batches[:0]
	total := 0
	for _, l := range lanes {
		s.batches, total = append(s.batches, l.rows), total+l.rows.Rows
	}
	if len(lanes) > 1 && total >= vector.BlockRows && len(lanes[0].coders) > 0 {
		if err := s.site.Parallel(1, total, func(int) error { unite(lanes); return nil }); err != nil {
			return err
		}
	}
	return s.site.Concatenate(s.batches)
}

func (s *Sort) sortAll(l *lane) (err error) {
	// Several tasks for a lane even out stretches of ties.
	const tasksPerLane = 4
	if lanes := s.site.Scheduler.Lanes(); lanes == 1 || l.rows.Rows <= flow.MorselRows {
		err = s.site.Parallel(1, l.rows.Rows, s.sortAlone)
	} else if err = s.parallel(1, func(int) { l.rank() }); err == nil {
		s.permutation, err = l.sorter.SortInParallel(l.sorter.keysOf(s.order, l.rows), tasksPerLane*lanes, s.parallel)
	}
	n := min(len(s.permutation), s.wanted)
	s.permutation = s.permutation[min(s.from, int64(n)):n]
	return err
}

func (s *Sort) sortAlone(int) error {
	s.permutation = s.first(s.lane(0))
	return nil
}

// parallel is an order.Parallel. Sorting a row takes several times as long as scanning one.
func (s *Sort) parallel(tasks int, run func(task int)) error {
	const effort = 8
	return s.site.Parallel(tasks, effort*s.rows.Rows, func(task int) error {
		run(task)
		return nil
	})
}

// readPrefix reads sorted input up to the end of the ties with the last row wanted.
func (s *Sort) readPrefix() error {
	l, seen := s.lane(0), 0
	for s.cursor.Rewind(); ; {
		in, err := s.cursor.Next()
		if in == nil {
			return err
		}
		if at := s.wanted - 1 - seen; 0 <= at && at < in.Rows {
			l.gathered.Slice(in, at, at+1)
			l.last.Reset()
			l.last.Append(l.gathered)
		}
		seen += in.Rows
		if err := s.Write(0, in); err != nil || seen >= s.wanted && s.prefix.Compare(in, in.Rows-1, l.last, 0) > 0 {
			return err
		}
	}
}

func (s *Sort) spillAll(lanes []*lane) error {
	err := s.site.Parallel(len(lanes), lanes[0].rows.Rows, func(i int) error { return s.spill(lanes[i]) })
	for _, l := range lanes {
		s.sequences = append(s.sequences, l.sequences...)
	}
	return err
}

// reader yields the result from memory, or merges it from the sequences.
type reader struct {
	*Sort
	out *vector.Batch
	// next and end are places in the permutation.
	next, end int
	merger    *Merger
	merged    int64
}

// NewReader implements flow.Source.
func (s *Sort) NewReader() flow.Reader {
	return &reader{Sort: s, out: s.site.NewBatch(s.columns)}
}

// Seek implements flow.Reader.
func (r *reader) Seek(morsel int) error {
	if r.merger, r.merged = nil, 0; r.sequences == nil {
		r.next, r.end = r.morsel(morsel)
		return nil
	}
	r.merger = NewMerger(r.site, r.op.Keys, r.columns)
	for _, blocks := range r.sequences {
		sequence := spill.NewReader(r.site.Spill, r.site.Arena, r.out.Classes())
		sequence.Start(blocks)
		r.merger.Add(sequence)
	}
	return nil
}

func (r *reader) gather() *vector.Batch {
	rows := r.permutation[r.next:min(r.next+vector.BlockRows, r.end)]
	if r.next += len(rows); len(rows) == 0 {
		return nil
	}
	r.out.Gather(r.rows, rows)
	return r.out
}

// Next implements flow.Reader.
func (r *reader) Next() (*vector.Batch, error) {
	if r.merger == nil {
		return r.gather(), nil
	}
	in, err := r.merger.Next()
	if in == nil || r.merged >= r.to {
		return nil, err
	}
	flow.Clip(r.out, in, r.merged, r.from, r.to)
	r.merged += int64(in.Rows)
	return r.out, nil
}
