package ingest

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// member is a key of JSON and its value, as they are written. A nested value is
// only known to be balanced.
type member struct {
	key, value               field
	kind                     FieldKind
	keyEscaped, valueEscaped bool
	// placed says that the row before had the same key here, and so column is known.
	placed bool
	column int
}

// splitMembers puts the members of the object at pos in members, and moves past it.
func (b *block) splitMembers() *fault {
	data, i := b.data, b.pos
	if data[i] != '{' {
		return b.unexpected(i, "an object")
	}
	b.members = b.members[:0]
	for i = b.skipSpace(i + 1); data[i] != '}'; i = b.skipSpace(i) {
		if len(b.members) > 0 {
			if data[i] != ',' {
				return b.unexpected(i, `"," or "}"`)
			}
			i = b.skipSpace(i + 1)
		}
		if len(b.members) == maxFields {
			return b.faultNear(i, errWideRow)
		}
		b.members = append(b.members, member{})
		var expected string
		if i, expected = b.readMember(&b.members[len(b.members)-1], i); expected != "" {
			return b.unexpected(i, expected)
		}
	}
	if b.pos = i + 1; b.badByte < b.pos {
		return b.encodingFault()
	}
	return nil
}

// readMember reads the member at an offset, and returns the offset after it. If it
// is malformed, that is the offset of the flaw, with what was expected there.
func (b *block) readMember(m *member, start int) (end int, expected string) {
	data := b.data
	if i, latest := len(b.members)-1, b.objects.latest; i < len(latest) {
		end = start + len(latest[i].written)
		m.column, m.placed = latest[i].column, start < end && end <= b.size && string(data[start:end]) == latest[i].written
	}
	if !m.placed {
		if data[start] != '"' {
			return start, "a key in double quotes"
		}
		if end, m.keyEscaped, expected = skipString(data, start); expected != "" {
			return end, expected
		}
	}
	m.key = field{uint32(start), uint32(end)}
	if end = b.skipSpace(end); data[end] != ':' {
		return end, `":"`
	}
	switch start = b.skipSpace(end + 1); data[start] {
	case '"':
		m.kind = QuotedField
		end, m.valueEscaped, expected = skipString(data, start)
	case '[':
		m.kind = ArrayField
		end, expected = b.skipNested(start)
	case '{':
		m.kind = ObjectField
		end, expected = b.skipNested(start)
	default:
		if end, m.kind = skipScalar(data, start); end == start {
			expected = "a value"
		}
	}
	m.value = field{uint32(start), uint32(end)}
	return end, expected
}

// skipSpace returns the offset of the next token of an object.
func (b *block) skipSpace(i int) int {
	if b.data[i] > ' ' {
		return i
	}
	return b.skipSpaces(i)
}

// skipSpaces is kept out of skipSpace, so that that is inlined.
//
//go:noinline
func (b *block) skipSpaces(i int) int { return b.skipGap(i, b.format.Syntax == JSONSyntax) }

// skipGap skips spaces, and if it may, line ends, which it counts.
func (b *block) skipGap(i int, overLines bool) int {
	for {
		switch c := b.data[i]; {
		case c == ' ' || c == '\t':
			i++
		case isNewline(c) && overLines && i < b.size:
			i = b.afterLineEnd(i)
			b.line++
		default:
			return i
		}
	}
}

// skipString returns the offset after the string that opens at an offset of padded
// data, and whether it has an escape.
func skipString(data []byte, i int) (end int, escaped bool, expected string) {
	for i++; ; {
		w := binary.LittleEndian.Uint64(data[i:])
		quotes, slashes := w^(ones*'"'), w^(ones*'\\')
		stops := ((quotes-ones)&^quotes | (slashes-ones)&^slashes | (w-ones*' ')&^w) & (ones << 7)
		if stops == 0 {
			i += 8
			continue
		}
		switch i += bits.TrailingZeros64(stops) / 8; {
		case data[i] == '"':
			return i + 1, escaped, ""
		case data[i] != '\\':
			return i, escaped, "a closing quote"
		case strings.IndexByte(`"\/bfnrt`, data[i+1]) < 0 && !isUnicodeEscape(data[i+1:]):
			return i, escaped, "a valid escape"
		}
		i, escaped = i+2, true
	}
}

func isUnicodeEscape(text []byte) bool {
	_, digits := number(text[1:], 16, 4)
	return text[0] == 'u' && digits == 4
}

// skipNested returns the offset after the array or object that opens at an offset.
func (b *block) skipNested(i int) (end int, expected string) {
	for depth := 0; ; {
		switch c := b.data[i]; c {
		case '"':
			if i, _, expected = skipString(b.data, i); expected != "" {
				return i, expected
			}
		case '[', '{':
			depth, i = depth+1, i+1
		case ']', '}':
			if depth, i = depth-1, i+1; depth == 0 {
				return i, ""
			}
		case '\n', '\r':
			next := b.skipSpace(i)
			if next == i {
				return i, `"]" or "}"`
			}
			i = next
		default:
			i++
		}
	}
}

// jsonWords has those of JSON, and those that Python writes for numbers that JSON lacks.
var jsonWords = [...]struct {
	text string
	kind FieldKind
}{{"null", NullField}, {"true", BoolField}, {"false", BoolField}, {"NaN", NumberField}, {"Infinity", NumberField}, {"-Infinity", NumberField}}

// skipScalar returns the offset after a number or a word, or else its start.
func skipScalar(data []byte, start int) (int, FieldKind) {
	if end := skipNumber(data, start); end > start {
		return end, NumberField
	}
	for _, word := range &jsonWords {
		if end := start + len(word.text); data[start] == word.text[0] && string(data[start:end]) == word.text {
			return end, word.kind
		}
	}
	return start, NullField
}

// skipNumber returns the offset after the longest number at an offset.
func skipNumber(data []byte, start int) int {
	first := start
	if data[first] == '-' {
		first++
	}
	end := skipDigits(data, first)
	switch {
	case end == first:
		return start
	case data[first] == '0':
		end = first + 1
	}
	if data[end] == '.' && isDigit(data[end+1]) {
		end = skipDigits(data, end+1)
	}
	if digits := end + 1; data[end]|0x20 == 'e' {
		if data[digits] == '+' || data[digits] == '-' {
			digits++
		}
		if isDigit(data[digits]) {
			end = skipDigits(data, digits)
		}
	}
	return end
}

func skipDigits(data []byte, i int) int {
	for ; ; i += 8 {
		if others := notDigits(binary.LittleEndian.Uint64(data[i:]) ^ zeros); others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
}
