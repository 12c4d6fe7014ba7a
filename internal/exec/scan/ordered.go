package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// firstWindow is how many rows an ordered scan looks at first in each sequence. The
// window then doubles, so a scan under a small limit reads little.
const firstWindow = 64

// ordered is the source of a table's rows in the order of its sort key or an
// index, or the reverse. It has one morsel, which merges the sequences.
type ordered struct {
	*scan
	merger  *sort.Merger
	walkers []*walker
}

func newOrdered(s *scan) *ordered {
	return &ordered{scan: s, merger: sort.NewMerger(s.site, s.order(), s.output), walkers: []*walker{{reader: s.first}}}
}

// Open implements flow.Source.
func (o *ordered) Open() (flow.Work, error) {
	work, err := o.scan.Open()
	// It claims no rows, as a limit will usually stop it before it is large.
	return flow.Work{Morsels: min(work.Morsels, 1)}, err
}

// NewReader implements flow.Source.
func (o *ordered) NewReader() flow.Reader { return o }

// Seek implements flow.Reader.
func (o *ordered) Seek(int) error {
	o.merger.Reset()
	used := 0
	for i := range o.sequences {
		spans := o.between(o.sequences, i)
		if len(spans) == 0 {
			continue
		}
		if used == len(o.walkers) {
			o.walkers = append(o.walkers, &walker{reader: newReader(o.scan)})
		}
		w := o.walkers[used]
		used++
		if o.op.Direction == plan.Backward {
			slices.Reverse(spans)
		}
		w.start(spans)
		w.window = firstWindow
		o.merger.Add(w)
	}
	return nil
}

// Next implements flow.Reader.
func (o *ordered) Next() (*vector.Batch, error) { return o.merger.Next() }

// walker reads one sequence in the scan's direction.
type walker struct {
	*reader
	window int
}

// Next implements sort.Input.
func (w *walker) Next() (*vector.Batch, error) {
	if ok, err := w.ensureSpan(); !ok {
		return nil, err
	}
	from, to := w.from, w.to
	backward := w.scan.op.Direction == plan.Backward
	if backward {
		from = max(from, to-w.window, (to-1)/vector.BlockRows*vector.BlockRows)
		w.to = from
	} else {
		to = min(to, from+w.window, (from/vector.BlockRows+1)*vector.BlockRows)
		w.from = to
	}
	w.window = min(2*w.window, vector.BlockRows)
	mask, err := w.sift(from, to)
	if err != nil {
		return nil, err
	}
	if w.rows = w.rows[:0]; !backward && w.span.order == nil && mask.Any() {
		return w.dense(mask, from, to), nil
	}
	if w.collect(mask, from); backward {
		slices.Reverse(w.rows)
	}
	return w.gather(), w.scan.site.Err()
}
