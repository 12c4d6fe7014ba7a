package ship

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/sql/plan"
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
	// columns are in the order of def.
	columns []*catalog.Column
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
	var read []catalog.ColumnID
	for _, n := range t.scans {
		op := n.Op.(*plan.Scan)
		read = append(read, scan.Reads(op, n.Output)...)
		if op.Index != nil && !slices.ContainsFunc(t.indexes, func(index []catalog.ColumnID) bool { return slices.Equal(index, op.Index) }) {
			t.indexes = append(t.indexes, op.Index)
		}
	}
	for i, c := range t.def.Columns {
		if slices.Contains(read, c.ID) {
			t.columns = append(t.columns, &t.def.Columns[i])
		}
	}
}
