package plan

import "github.com/terrace/terrace/internal/catalog"

// SystemScan reads a relation of the server's own, whose rows are made for each
// execution. It has no input, and stands in both logical and physical plans.
type SystemScan struct {
	Table *catalog.Table
	// Columns names each of the table's columns, in order.
	Columns []ColumnID
}

func (*SystemScan) operator() {}
