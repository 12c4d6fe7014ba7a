package plan

import "github.com/terrace/terrace/internal/types"

// ColumnID identifies a column within a statement. Exactly one operator
// defines each, and zero is no column.
type ColumnID int32

// ColumnInfo describes a column of a plan.
type ColumnInfo struct {
	// Table and Name are for EXPLAIN and messages; either may be empty.
	Table, Name string
	Type        types.Type
}

// Columns hands out a statement's column ids. The zero value is ready.
type Columns struct{ infos []ColumnInfo }

// Add defines a new column.
func (c *Columns) Add(info ColumnInfo) ColumnID {
	c.infos = append(c.infos, info)
	return ColumnID(len(c.infos))
}

// Info describes a column.
func (c *Columns) Info(id ColumnID) ColumnInfo { return c.infos[id-1] }

// Type returns a column's type.
func (c *Columns) Type(id ColumnID) types.Type { return c.infos[id-1].Type }

// Len returns how many columns there are.
func (c *Columns) Len() int { return len(c.infos) }

// Ref returns an expression that reads a column.
func (c *Columns) Ref(id ColumnID) *Column { return &Column{ID: id, Of: c.Type(id)} }
