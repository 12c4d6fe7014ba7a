// Package ingest owns the forms that rows take outside the server. It reads
// COPY's text, CSV and binary formats by PostgreSQL's rules, and JSON and CSV as
// programs save them by options that state every detail; it guesses nothing. It
// writes batches in the same formats. It knows no table beyond the names and
// types given.
package ingest

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Column is a column to read or write, by its Name and Type.
type Column = plan.ResultColumn

// Source is a reader of rows in any syntax.
type Source interface {
	// Next returns the next rows, which are valid until the next call, or else nil.
	Next() (*vector.Batch, error)
	// Line returns where in the stream a row of the latest batch is.
	Line(row int) int64
	Close()
}

// Sink is a writer of rows in any syntax.
type Sink interface {
	Write(batch *vector.Batch) error
	// Close completes the output, and leaves its destination open.
	Close() error
}

// binarySignature starts the binary format.
const binarySignature = "PGCOPY\n\xff\r\n\x00"

// Format describes a stream of rows. It never changes once it is made.
type Format struct {
	Options
	table       string
	columns     []Column
	matchHeader bool

	// width counts a row's fields, and places has the field of each column.
	width  int
	places []int
	// Each of these is nil, or has a flag for each field.
	forceQuote, forceNull, forceNotNull flags
	// spellings is nil, or has each column's, which is nil if it is PostgreSQL's.
	spellings []*spelling.Spelling
	// exact and folded find a column by its key.
	exact, folded map[string]int
}

type flags []bool

func (f flags) has(column int) bool { return column < len(f) && f[column] }

// CSV returns the format in which COPY writes FORMAT csv with no other option.
func CSV(columns []Column) *Format {
	return &Format{columns: columns, Options: Options{Syntax: CSVSyntax, Delimiter: ',', Quote: '"', Escape: '"'}}
}

// Table returns the name of the table that a COPY reads or writes.
func (f *Format) Table() string { return f.table }

// Columns returns the columns of the batches.
func (f *Format) Columns() []Column { return f.columns }

// Binary reports whether the stream is something else than lines of UTF-8.
func (f *Format) Binary() bool {
	return f.Syntax == BinarySyntax || f.Syntax == ParquetSyntax || f.Compression != Uncompressed || f.Encoding != ""
}

// special returns the byte that takes a field off the plain path.
func (f *Format) special() byte {
	if f.Syntax == CSVSyntax {
		return f.Quote
	}
	return '\\'
}

func (f *Format) spellingOf(column int) *spelling.Spelling {
	if f.spellings == nil {
		return nil
	}
	return f.spellings[column]
}

// ambiguous stands in folded for a key that several columns have but for its case.
const ambiguous = -1

// ColumnOf returns the column that has a key of JSON or Parquet, exactly or else
// but for its case. It returns -1 for a key that is ignored.
func (f *Format) ColumnOf(key string) (int, error) {
	column, found := f.exact[key]
	if !found {
		column, found = f.folded[strings.ToLower(key)]
	}
	switch {
	case found && column == ambiguous:
		return 0, pgerr.New(pgerr.AmbiguousColumn, `key "%s" matches more than one column`, key)
	case found:
		return column, nil
	case f.IgnoreUnknown:
		return -1, nil
	}
	return 0, pgerr.New(pgerr.UndefinedColumn, `key "%s" matches no column`, key).
		WithHint("Add the column, or drop such values with COPY's option IGNORE_UNKNOWN.")
}

// placeColumns works out which field, or which key, each column reads.
func (f *Format) placeColumns() error {
	f.width = len(f.columns) + len(f.IgnoreFields)
	ignored := make(flags, f.width)
	for _, position := range f.IgnoreFields {
		if position < 1 || position > f.width || ignored[position-1] {
			return invalid("COPY IGNORE_FIELDS must list different fields from 1 to %d", f.width)
		}
		ignored[position-1] = true
	}
	for place, skipped := range ignored {
		if !skipped {
			f.places = append(f.places, place)
		}
	}
	f.forceNull, f.forceNotNull = f.byField(f.forceNull), f.byField(f.forceNotNull)
	if f.Syntax.isDelimited() || f.Syntax == BinarySyntax {
		return nil
	}
	return f.indexKeys()
}

// byField turns flags of columns into flags of fields.
func (f *Format) byField(ofColumns flags) flags {
	if !slices.Contains(ofColumns, true) {
		return nil
	}
	ofFields := make(flags, f.width)
	for column, place := range f.places {
		ofFields[place] = ofColumns[column]
	}
	return ofFields
}

func (f *Format) indexKeys() error {
	if f.Keys != nil && len(f.Keys) != len(f.columns) {
		return invalid("COPY KEYS must list %d keys, one for each column", len(f.columns))
	}
	f.exact, f.folded = map[string]int{}, map[string]int{}
	for i, column := range f.columns {
		key := column.Name
		if f.Keys != nil {
			key = f.Keys[i]
		}
		if _, taken := f.exact[key]; taken && f.Keys != nil {
			return invalid(`COPY KEYS lists "%s" more than once`, key)
		}
		f.exact[key], key = i, strings.ToLower(key)
		if _, taken := f.folded[key]; taken {
			i = ambiguous
		}
		f.folded[key] = i
	}
	return nil
}
