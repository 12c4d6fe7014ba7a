package ingest

import (
	"io"
	"slices"
)

// FieldKind is how a field is written.
type FieldKind uint8

// The kinds of field. CSV has only the first three, and JSON has no PlainField.
const (
	NullField FieldKind = iota
	PlainField
	QuotedField
	NumberField
	BoolField
	ArrayField
	ObjectField
)

// Field is a value that has no type yet. Its texts are free of quotes and escapes,
// and are borrowed until the function that was given the Rows returns.
type Field struct {
	// Key is empty in CSV.
	Key, Text string
	Kind      FieldKind
}

// Rows steps through one stretch of a stream's rows.
type Rows struct {
	block  *block
	fields []Field
}

// Scan splits CSV, always as Loose does, or JSON into rows of any width, a header
// among them. It calls look in parallel, once for each stretch of rows, and merge
// with the results in the stream's order. It ends at the first error, of merge or
// in the rows that look has stepped through.
func Scan[T any](src io.Reader, options Options, look func(*Rows) T, merge func(result T, linesBefore int64) error) error {
	format := &Format{Options: options}
	format.Loose, format.Header = true, false
	format.complete()
	blocks := newPipeline(src, format, func(b *block) {
		result := look(&Rows{block: b})
		b.merge = func(linesBefore int64) error { return merge(result, linesBefore) }
		if b.hasRows() {
			b.line = b.lineAt(b.size) - 1
		}
	})
	defer blocks.close()
	for {
		if more, err := blocks.advance(); !more {
			return err
		}
		if merge := blocks.current.merge; merge != nil {
			if err := merge(blocks.line); err != nil {
				return err
			}
		}
	}
}

// Line returns the line on which the current row ends, counted within the stretch.
func (r *Rows) Line() int64 { return int64(r.block.rowLines[0]) }

// Fields returns those of the current row. The next row reuses the slice.
func (r *Rows) Fields() []Field { return r.fields }

// Next moves to the next row, and reports whether there is one.
func (r *Rows) Next() bool {
	b := r.block
	for b.rowLines = b.rowLines[:0]; b.hasRows() && len(b.rowLines) == 0; {
		if b.format.Syntax.IsJSON() {
			b.fault = r.nextObject()
		} else {
			b.fault = r.nextLine()
		}
	}
	return len(b.rowLines) > 0
}

func (r *Rows) nextLine() *fault {
	b := r.block
	// A row is nearly always as wide as the one before.
	if b.fields = slices.Grow(b.fields[:0], len(r.fields))[:len(r.fields)]; b.takePlain(b.fields) {
		for i, value := range b.fields {
			r.set(i, value, value != nullField && b.data[value.end] == b.format.Quote)
		}
	} else {
		if fault := b.splitLoosely(); fault != nil || b.format.SkipEmpty && b.isEmptyRow() {
			return fault
		}
		r.fields = slices.Grow(r.fields[:0], len(b.loose))[:len(b.loose)]
		for i, value := range b.loose {
			if !value.quoted && b.text(value.field) == b.format.Null {
				value.field = nullField
			}
			r.set(i, value.field, value.quoted)
		}
	}
	b.rowLines = append(b.rowLines, b.line)
	return nil
}

func (r *Rows) set(i int, value field, quoted bool) {
	switch b, to := r.block, &r.fields[i]; {
	case value == nullField || quoted && b.format.ForceNull && b.text(value) == b.format.Null:
		to.Text, to.Kind = b.format.Null, NullField
	case quoted:
		to.Text, to.Kind = b.text(value), QuotedField
	default:
		to.Text, to.Kind = b.text(value), PlainField
	}
}

func (r *Rows) nextObject() *fault {
	b := r.block
	if fault := b.splitMembers(); fault != nil {
		return fault
	}
	r.fields = r.fields[:0]
	for _, m := range b.members {
		key, err := b.unquoteJSON(m.key, m.keyEscaped)
		value := m.value
		if err == nil {
			value, err = b.textOf(m)
		}
		if err != nil {
			return b.faultNear(int(m.key.start), err)
		}
		r.fields = append(r.fields, Field{Key: b.text(key), Text: b.text(value), Kind: m.kind})
	}
	b.rowLines = append(b.rowLines, b.line+1)
	return b.endObject()
}
