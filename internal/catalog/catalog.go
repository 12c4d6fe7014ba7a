// Package catalog owns the immutable description of one database. A change
// makes a new Database, so a reader may keep one for as long as it likes.
package catalog

import (
	"cmp"
	"maps"
	"slices"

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

	// lastID is the highest id that a schema or a table has had.
	lastID uint32
}

// Schema is a name space of tables.
type Schema struct {
	ID     SchemaID
	Name   string
	Tables map[string]*Table
}

// Table describes one table.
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
}

// Column describes one column of a table.
type Column struct {
	ID      ColumnID
	Name    string
	Type    types.Type
	NotNull bool
	// Default is the SQL text of the default expression, if there is one.
	Default string
}

// ColumnStats estimates a column's values. It may steer a plan, but never
// decide an answer.
type ColumnStats struct {
	Distinct     float64
	NullFraction float64
	// Min and Max are NULL where they are not known.
	Min, Max types.Value
}

// Table returns the table with an id, or nil. It visits every table.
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

// Tables returns the tables of all schemas, in the order of their ids.
func (d *Database) Tables() []*Table {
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

// TablesNotIn returns the tables of d whose ids other lacks, in that order.
func (d *Database) TablesNotIn(other *Database) []*Table {
	there := other.tablesByID()
	return slices.DeleteFunc(d.Tables(), func(t *Table) bool { return there[t.ID] != nil })
}
