// Package debezium owns Debezium's change events, as Kafka Connect's JSON converter
// writes them, with their schema or without. It finds their rows, and turns encoded
// values into PostgreSQL's input text. It refuses a value that has two readings.
package debezium

import (
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
)

// Op is what an event reports.
type Op uint8

// The operations. A row of a snapshot is a Create.
const (
	Create Op = iota + 1
	Update
	Delete
	Truncate
	Tombstone
)

// Event is the value of a record.
type Event struct {
	Op Op
	// Before and After are rows in JSON, or empty.
	Before, After string
	Coding        *Coding
	oldKey        string
}

// Table is what events are read for.
type Table struct {
	Columns []ingest.Column
	// ColumnOf finds the column of a field, or returns a negative number.
	ColumnOf func(field string) (int, error)
	// KeyName is the column of a key that is no object.
	KeyName string
	// Stated has, by the names of columns, what a schema would have said.
	Stated map[string]Encoding
	// SameTypes says that the source's columns have the precisions and scales of these.
	SameTypes bool
}

// Reader reads the records of one table.
type Reader struct{ keys, values schemas }

// NewReader returns a reader for a table.
func NewReader(t *Table) *Reader {
	return &Reader{keys: newSchemas(t, t.keyFields), values: newSchemas(t, rowFields)}
}

// Key returns the JSON in a record's key.
func (r *Reader) Key(key string) (string, *Coding, error) { return r.keys.unwrap(key) }

// Event reads a record's value, whose bytes the result shares.
func (r *Reader) Event(value string) (e Event, err error) {
	if value, e.Coding, err = r.values.unwrap(value); err != nil {
		return e, err
	}
	if value == "null" {
		return Event{Op: Tombstone}, nil
	}
	var op string
	for member := jsondoc.Items(value); member.Next(); {
		switch {
		case member.Value == "null":
		case member.Key == `"op"`:
			op = member.Value
		case member.Key == `"before"`:
			e.Before = member.Value
		case member.Key == `"after"`:
			e.After = member.Value
		case member.Key == oldKeyMember:
			e.oldKey = member.Value
		}
	}
	switch op {
	case `"c"`, `"r"`:
		e.Op = Create
	case `"u"`:
		e.Op = Update
	case `"d"`:
		e.Op = Delete
	case `"t"`:
		e.Op = Truncate
	case "":
		return e, malformed(`the value has no "op", so it is no change event of Debezium`).WithDetail("For plain rows, use format = 'json'.")
	default:
		return e, malformed("operation %.20s is not supported", op)
	}
	if e.After == "" && (e.Op == Create || e.Op == Update) {
		return e, malformed(`the event has no "after"`)
	}
	return e, nil
}

func malformed(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidTextRepresentation, format, args...)
}
