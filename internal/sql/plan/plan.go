// Package plan owns expressions and operators as plain data. The binder makes
// a tree of logical operators, the optimizer turns it into one of physical
// operators, and the executor runs that. A finished plan never changes, so
// sessions share it.
package plan

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// Query is a plan that yields rows.
type Query struct {
	Root *Node
	// Result names the columns that the client gets. One may stand twice.
	Result  []ResultColumn
	Columns *Columns
	Slots   *Slots
	Hints   []Hint
	// Locks are taken before any row is read.
	Locks []Lock
	// HasSecrets (physical) says that there was a Barrier, so that the estimates
	// would tell of hidden rows.
	HasSecrets bool
}

// Lock is the write lock of a table that is read FOR UPDATE, or under a like Clause.
type Lock struct {
	Table  *catalog.Table
	Clause string
	NoWait bool
}

// ResultColumn is one column of a query's result.
type ResultColumn struct {
	Name   string
	ID     ColumnID
	Type   types.Type
	Origin TableColumn
}

// TableColumn is the column of a table or a view that a result shows as it is, by the
// oid and the number that clients know. It is zero for a computed column.
type TableColumn struct {
	Table  uint32
	Column int16
}

// Node is an operator with its inputs.
type Node struct {
	Op     Operator
	Inputs []*Node

	// The optimizer fills the rest, in a physical plan.

	// Output lists, once each and in any order, those of the operator's
	// columns that something above it needs. It may be empty.
	Output []ColumnID
	// Rows and Cost are estimates; Cost includes the inputs, and is roughly
	// nanoseconds of one core.
	Rows, Cost float64
	Secrecy    Secrecy
}

// NewNode returns a node with no estimates.
func NewNode(op Operator, inputs ...*Node) *Node { return &Node{Op: op, Inputs: inputs} }
