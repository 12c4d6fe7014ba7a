// Package scan owns the reading of tables. A scan skips parts by their bounds,
// seeks within them by the sort key, skips blocks by their zones, filters what
// is left in its stored form, and only then touches the other columns.
package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// scan is the source of a table's rows, in no particular order.
type scan struct {
	site *flow.Site
	// snapshot points to that of the current execution.
	snapshot **storage.Snapshot
	op       *plan.Scan
	// columns lists those that are read: first the tested ones, then the rest.
	columns []plan.ColumnID
	// stored has their ids in the table, and zero for those that are derived.
	stored []catalog.ColumnID
	tested int
	output []plan.ColumnID
	// key is the sort key or the index. sortKey holds the position of each of its
	// leading columns that is tested.
	key     []catalog.ColumnID
	sortKey []int
	cuts    [][]cut
	pushed  Pushed

	// first is a reader whose conditions also serve to find the spans. The first
	// lane gets it, so that a small query works them out once.
	first       *reader
	firstIsUsed bool
	spans       []span
	// sequences holds where the spans of each stretch of ordered rows end,
	// morsels where those of each morsel do.
	sequences, morsels []int
}

// A span is some rows of a part, a morsel of them at most.
type span struct {
	part     storage.Part
	from, to int
	// order, unless nil, lists the part's rows, and from and to are places in it.
	order *vector.Vector
	// sought is how many sort key columns are known to be within their intervals.
	sought int
	// fixed is how many of them have one value, so that the next ascends.
	fixed int
}

// New returns the stream of a scan, which has at least the given columns.
func New(site *flow.Site, snapshot **storage.Snapshot, op *plan.Scan, output []plan.ColumnID, pushed Pushed) *flow.Stream {
	s := newScan(site, snapshot, op, output, pushed, nil)
	if op.Direction == plan.Unordered {
		return flow.NewStream(site, s, s.output)
	}
	return flow.NewStream(site, newOrdered(s), s.output)
}

// newScan returns a scan that can also seek by the columns sought.
func newScan(site *flow.Site, snapshot **storage.Snapshot, op *plan.Scan, output []plan.ColumnID, pushed Pushed, sought []plan.ColumnID) *scan {
	s := describe(op, output, pushed, sought)
	s.site, s.snapshot = site, snapshot
	s.first = newReader(s)
	return s
}

// describe returns a scan that knows its columns, and cannot run yet.
func describe(op *plan.Scan, output []plan.ColumnID, pushed Pushed, sought []plan.ColumnID) *scan {
	s := &scan{op: op, output: slices.Clone(output), key: op.Table.SortKey, pushed: pushed}
	if op.Index != nil {
		s.key = op.Index
	}
	for _, key := range s.order() {
		if !slices.Contains(s.output, key.Column) {
			s.output = append(s.output, key.Column)
		}
	}
	s.chooseColumns(sought)
	s.cuts = s.rowCuts()
	return s
}

// planColumn returns the plan's name for a column of the table.
func (s *scan) planColumn(id catalog.ColumnID) plan.ColumnID {
	return s.op.Columns[slices.IndexFunc(s.op.Table.Columns, func(c catalog.Column) bool { return c.ID == id })]
}

// order returns the order that the scan must deliver.
func (s *scan) order() []plan.SortKey {
	var keys []plan.SortKey
	if backward := s.op.Direction == plan.Backward; s.op.Direction != plan.Unordered {
		for _, id := range s.key[:s.op.OrderedBy] {
			keys = append(keys, plan.SortKey{Column: s.planColumn(id), Descending: backward, NullsFirst: backward})
		}
	}
	return keys
}

func (s *scan) chooseColumns(sought []plan.ColumnID) {
	tested := plan.ColumnsOf(s.op.Filter...).With(sought...)
	for _, f := range s.pushed.Keys {
		tested = tested.With(f.Column)
	}
	if s.pushed.Bar != nil {
		tested = tested.With(s.pushed.BarColumn)
	}
	s.columns, s.tested = slices.Concat(tested.List(), plan.SetOf(s.output...).Minus(tested).List()), tested.Len()
	s.stored = make([]catalog.ColumnID, len(s.columns))
	for i, id := range s.columns {
		if derivation(s.op, id) == nil {
			s.stored[i] = storedAs(s.op, id)
		}
	}
	for _, id := range s.key {
		position := slices.Index(s.stored[:s.tested], id)
		if position < 0 {
			break
		}
		s.sortKey = append(s.sortKey, position)
	}
}

// Open implements flow.Source.
func (s *scan) Open() (flow.Work, error) {
	table, err := s.begin()
	if table == nil {
		return flow.Work{}, err
	}
	if err := s.addTable(table); err != nil {
		return flow.Work{}, err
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
