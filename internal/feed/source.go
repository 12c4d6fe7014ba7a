// Package feed owns the one way from a source of changes into a database. It gathers
// changes, collapses them by key, and commits many of the source's transactions in one
// of storage, together with the position that they lead to. It knows no protocol and
// never tries again. It may assume that a source which starts from a stored position
// yields just the changes after it.
package feed

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/vector"
)

// Source reads changes from somewhere.
type Source interface {
	// Run gives a feed the changes after its position, until ctx ends or it fails.
	Run(ctx context.Context, f *Feed) error
}

// Decoder turns records into changes.
type Decoder interface {
	// Decode adds or rejects each record, and marks nothing.
	Decode(f *Feed, records []Record) error
}

// Op is what a change does.
type Op uint8

// The operations.
const (
	// Put adds a row, in place of any with the same primary key.
	Put Op = iota
	// Delete removes the row with the same primary key, or in a table without one, one
	// equal row. There need be none.
	Delete
	// Move is a Put that takes the place of the row which the change before it deletes.
	Move
	// truncate removes all rows.
	truncate
)

// Kind says what stands for a column of a change.
type Kind uint8

// The kinds.
const (
	// Given is a value, and Null is NULL.
	Given Kind = iota
	Null
	// Unchanged keeps the value of the row that is replaced. There must be one.
	Unchanged
	// Default is the column's default.
	Default
)

// Field is one column of a change. Its Text, if it is Given, is the value as PostgreSQL
// writes it, and is borrowed only for the call.
type Field struct {
	Kind Kind
	Text []byte
}

// Changes are some changes to one table that have their types already.
type Changes struct {
	// Batch has the table's open columns, with NULL in each gap.
	Batch *vector.Batch
	// Ops has an entry for each row, or is nil if all are Put.
	Ops []Op
	// Gaps is in the order of the rows.
	Gaps []Gap
	// Records has the origin of each row, or is nil if no row may be rejected. Adjacent
	// rows with the same place are rejected together, as the record of the last.
	Records []Record
}

// Gap is a place in a batch that is Unchanged or Default.
type Gap struct {
	Row, Column int32
	Kind        Kind
}

// Record is a message of a source, as it is kept if it is rejected. Its bytes are not
// copied, and must never change. A nil Key or Value differs from an empty one.
type Record struct {
	Topic      string
	Partition  int32
	Offset     int64
	Time       time.Time
	Key, Value []byte
}
