// Package catalog owns the immutable description of one database. A change
// makes a new Database, so a reader may keep one for as long as it likes. The two
// share what has not changed, so a change costs about the same among many relations as among few.
package catalog

import (
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/types"
)

// Ids are never reused, and outlive renames.
type (
	// SchemaID identifies a schema within its database.
	SchemaID uint32
	// TableID identifies a table within its database.
	TableID uint32
	// ColumnID identifies a column within its table.
	ColumnID uint32
)

// Database describes the schemas and tables of one database.
type Database struct {
	// Version differs between any two descriptions that a process has held.
	Version uint64
	Schemas map[string]*Schema
	// Defaults holds the default privileges.
	Defaults []Defaults
	// Subscriptions is in the order of their ids.
	Subscriptions []*Subscription

	// lastID is the highest id that a schema, a relation, a type or a subscription has had.
	lastID uint32
	lookup
}

// Schema is a name space of relations, and one of types.
type Schema struct {
	ID      SchemaID
	Name    string
	Comment string
	// Temporary marks the schema of one session's temporary tables.
	Temporary bool
	Access

	// Indexed gives the table for the name of each index and primary key.
	tables, indexed *tree[string, *Table]
	enums           *tree[string, *Enum]
}

// Table describes one relation: a table, a view or a sequence.
type Table struct {
	ID      TableID
	Schema  SchemaID
	Name    string
	Columns []Column
	// Key is the primary key; it is empty if the table declares none.
	Key []ColumnID
	// KeyName is the name of the primary key's constraint.
	KeyName string
	// KeyComment is on that constraint, and KeyIndexComment on its index.
	Comment, KeyComment, KeyIndexComment string
	// SortKey is the order in which rows are kept, ascending with NULLs last.
	// If it is empty, they are kept in order of arrival.
	SortKey []ColumnID
	// Upsert makes a plain write replace the row that has the same key.
	Upsert bool
	// VersionColumn, if not zero, makes a replacing write lose to a row with a
	// higher value there, or to one deleted within TombstoneRetention.
	VersionColumn      ColumnID
	TombstoneRetention time.Duration
	// Retention, if not zero, is the age at which rows are deleted, by their date
	// or timestamp in RetentionColumn.
	Retention       time.Duration
	RetentionColumn ColumnID
	Indexes         []Index
	Checks          []Check
	ForeignKeys     []ForeignKey
	// Unlogged is only shown: every table is logged.
	Unlogged bool
	// MaxQPS, if not zero, is the table's query quota.
	MaxQPS float64
	// RowSecurity makes the policies hold, and ForceRowSecurity for the owner too.
	RowSecurity, ForceRowSecurity bool
	// Policies is in the order of their names.
	Policies []Policy
	// View and Sequence are nil for a table.
	View     *View
	Sequence *Sequence
	Access

	// lastColumn is the highest id that a column has had.
	lastColumn ColumnID
}

// RowID is a bigint column that a scan can read from any table, though Columns
// does not list it. It tells which row to delete, and holds only for a statement
// that has locked the table before taking its snapshot.
const RowID ColumnID = math.MaxUint32

// DefaultTombstoneRetention is the TombstoneRetention of a table that sets none.
const DefaultTombstoneRetention = 7 * 24 * time.Hour

// Column describes one column of a table.
type Column struct {
	ID      ColumnID
	Name    string
	Type    types.Type
	NotNull bool
	// Default is the SQL of the default expression, and Generated that of a generated
	// column, which Reads other columns. Both, and Needs, are as in a Check.
	Default, Generated string
	Reads              []ColumnID
	Needs              []Object
	Comment            string
	// Missing is the value in the rows that are older than the column.
	Missing  types.Value
	Identity Identity
	// ACL adds to the privileges on the whole table.
	ACL ACL
}

// ColumnStats estimates a column's values. It may steer a plan, but never
// decide an answer.
type ColumnStats struct {
	Distinct     float64
	NullFraction float64
	// Min and Max are NULL where they are not known.
	Min, Max types.Value
}

// Position returns the index in Columns of the column with an id, or -1.
func (t *Table) Position(id ColumnID) int {
	for i := range t.Columns {
		if t.Columns[i].ID == id {
			return i
		}
	}
	return -1
}

// NextColumnID returns the id for a column that is added to t.
func (t *Table) NextColumnID() ColumnID {
	last := t.lastColumn
	for i := range t.Columns {
		last = max(last, t.Columns[i].ID)
	}
	return last + 1
}

// Clone returns a copy whose lists can be changed, for AlterTable.
func (t *Table) Clone() Table {
	c := *t
	c.Columns, c.Key, c.SortKey = slices.Clone(t.Columns), slices.Clone(t.Key), slices.Clone(t.SortKey)
	c.Indexes, c.Checks, c.Policies = slices.Clone(t.Indexes), slices.Clone(t.Checks), slices.Clone(t.Policies)
	c.ForeignKeys = slices.Clone(t.ForeignKeys)
	return c
}
