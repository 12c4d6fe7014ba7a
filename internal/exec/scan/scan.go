// Package scan owns the reading of tables. A scan skips parts by their bounds,
// seeks within them by the sort key, skips blocks by their zones, filters what
// is left in its stored form, and only then touches the other columns.
package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// KeyFilter is a join's filter on one of a scan's columns.
type KeyFilter struct {
	Column plan.ColumnID
	Filter *flow.KeyFilter
}

// scan is the source of a table's rows, in no particular order.
type scan struct {
	site *flow.Site
	// snapshot points to that of the current execution.
	snapshot **storage.Snapshot
	op       *plan.Scan
	// columns lists those that are read: first the tested ones, then the rest.
	columns []plan.ColumnID
	stored  []catalog.ColumnID
	tested  int
	output  []plan.ColumnID
	// sortKey holds the position of each leading sort key column that is tested.
	sortKey    []int
	keyFilters []KeyFilter

	// first is a reader whose conditions also serve to find the spans. The first
	// lane gets it, so that a small query works them out once.
	first       *reader
	firstIsUsed bool
	spans       []span
	// runs holds where each run's spans end, morsels where each morsel's do.
	runs, morsels []int
}

// A span is some rows of a part, a morsel of them at most.
type span struct {
	part     storage.Part
	from, to int
	// sought is how many sort key columns are known to be within their intervals.
	sought int
}

// New returns the stream of a scan, which has at least the given columns.
func New(site *flow.Site, snapshot **storage.Snapshot, op *plan.Scan, output []plan.ColumnID, keyFilters []KeyFilter) *flow.Stream {
	s := &scan{site: site, snapshot: snapshot, op: op, keyFilters: keyFilters}
	keys := s.order()
	s.output = slices.Clone(output)
	for _, key := range keys {
		if !slices.Contains(s.output, key.Column) {
			s.output = append(s.output, key.Column)
		}
	}
	s.chooseColumns()
	s.first = newReader(s)
	if op.Direction == plan.Unordered {
		return flow.NewStream(site, s, s.output)
	}
	return flow.NewStream(site, newOrdered(s, keys), s.output)
}

// planColumn returns the plan's name for a column of the table.
func (s *scan) planColumn(id catalog.ColumnID) plan.ColumnID {
	return s.op.Columns[slices.IndexFunc(s.op.Table.Columns, func(c catalog.Column) bool { return c.ID == id })]
}

// order returns the order that the scan must deliver.
func (s *scan) order() []plan.SortKey {
	var keys []plan.SortKey
	if backward := s.op.Direction == plan.Backward; s.op.Direction != plan.Unordered {
		for _, id := range s.op.Table.SortKey[:s.op.OrderedBy] {
			keys = append(keys, plan.SortKey{Column: s.planColumn(id), Descending: backward, NullsFirst: backward})
		}
	}
	return keys
}

func (s *scan) chooseColumns() {
	tested := plan.ColumnsOf(s.op.Filter...)
	for _, f := range s.keyFilters {
		tested = tested.With(f.Column)
	}
	s.columns, s.tested = slices.Concat(tested.List(), plan.SetOf(s.output...).Minus(tested).List()), tested.Len()
	for _, position := range flow.Positions(s.op.Columns, s.columns) {
		s.stored = append(s.stored, s.op.Table.Columns[position].ID)
	}
	for _, id := range s.op.Table.SortKey {
		position := slices.Index(s.stored[:s.tested], id)
		if position < 0 {
			break
		}
		s.sortKey = append(s.sortKey, position)
	}
}

// Open implements flow.Source.
func (s *scan) Open() (flow.Work, error) {
	table := (*s.snapshot).Table(s.op.Table.ID)
	if table == nil {
		return flow.Work{}, pgerr.New(pgerr.UndefinedTable, "relation %q does not exist", s.op.Table.Name)
	}
	clear(s.spans)
	s.spans, s.runs, s.morsels = s.spans[:0], s.runs[:0], s.morsels[:0]
	if possible, err := s.first.prepare(); err != nil || !possible {
		return flow.Work{}, err
	}
	for _, run := range table.Runs() {
		for _, part := range run.Parts {
			if err := s.addPart(part, run.Sorted); err != nil {
				return flow.Work{}, err
			}
		}
		s.runs = append(s.runs, len(s.spans))
	}
	rows, filled := 0, 0
	for i, span := range s.spans {
		rows += span.to - span.from
		if filled += span.to - span.from; filled >= flow.MorselRows/2 || i == len(s.spans)-1 {
			s.morsels, filled = append(s.morsels, i+1), 0
		}
	}
	return flow.Work{Morsels: len(s.morsels), Rows: rows}, nil
}

// addPart adds the spans of a part that may hold a row.
func (s *scan) addPart(part storage.Part, sorted bool) error {
	whole := span{part: part, to: part.Rows()}
	if !s.mayMatch(part) {
		whole.to = 0
	} else if sorted {
		if err := s.seek(&whole); err != nil {
			return err
		}
	}
	if m := s.site.Meter; m != nil {
		blocks := blocksOf(0, part.Rows())
		m.Segments.Add(1)
		m.Blocks.Add(blocks)
		m.BlocksSkipped.Add(blocks - blocksOf(whole.from, whole.to))
		if whole.from == whole.to {
			m.SegmentsSkipped.Add(1)
		}
	}
	for whole.from < whole.to {
		piece := whole
		piece.to = min(whole.to, (whole.from/flow.MorselRows+1)*flow.MorselRows)
		s.spans, whole.from = append(s.spans, piece), piece.to
	}
	return nil
}

func blocksOf(from, to int) int64 {
	if from == to {
		return 0
	}
	return int64((to-1)/vector.BlockRows - from/vector.BlockRows + 1)
}

func (s *scan) mayMatch(part storage.Part) bool {
	for _, l := range s.first.limits {
		if lo, hi, ok := part.Bounds(s.stored[l.column]); !ok || !l.Overlaps(lo, hi) {
			return false
		}
	}
	return true
}

// seek narrows a span by the sort key, for as long as its columns are fixed.
func (s *scan) seek(sp *span) error {
	for _, position := range s.sortKey {
		var isLimited, isPoint bool
		for _, l := range s.first.limits {
			if l.column != position {
				continue
			}
			column, err := sp.part.Column(s.stored[position])
			if err != nil {
				return err
			}
			sp.from, sp.to = l.Seek(&column.Values, sp.from, sp.to)
			isLimited, isPoint = true, isPoint || l.IsPoint()
		}
		if isLimited {
			sp.sought++
		}
		if !isPoint || sp.from == sp.to {
			break
		}
	}
	return nil
}

// NewReader implements flow.Source.
func (s *scan) NewReader() flow.Reader {
	if s.firstIsUsed {
		return newReader(s)
	}
	s.firstIsUsed = true
	return s.first
}

// between returns the spans up to ends[i], from the end before it.
func (s *scan) between(ends []int, i int) []span {
	if i == 0 {
		return s.spans[:ends[0]]
	}
	return s.spans[ends[i-1]:ends[i]]
}
