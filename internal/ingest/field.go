package ingest

import (
	"bytes"
	"strings"

	"github.com/terrace/terrace/internal/types"
)

// quotedField reads the CSV field that starts at start and has its first quote
// at open. It returns the value, and the offset at which the field ends.
func (b *block) quotedField(start, open, column int) (field, int, *fault) {
	f, rows := b.format, b.data[:b.size]
	end := open + 2 + bytes.IndexByte(rows[open+1:], f.Quote)
	value := field{uint32(open + 1), uint32(end - 1)}
	simple := open == start && end > open+1 && b.endsField(end) &&
		(f.Escape == f.Quote || bytes.IndexByte(rows[open+1:end], f.Escape) < 0)
	if !simple {
		var closed bool
		if value, end, closed = b.unquote(start); !closed {
			return value, end, b.faultIn(b.pos, errOpenQuote)
		}
	}
	if b.newline != "" {
		b.line += int32(bytes.Count(rows[open:end], []byte{b.newline[len(b.newline)-1]}))
	}
	if f.forceNull.has(column) && b.text(value) == f.Null {
		value = nullField
	}
	return value, end, nil
}

// unquote copies the value of any CSV field to the end of the data.
func (b *block) unquote(start int) (value field, end int, closed bool) {
	f, rows := b.format, b.data[:b.size]
	value.start = uint32(len(b.data))
	quoted := false
	for end = start; end < len(rows) && (quoted || !b.endsField(end)); end++ {
		switch {
		case quoted && f.escapes(rows[end:]):
			end++
		case rows[end] == f.Quote:
			quoted = !quoted
			continue
		}
		b.data = append(b.data, rows[end])
	}
	value.end = uint32(len(b.data))
	return value, end, !quoted
}

func (b *block) endsField(i int) bool { return b.data[i] == b.format.Delimiter || isNewline(b.data[i]) }

// escapedField reads the text field that starts at start and has its first
// backslash at end. It returns the value, and the offset at which the field ends.
func (b *block) escapedField(start, end int) (field, int, *fault) {
	for ; !b.endsField(end); end++ {
		if b.data[end] == '\\' && end+1 < b.size {
			if end++; b.data[end] == '.' {
				return field{}, end, b.markerFault(end + 1)
			}
		}
	}
	raw := b.data[start:end]
	if string(raw) == b.format.Null {
		return nullField, end, nil
	}
	value := field{start: uint32(len(b.data))}
	b.data = unescape(b.data, raw)
	value.end = uint32(len(b.data))
	if err := types.CheckText(b.text(value)); err != nil {
		return value, end, b.faultIn(b.pos, err)
	}
	return value, end, nil
}

// unescape appends the value of a text field.
func unescape(dst, raw []byte) []byte {
	for {
		plain, rest, _ := bytes.Cut(raw, []byte{'\\'})
		if dst = append(dst, plain...); len(rest) == 0 {
			return dst
		}
		c, size := rest[0], 1
		if i := strings.IndexByte(controlLetters, c); i >= 0 {
			c = controls[i]
		} else if octal, n := number(rest, 8, 3); n > 0 {
			c, size = octal, n
		} else if hex, n := number(rest[1:], 16, 2); c == 'x' && n > 0 {
			c, size = hex, n+1
		}
		dst, raw = append(dst, c), rest[size:]
	}
}

// number reads up to most digits, and returns their low byte and their count.
func number(text []byte, base byte, most int) (value byte, digits int) {
	for ; digits < min(most, len(text)); digits++ {
		digit := text[digits] - '0'
		if letter := text[digits] | 0x20; 'a' <= letter && letter <= 'f' {
			digit = letter - 'a' + 10
		} else if digit > 9 {
			break
		}
		if digit >= base {
			break
		}
		value = value*base + digit
	}
	return value, digits
}

// atEndMarker reports whether the next line starts with \. in the text format.
// In CSV those two characters are data.
func (b *block) atEndMarker() bool {
	return b.data[b.pos] == '\\' && b.data[b.pos+1] == '.' && b.format.Syntax == TextSyntax
}

func (b *block) endMarker() *fault {
	b.line++
	if !b.atNewline(b.pos + 2) {
		return b.markerFault(b.pos + 2)
	}
	b.pos, b.last = b.size, true
	return nil
}

// markerFault reports a misplaced end marker, which ends before an offset.
func (b *block) markerFault(after int) *fault {
	if after < b.size && isNewline(b.data[after]) && !b.atNewline(after) {
		return &fault{line: b.line, err: badData("end-of-copy marker does not match previous newline style")}
	}
	return &fault{line: b.line, err: badData("end-of-copy marker is not alone on its line")}
}
