package scan

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Finder is a scan that seeks given keys, for one lane of a lookup join.
type Finder struct {
	scan      *scan
	positions []int
	points    []eval.Interval
	// depth is how many columns a seek must use for the spans of keys to be apart.
	depth int
}

// NewFinder returns a finder by some columns which, with those that the scan's
// filter fixes, lead its sort key or index.
func NewFinder(site *flow.Site, snapshot **storage.Snapshot, op *plan.Scan, keys, output []plan.ColumnID) *Finder {
	s := newScan(site, snapshot, op, output, Pushed{}, keys)
	f := &Finder{scan: s, positions: flow.Positions(s.columns, keys), points: make([]eval.Interval, len(keys))}
	for _, position := range f.positions {
		at := slices.Index(s.sortKey, position)
		if at < 0 {
			at = len(s.sortKey)
		}
		f.depth = max(f.depth, at+1)
	}
	return f
}

// Find starts on the rows that have the key of one of the given rows.
func (f *Finder) Find(keys *vector.Batch, rows []uint32) error {
	s, r := f.scan, f.scan.first
	table, err := s.begin()
	if r.start(nil); table == nil {
		return err
	}
	own := len(r.limits)
	for i, position := range f.positions {
		r.limits = append(r.limits, limit{column: position, Interval: &f.points[i]})
	}
	for _, row := range rows {
		for i, key := range keys.Columns {
			f.points[i] = eval.Interval{}
			f.points[i].Narrow(plan.Eq, key.Value(int(row)))
		}
		if err := s.addTable(table); err != nil {
			return err
		}
	}
	r.limits = r.limits[:own]
	if slices.ContainsFunc(s.spans, func(sp span) bool { return sp.sought < f.depth }) {
		if err := r.filter.RangeError(s.site.Env); err != nil {
			return err
		}
		return pgerr.Internal("the keys of a lookup do not lead its order")
	}
	r.start(s.spans)
	return nil
}

// Next returns the next rows found, perhaps none, or nil at their end.
func (f *Finder) Next() (*vector.Batch, error) {
	out, err := f.scan.first.Next()
	if m := f.scan.site.Meter; m != nil && out != nil {
		m.Rows.Add(int64(out.Rows))
	}
	return out, cmp.Or(err, f.scan.site.Err())
}
