// Package catalog owns the immutable description of one database. A change
// makes a new Database, so a reader may keep one for as long as it likes.
package catalog

import (
	"cmp"
	"iter"
	"maps"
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

	// lastID is the highest id that a schema or a table has had.
	lastID uint32
}

// Schema is a name space of tables and views.
type Schema struct {
	ID     SchemaID
	Name   string
	Tables map[string]*Table
	// Temporary marks the schema of one session's temporary tables.
	Temporary bool
	Access
}

// Table describes one table, or one view.
type Table struct {
	ID      TableID
	Schema  SchemaID
	Name    string
	Columns []Column
	// Key is the primary key; it is empty if the table declares none.
	Key []ColumnID
	// KeyName is the name of the primary key's constraint.
	KeyName string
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
	// MaxQPS, if not zero, is the table's query quota.
	MaxQPS float64
	// RowSecurity makes the policies hold, and ForceRowSecurity for the owner too.
	RowSecurity, ForceRowSecurity bool
	// Policies is in the order of their names.
	Policies []Policy
	// View is nil for a table.
	View *View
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

// Index is one more order of a table's rows, ascending with NULLs last. Its name
// is in the name space of its schema's tables.
type Index struct {
	Name    string
	Columns []ColumnID
	// Unique forbids equal rows that have no NULL in Columns.
	Unique bool
	// Constraint says that the index is that of a UNIQUE constraint.
	Constraint bool
}

// Check is a CHECK constraint.
type Check struct {
	Name string
	// SQL is the text of the condition, and Columns are those that it reads.
	SQL     string
	Columns []ColumnID
}

// Identity describes an identity column, whose values are Start, and then each
// Increment more. The zero Identity is that of any other column.
type Identity struct {
	Start, Increment int64
	// Always refuses a value that a statement gives without overriding.
	Always bool
}

// Column describes one column of a table.
type Column struct {
	ID      ColumnID
	Name    string
	Type    types.Type
	NotNull bool
	// Default is the SQL text of the default expression, if there is one.
	Default string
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

// Table returns the table or view with an id, or nil. It visits every table.
func (d *Database) Table(id TableID) *Table {
	for _, schema := range d.Schemas {
		for _, table := range schema.Tables {
			if table.ID == id {
				return table
			}
		}
	}
	return nil
}

// Tables returns the Relations that are not views.
func (d *Database) Tables() []*Table {
	return slices.DeleteFunc(d.Relations(), func(t *Table) bool { return t.View != nil })
}

// Relations returns the tables and views of all schemas, in the order of their ids.
func (d *Database) Relations() []*Table {
	var tables []*Table
	for _, schema := range d.Schemas {
		tables = slices.AppendSeq(tables, maps.Values(schema.Tables))
	}
	slices.SortFunc(tables, func(a, b *Table) int { return cmp.Compare(a.ID, b.ID) })
	return tables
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

// IsIdentity reports whether the column generates its values.
func (c *Column) IsIdentity() bool { return c.Identity.Increment != 0 }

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
	return c
}

// Index returns the table that has an index, or a primary key, of some name, and
// the index's position there: -1 for the primary key. The table is nil if none has.
func (s *Schema) Index(name string) (*Table, int) {
	for _, t := range s.Tables {
		i := slices.IndexFunc(t.Indexes, func(x Index) bool { return x.Name == name })
		if i >= 0 || len(t.Key) > 0 && t.KeyName == name {
			return t, i
		}
	}
	return nil, 0
}

// Has reports whether a table, an index or a primary key has a name.
func (s *Schema) Has(name string) bool {
	t, _ := s.Index(name)
	return t != nil || s.Tables[name] != nil
}

// Schema returns the schema with an id, or nil.
func (d *Database) Schema(id SchemaID) *Schema {
	for _, schema := range d.Schemas {
		if schema.ID == id {
			return schema
		}
	}
	return nil
}

// ChangedTables yields each table of d that next has changed or lacks, with what
// next has in its place, and then nil with each table that only next has. It leaves
// out views.
func (d *Database) ChangedTables(next *Database) iter.Seq2[*Table, *Table] {
	return func(yield func(before, after *Table) bool) {
		old, now := d.tablesByID(), next.tablesByID()
		for _, t := range d.Tables() {
			if now[t.ID] != t && !yield(t, now[t.ID]) {
				return
			}
		}
		for _, t := range next.Tables() {
			if old[t.ID] == nil && !yield(nil, t) {
				return
			}
		}
	}
}
