package ship

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// Scans is what a fragment reads. The broker and the worker each work it out. It
// never changes.
type Scans struct {
	// tables are in the order of their ids.
	tables []*table
}

// A table has what all its scans need together.
type table struct {
	def   *catalog.Table
	scans []*plan.Node
	// columns are in the order of def. A chunk goes with all its derived columns, and so
	// with only the chunkColumns, which are read for their own sake.
	columns, chunkColumns []*catalog.Column
	// derived has the classes of the scans' derived columns, in turn.
	derived []types.Class
	indexes [][]catalog.ColumnID
}

// ScansOf returns those of a fragment.
func ScansOf(fragment *plan.Node) *Scans {
	var s Scans
	for n := range fragment.All() {
		op, ok := n.Op.(*plan.Scan)
		if !ok {
			continue
		}
		i, found := slices.BinarySearchFunc(s.tables, op.Table.ID, func(t *table, id catalog.TableID) int { return cmp.Compare(t.def.ID, id) })
		if !found {
			s.tables = slices.Insert(s.tables, i, &table{def: op.Table})
		}
		s.tables[i].scans = append(s.tables[i].scans, n)
	}
	for _, t := range s.tables {
		t.chooseColumns()
	}
	return &s
}

func (t *table) chooseColumns() {
	var read, sources []catalog.ColumnID
	for _, n := range t.scans {
		op := n.Op.(*plan.Scan)
		stored, documents := scan.Reads(op, n.Output)
		read, sources = append(read, stored...), append(sources, documents...)
		for _, a := range op.Derived {
			t.derived = append(t.derived, a.Expr.Type().Class())
		}
		if op.Index != nil && !slices.ContainsFunc(t.indexes, func(index []catalog.ColumnID) bool { return slices.Equal(index, op.Index) }) {
			t.indexes = append(t.indexes, op.Index)
		}
	}
	for i, c := range t.def.Columns {
		if slices.Contains(read, c.ID) {
			t.chunkColumns = append(t.chunkColumns, &t.def.Columns[i])
		}
		if slices.Contains(read, c.ID) || slices.Contains(sources, c.ID) {
			t.columns = append(t.columns, &t.def.Columns[i])
		}
	}
}
