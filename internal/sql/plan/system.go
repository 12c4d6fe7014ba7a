package plan

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// SystemScan reads a relation of the server's own, whose rows are made for each
// execution. It has no input, and stands in both logical and physical plans.
type SystemScan struct {
	Table *catalog.Table
	// Columns names each of the table's columns, in order.
	Columns []ColumnID
}

func (*SystemScan) operator() {}

// Demand says what a reading of such a relation needs, for each of its columns.
type Demand struct {
	// Needed is false for a column that may have any value.
	Needed []bool
	// Equal, where not NULL, is the value that a row must have to be needed.
	Equal []types.Value
}
