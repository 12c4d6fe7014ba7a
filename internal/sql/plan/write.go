package plan

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// Write is a plan that changes a table. Its source makes every choice and
// computes every value that the table as it stood can decide.
type Write struct {
	Command Command
	Table   *catalog.Table
	// Source yields a row for each one to insert, update or delete. Unless the
	// command is a DELETE, its result begins with the new value of each of the
	// table's columns, in order and of its type.
	Source *Query
	// RowID is the position in the source's result of the stored row's
	// catalog.RowID. An INSERT has none. Only the source of a MERGE may yield one
	// twice, which is an error.
	RowID int
	// Action is, for a MERGE, the position in the source's result of an integer:
	// the Command to apply to that row. The id of a row to insert is NULL, and
	// the new values of one to delete are its old ones.
	Action int
	// Assigned lists the columns that an update, or a replacement, may change.
	Assigned []catalog.ColumnID
	// Generated, which only a write with no Source has, completes each row.
	Generated *Rewrite
	// ForeignKeys are the table's own that the write may break, and Referrers those of
	// the keys that it may take away.
	ForeignKeys []catalog.Referrer
	Referrers   []Referrer
	OnConflict  *OnConflict
	// Replace is set for a plain INSERT into an upsert table whose writer may not
	// replace every row.
	Replace *Replace
	// Checks are for inserted rows, and UpdateChecks for those that an update or a
	// replacement writes. Without a Row, UpdateChecks are the same as Checks.
	Checks, UpdateChecks Checks
	// Guards are the policies that the stored row of a MERGE must pass. They read
	// only the source's result, and are tried first, for every row of it.
	Guards []Check
	// Hidden says that the writer may not read all of the table, so that an error
	// must not quote a row.
	Hidden bool
	// Returning is nil without that clause. Its expressions read the source's
	// result, hold no subquery, and are for the rows that are really written. After
	// DO UPDATE, the row as written stands in the result for the proposed one,
	// and they may also read the existing row, which is NULL if there was none.
	Returning []Returned
}

// Rewrite computes a new row of a table from some columns. It reads no slot.
type Rewrite struct {
	Input  []ColumnID
	Values []Expr
}

// Referrer is a foreign key with what becomes of its child's rows when their key is
// deleted or updated. A reaction is nil if they stay. Reactions may form a cycle.
type Referrer struct {
	catalog.Referrer
	Deleted, Updated *Reaction
}

// Reaction deletes or updates the rows that refer to a key. Its Write has no Source.
type Reaction struct {
	Write
	// Set is nil for a delete. Its input is the row, and then any new key.
	Set *Rewrite
}

// Command is a statement that writes, or what one does with a row.
type Command uint8

// The commands.
const (
	InsertCommand Command = iota
	UpdateCommand
	DeleteCommand
	MergeCommand
)

func (c Command) String() string { return [...]string{"INSERT", "UPDATE", "DELETE", "MERGE"}[c] }

// OnConflict says what becomes of a row whose key is already there. Its
// expressions read the existing row, the excluded one and the rest of the
// source's result, and hold no subquery.
type OnConflict struct {
	// Arbiters holds the columns of each primary key or unique index on which a
	// conflict is handled. There is at least one, and DO UPDATE has no more.
	Arbiters [][]catalog.ColumnID
	// Existing and Excluded name the columns of the stored row and of the
	// proposed one, in the table's order.
	Existing, Excluded []ColumnID
	// Set gives each of the table's columns its new value; it is nil for DO
	// NOTHING. An unassigned column is a reference to its existing value.
	Set []Expr
	// Where holds the conjuncts that a row must pass to be updated.
	Where []Expr
	// Guards are the policies that the existing row must pass, before Where.
	Guards []Check
}

// Replace holds the policies that a stored row must pass to be replaced.
type Replace struct {
	// Existing names the columns of the stored row, in the table's order.
	Existing []ColumnID
	Guards   []Check
	// Denied, if set, is the error for any row that would be replaced.
	Denied *pgerr.Error
}

// Checks holds a table's CHECK constraints, in the order in which to try them.
type Checks struct {
	// Row names the table's columns, in order, for the expressions.
	Row  []ColumnID
	List []Check
}

// Check is a CHECK constraint, or a condition that policies make.
type Check struct {
	// Name is empty for the union of the permissive policies.
	Name string
	// Policy marks the latter, which are tried before any constraint.
	Policy bool
	// Violated is true for a row that breaks it. That of a constraint reads no slot;
	// that of a policy may also read the source's result.
	Violated Expr
}

// Returned is an entry of a RETURNING list.
type Returned struct {
	Name string
	Expr Expr
}
