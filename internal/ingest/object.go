package ingest

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
)

// In JSON a block's line counts the line ends before pos, since a block may end
// within a line. Between objects, pos is at the next one or at the block's end.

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

// startObjects moves to the first object. A later block starts where one has ended.
func (b *block) startObjects() *fault {
	if b.format.Syntax == JSONSyntax && !b.first {
		return b.endObject()
	}
	if b.pos = b.skipGap(0, true); !b.inArray {
		return nil
	}
	if b.pos = b.skipGap(b.pos+1, true); b.pos == b.size || b.data[b.pos] == ']' {
		return b.endObject()
	}
	return nil
}

// endObject moves from the end of an object to the next.
func (b *block) endObject() *fault {
	if end := b.skipSpace(b.pos); b.format.Syntax == JSONSyntax {
		b.pos = end
	} else if isNewline(b.data[end]) {
		b.pos = b.skipGap(end, true)
	} else {
		return b.unexpected(end, "the end of the line")
	}
	switch c := b.data[b.pos]; {
	case !b.inArray, b.pos == b.size && !b.last:
	case c == ',':
		if b.pos = b.skipSpace(b.pos + 1); b.pos == b.size {
			return b.unexpected(b.pos, "an object")
		}
	case c != ']':
		return b.unexpected(b.pos, `"," or "]"`)
	default:
		if b.pos = b.skipSpace(b.pos + 1); b.pos < b.size {
			return b.unexpected(b.pos, "the end of the data")
		}
	}
	return nil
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
		column, err := b.columnOf(m, i)
		switch {
		case err != nil:
		case column < 0:
			err = b.checkNested(*m)
		case s.filledIn[column] == s.rows:
			err = badData(`column "%s" has more than one key in an object`, f.columns[column].Name)
		default:
			if row[column], err = b.inputOf(m, column); err != nil {
				return b.faultAt(m.value, b.line+1, f.columns[column], err)
			}
			s.filledIn[column] = s.rows
		}
		if err != nil {
			return b.faultNear(int(m.key.start), err)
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
	if s.latest[i].written == written {
		return s.latest[i].column, nil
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
	switch kind := b.format.columns[column].Type.Kind; {
	case m.kind == NullField:
		return nullField, nil
	case kind == types.JSON || kind == types.JSONB, m.kind == NumberField:
		return m.value, nil
	case m.kind == QuotedField:
		value, err = b.unquoteJSON(m.value, m.valueEscaped)
		if s := b.format.spellingOf(column); s != nil && err == nil {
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

// unexpected returns the fault of malformed JSON at an offset.
func (b *block) unexpected(offset int, expected string) *fault {
	err := badData("invalid JSON: expected %s", expected)
	switch {
	case offset >= b.size && b.last:
		err = err.WithDetail("The data ends too early.")
	case b.format.Syntax == NDJSONSyntax && (isNewline(b.data[offset]) || b.data[offset] == '['):
		err = err.WithHint("For an array, or objects of several lines, use the format json.")
	}
	return b.faultNear(offset, err)
}

// faultNear returns a fault that quotes its line from a little before an offset.
func (b *block) faultNear(offset int, err error) *fault {
	if b.badByte <= offset && b.badByte < b.size {
		return b.encodingFault()
	}
	const lead = 30
	start := max(offset-lead, 0)
	text := b.text(field{uint32(start), uint32(b.badByte)})
	if i := strings.LastIndexAny(text[:offset-start], "\r\n"); i >= 0 {
		text = text[i+1:]
	}
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		text = text[:i]
	}
	return (&fault{err: err, line: b.lineAt(offset)}).quote(strings.ToValidUTF8(text, ""))
}

// wholeObjects is wholeRows for JSON in any layout. Outside strings, only braces
// tell where an outermost object ends.
func (c *cutter) wholeObjects(data []byte) (size int) {
	depth, quoted, escaped := 0, false, -1
	for i := range c.finder.all(data, [4]byte{'"', '\\', '{', '}'}) {
		switch c := data[i]; {
		case i == escaped:
		case c == '"':
			quoted = !quoted
		case c == '\\':
			escaped = i + 1
		case quoted:
		case c == '{':
			depth++
		default:
			if depth--; depth <= 0 {
				size = i + 1
			}
		}
	}
	return size
}
