package plan

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// Operator is what a node does, without its inputs. The operators in this file
// stand in both logical and physical plans; fields marked "physical" are left
// empty by the binder. A list of conditions is a conjunction, evaluated like And.
type Operator interface{ operator() }

// Scan reads a table. It has no input.
type Scan struct {
	Table *catalog.Table
	Alias string
	// Columns names each of the table's columns, in order.
	Columns []ColumnID
	// Derived are more columns, each taken from a stored document, which parts keep
	// for the next query. See DocumentOf.
	Derived []Assignment
	// Filter (physical) is the pushable predicate, as Pushable chose it.
	Filter []Expr
	// Divided (physical) makes each worker of a spread Exchange read only its share
	// of the parts. Any split will do that gives each part to exactly one of them.
	Divided bool
	// Index (physical) holds the columns of the primary key or of an index, by
	// which the scan seeks and orders in place of the sort key; IndexName names it.
	Index     []catalog.ColumnID
	IndexName string
	// Direction (physical) asks for rows in the order of the sort key or index.
	Direction Direction
	// OrderedBy (physical) is how many of its leading columns that order must cover.
	OrderedBy int
}

// Direction is the order in which a scan gives its rows.
type Direction uint8

// The directions. Backward is descending with NULLs first.
const (
	Unordered Direction = iota
	Forward
	Backward
)

// Values yields rows of expressions that read no column of an input, in order.
// With no FROM, a query reads one row of no columns. It has no input.
type Values struct {
	Columns []ColumnID
	Rows    [][]Expr
}

// Filter keeps the rows for which all conditions are true, in order.
type Filter struct{ Conditions []Expr }

// Project adds columns to those of its input, in order. Its expressions read
// only the input.
type Project struct{ Computed []Assignment }

// Assignment defines a column.
type Assignment struct {
	ID   ColumnID
	Expr Expr
}

// Aggregate yields a row for each group, or exactly one if it has no keys. Its
// columns are the keys and the carried columns, under their ids in the input,
// and the aggregates. DISTINCT is an Aggregate with only keys.
type Aggregate struct {
	Keys []ColumnID
	// Carried are columns that the keys determine. They need no comparing.
	Carried    []ColumnID
	Aggregates []Aggregation
	// Streaming (physical) promises that the input is sorted on all keys, and
	// asks for the groups in that order.
	Streaming bool
}

// Columns returns the columns that the operator yields, in order.
func (op *Aggregate) Columns() []ColumnID {
	columns := slices.Concat(op.Keys, op.Carried)
	for _, a := range op.Aggregates {
		columns = append(columns, a.ID)
	}
	return columns
}

// Sort orders its input. In a logical plan it states what order is required;
// in a physical one it is the enforcer.
type Sort struct{ Keys []SortKey }

// SortKey is one column of an order.
type SortKey struct {
	Column     ColumnID
	Descending bool
	NullsFirst bool
}

// Limit skips Offset rows and keeps Count, in order. Both are constant bigint
// expressions, or nil. With PartitionBy it does so for each distinct value of
// those columns, which serves DISTINCT ON and a correlated LIMIT.
type Limit struct {
	Count, Offset Expr
	PartitionBy   []ColumnID
}

// UnionAll yields the rows of all its inputs. Sources lists, for each input,
// the column that feeds each of Columns, with the same class.
type UnionAll struct {
	Columns []ColumnID
	Sources [][]ColumnID
	// Merge (physical), in terms of the node's output, is an order that all
	// inputs have, and that the result keeps.
	Merge []SortKey
}

// With computes its second input once, for each Shared with the same ID within
// its first input, whose rows and order it yields.
type With struct {
	ID   int
	Name string
	// Columns are those of the second input that Shared operators may read.
	Columns []ColumnID
	// AnyOrder (physical) says that no reader relies on the order of the rows.
	AnyOrder bool
}

// Shared reads the rows of a With, in the order in which they were computed.
// It has no input.
type Shared struct {
	ID   int
	Name string
	// Columns are fresh names for the With's Columns, one for one.
	Columns []ColumnID
}

// Let runs its second input, an uncorrelated subquery, and puts Column of its
// one row into a slot: NULL if it has none, and an error if it has more. Then
// it yields its first input, in order. The optimizer makes it.
type Let struct {
	Slot   int
	Column ColumnID
}

func (*Scan) operator()      {}
func (*Values) operator()    {}
func (*Filter) operator()    {}
func (*Project) operator()   {}
func (*Aggregate) operator() {}
func (*Sort) operator()      {}
func (*Limit) operator()     {}
func (*UnionAll) operator()  {}
func (*With) operator()      {}
func (*Shared) operator()    {}
func (*Let) operator()       {}
