package ingest

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
)

// mostKeys bounds the spellings of keys that a block remembers.
const mostKeys = 4096

// objectState is what a block has learnt of keys, from its earlier rows too.
type objectState struct {
	// known finds a key by its written form, and latest has those of the row
	// before, which are nearly always the same.
	known  map[string]knownKey
	latest []knownKey
	// filledIn has, for each column, the number of the last row that gave its key.
	filledIn []int64
	rows     int64
}

type knownKey struct {
	written string
	column  int
}

// splitObject adds the next object as a row.
func (b *block) splitObject() *fault {
	if fault := b.splitMembers(); fault != nil {
		return fault
	}
	f, s, first := b.format, &b.objects, len(b.fields)
	if s.rows++; s.filledIn == nil {
		s.known, s.filledIn = map[string]knownKey{}, make([]int64, f.width)
	}
	b.fields = slices.Grow(b.fields, f.width)[:first+f.width]
	row := b.fields[first:]
	for i := range row {
		row[i] = nullField
	}
	for i := range b.members {
		m := &b.members[i]
		column, err := m.column, error(nil)
		if !m.placed {
			column, err = b.columnOf(m, i)
		}
		switch {
		case err != nil:
		case column < 0:
			err = b.checkNested(*m)
		case s.filledIn[column] == s.rows:
			err = badData(`column "%s" has more than one key in an object`, f.columns[column].Name)
		default:
			if b.coding == nil {
				row[column], err = b.inputOf(m, column)
			} else {
				row[column], err = b.recodedInputOf(m, column)
			}
			if err != nil {
				return b.faultAt(m.value, b.line+1, f.columns[column], err)
			}
			s.filledIn[column] = s.rows
		}
		if err != nil {
			return b.faultNear(int(m.key.start), err)
		}
	}
	for column, filledIn := range s.filledIn {
		if filledIn != s.rows {
			b.gaps = append(b.gaps, Gap{Row: int32(len(b.rowLines)), Column: int32(column)})
		}
	}
	b.rowLines = append(b.rowLines, b.line+1)
	return b.endObject()
}

// columnOf returns the column of an object's ith member, or -1.
func (b *block) columnOf(m *member, i int) (int, error) {
	s, written := &b.objects, b.text(m.key)
	if i == len(s.latest) {
		s.latest = append(s.latest, knownKey{})
	}
	known, found := s.known[written]
	if !found {
		key, err := b.unquoteJSON(m.key, m.keyEscaped)
		if err == nil {
			known.column, err = b.format.ColumnOf(b.text(key))
		}
		// Only an ignored key can be of any length, or one of very many.
		if err != nil || len(s.known) == mostKeys || len(written) > 1<<10 {
			return known.column, err
		}
		known.written = strings.Clone(written)
		s.known[known.written] = known
	}
	s.latest[i] = known
	return known.column, nil
}

// inputOf returns a member's value in the input syntax of its column's type.
func (b *block) inputOf(m *member, column int) (value field, err error) {
	switch kind, s := b.format.columns[column].Type.Kind, b.format.spellingOf(column); {
	case m.kind == NullField:
		return nullField, nil
	case m.kind == NumberField && s != nil && s.Kind == spelling.Whole:
		return b.respell(m.value, &spelling.Spelling{Kind: spelling.Whole, Mark: spelling.Point})
	case kind == types.JSON || kind == types.JSONB, m.kind == NumberField:
		return m.value, nil
	case m.kind == QuotedField:
		value, err = b.unquoteJSON(m.value, m.valueEscaped)
		if s != nil && err == nil {
			return b.respell(value, s)
		}
		return value, err
	case m.kind == ArrayField && kind.IsArray():
		start := len(b.data)
		if err = b.checkNested(*m); err == nil {
			b.data, err = function.AppendArrayLiteral(b.data, b.text(m.value), kind.Elem())
		}
		return b.appended(start), err
	}
	return b.textOf(*m)
}

// textOf returns the text of a string, or any other value as it is written.
func (b *block) textOf(m member) (field, error) {
	if m.kind == QuotedField {
		return b.unquoteJSON(m.value, m.valueEscaped)
	}
	return m.value, b.checkNested(m)
}

func (b *block) checkNested(m member) error {
	if m.kind != ArrayField && m.kind != ObjectField {
		return nil
	}
	return jsondoc.Check(b.text(m.value))
}

func (b *block) unquoteJSON(quoted field, escaped bool) (_ field, err error) {
	if !escaped {
		return field{quoted.start + 1, quoted.end - 1}, nil
	}
	start := len(b.data)
	b.data, err = jsondoc.AppendUnquoted(b.data, b.text(quoted))
	return b.appended(start), err
}
