package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Reading is how a Coding takes a value.
type Reading uint8

// The readings.
const (
	// AsWritten leaves the value to the rules of the format json.
	AsWritten Reading = iota
	// Recoded takes the text that was appended.
	Recoded
	// Dropped takes NULL.
	Dropped
)

// A Coding reads values that are not written in the input syntax of their columns.
type Coding interface {
	// Append is given valid JSON other than null, and may append a column's input text for it.
	Append(dst []byte, column int, value string) ([]byte, Reading, error)
}

// Objects makes a batch of JSON objects that come one at a time. A bad one fails alone.
// Times that name no zone are in UTC.
type Objects struct {
	block block
	batch *vector.Batch
	// failures has an entry for each row.
	failures []error
}

// NewObjects returns an empty batch. With ignoreUnknown, it drops the keys that have no column.
func NewObjects(columns []Column, ignoreUnknown bool) (*Objects, error) {
	f := &Format{columns: columns, Options: Options{Syntax: JSONSyntax, IgnoreUnknown: ignoreUnknown}}
	return &Objects{block: block{format: f, zone: time.UTC}, batch: newBatch(columns)}, f.placeColumns()
}

// ColumnOf is Format.ColumnOf.
func (o *Objects) ColumnOf(key string) (int, error) { return o.block.format.ColumnOf(key) }

// Rows returns how many have been added.
func (o *Objects) Rows() int { return len(o.block.rowLines) }

// Full reports whether it is time to decode the rows, before so many more are added.
func (o *Objects) Full(room int) bool {
	b := &o.block
	return o.Rows()+room > vector.BlockRows || len(b.fields) >= mostCells || len(b.data) >= blockSize
}

// Add adds an object as a row, and returns the row's gaps until the next call. The
// coding may be nil. After an error it has added nothing.
func (o *Objects) Add(object string, coding Coding) ([]Gap, error) {
	if err := types.CheckText(object); err != nil {
		return nil, err
	}
	b, rows, start := &o.block, o.Rows(), len(o.block.data)
	b.data = append(append(b.data, object...), padding...)
	b.size, b.coding, b.gaps = start+len(object), coding, b.gaps[:0]
	b.badByte, b.pos, b.line = b.size, b.skipSpace(start), 0
	fault := b.splitObject()
	if fault == nil && b.pos < b.size {
		fault = b.unexpected(b.pos, "the end of the data")
	}
	if fault != nil {
		o.Cut(rows)
		b.data = b.data[:start]
		return nil, inColumn(fault.err, fault.column)
	}
	return b.gaps, nil
}

// IsNull reports whether a column of a row is NULL or a gap.
func (o *Objects) IsNull(row, column int) bool {
	return o.block.fields[row*o.block.format.width+column] == nullField
}

// Cut keeps only the first rows.
func (o *Objects) Cut(rows int) {
	b := &o.block
	b.rowLines, b.fields = b.rowLines[:rows], b.fields[:rows*b.format.width]
}

// Decode returns the rows, and for each of them nil or why it is of no use. Words such
// as today refer to now. The results hold until the next Add, which starts another batch.
func (o *Objects) Decode(now int64) (*vector.Batch, []error) {
	b, rows := &o.block, o.Rows()
	b.now, o.batch.Rows = now, rows
	o.failures = slices.Grow(o.failures[:0], rows)[:rows]
	clear(o.failures)
	for column, v := range o.batch.Columns {
		if row, err := b.decodeColumn(v, column, rows); err != nil {
			o.blankFailures(column, row)
			_, _ = b.decodeColumn(v, column, rows)
		}
	}
	o.Cut(0)
	b.data = b.data[:0]
	return o.batch, o.failures
}

// blankFailures notes the values of a column, from a row on, that do not decode, and makes them NULL.
func (o *Objects) blankFailures(column, row int) {
	b := &o.block
	c, width := b.format.columns[column], b.format.width
	for ; row < o.Rows(); row++ {
		vs := values{block: b, data: b.padded(), fields: b.fields[row*width+column:], stride: width, rows: 1}
		if _, err := vs.decode(o.batch.Columns[column], c.Type); err != nil {
			o.failures[row], vs.fields[0] = cmp.Or(o.failures[row], inColumn(err, c.Name)), nullField
		}
	}
}

func inColumn(err error, column string) error {
	if column == "" {
		return err
	}
	named := *pgerr.From(err)
	named.Message = `column "` + column + `": ` + named.Message
	return &named
}

// recodedInputOf is inputOf under a coding.
func (b *block) recodedInputOf(m *member, column int) (field, error) {
	if err := b.checkNested(*m); err != nil || m.kind == NullField {
		return nullField, err
	}
	start := len(b.data)
	switch data, reading, err := b.coding.Append(b.data, column, b.text(m.value)); {
	case err != nil || reading == Dropped:
		return nullField, err
	case reading == Recoded:
		b.data = data
		return b.appended(start), nil
	}
	return b.inputOf(m, column)
}
