package ingest

import (
	"bytes"

	"github.com/terrace/terrace/internal/pgerr"
)

// looseField is a field of loose CSV, before NULLs are told from texts.
type looseField struct {
	field
	quoted bool
}

var (
	errAfterQuote = badData("unexpected text after a closing quote").
			WithHint("Double a quote inside quotes, or state the file's rule with the option quote or escape.")
	errWideRow = pgerr.New(pgerr.ProgramLimitExceeded, "row exceeds the limit of %d fields", maxFields)
)

// splitLooseLine adds the next line as a row, unless it is to be skipped.
func (b *block) splitLooseLine() *fault {
	f, start := b.format, b.pos
	if fault := b.splitLoosely(); fault != nil || f.SkipEmpty && b.isEmptyRow() {
		return fault
	}
	found := min(len(b.loose), f.width)
	for _, surplus := range b.loose[found:] {
		if !b.isBlank(surplus.field) {
			return b.faultIn(start, errExtraData)
		}
	}
	for column, place := range f.places {
		if place >= found && !f.Ragged {
			return b.faultIn(start, missingData(f.columns[column]))
		}
	}
	for place, value := range b.loose[:found] {
		if b.text(value.field) == f.Null && f.takesForNull(place, value.quoted) {
			value.field = nullField
		}
		b.fields = append(b.fields, value.field)
	}
	for range f.width - found {
		b.fields = append(b.fields, nullField)
	}
	b.rowLines = append(b.rowLines, b.line)
	return nil
}

// splitLoosely puts the fields of the next line, however many, in loose.
func (b *block) splitLoosely() *fault {
	f, data := b.format, b.data
	delimiters := ones * uint64(f.Delimiter)
	b.line++
	b.loose = b.loose[:0]
	for start := b.pos; len(b.loose) < maxFields; {
		for f.trims(data[start]) {
			start++
		}
		var value looseField
		var end int
		if value.quoted = data[start] == f.Quote; value.quoted {
			var err error
			if value.field, end, err = b.looseQuoted(start); err != nil {
				return b.faultIn(b.pos, err)
			}
		} else {
			end = nextStop(data, start, delimiters, delimiters)
			value.field = field{uint32(start), uint32(end)}
			for value.end > value.start && f.trims(data[value.end-1]) {
				value.end--
			}
		}
		b.loose = append(b.loose, value)
		switch {
		case b.badByte < end:
			return b.encodingFault()
		case data[end] != f.Delimiter:
			b.pos = b.afterLineEnd(end)
			return nil
		}
		start = end + 1
	}
	return b.faultIn(b.pos, errWideRow)
}

// looseQuoted reads the field whose quote opens at an offset. It returns the value,
// and the offset at which the field ends.
func (b *block) looseQuoted(open int) (value field, end int, err error) {
	f, rows := b.format, b.data[:b.size]
	quotes, escapes := ones*uint64(f.Quote), ones*uint64(f.Escape)
	// The bytes from pending on have not been copied, and none are without an escape.
	copied, pending, lines := len(b.data), open+1, int32(0)
	for end = open + 1; ; end++ {
		if end = nextStop(b.data, end, quotes, escapes); end >= b.size {
			return value, end, errOpenQuote
		}
		escapes := f.escapes(rows[end:])
		if rows[end] == f.Quote && !escapes {
			break
		}
		if escapes {
			b.data = append(b.data, rows[pending:end]...)
			end++
			pending = end
		} else if isNewline(rows[end]) {
			end = b.afterLineEnd(end) - 1
			lines++
		}
	}
	if value = (field{uint32(pending), uint32(end)}); pending > open+1 {
		b.data = append(b.data, rows[pending:end]...)
		value = b.appended(copied)
	}
	for end++; f.isSpace(b.data[end]); {
		end++
	}
	if !b.endsField(end) {
		return value, end, errAfterQuote
	}
	b.line += lines
	return value, end, nil
}

func (f *Format) isSpace(c byte) bool { return (c == ' ' || c == '\t') && c != f.Delimiter }

func (f *Format) trims(c byte) bool { return f.Trim && f.isSpace(c) }

// startsField reports whether an offset outside quotes is where a field's value begins.
func (f *Format) startsField(data []byte, i int) bool {
	for i > 0 && f.trims(data[i-1]) {
		i--
	}
	return i == 0 || data[i-1] == f.Delimiter || isNewline(data[i-1])
}

func (b *block) isBlank(value field) bool {
	for _, c := range b.data[value.start:value.end] {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// isEmptyRow reports whether the latest line has no value. A lone pair of quotes
// is one: that is how programs write an empty value in a file of one column.
func (b *block) isEmptyRow() bool {
	for _, value := range b.loose {
		if !b.isBlank(value.field) {
			return false
		}
	}
	return len(b.loose) > 1 || !b.loose[0].quoted
}

// afterLineEnd returns the offset after a line end of any kind, or after the rows.
func (b *block) afterLineEnd(end int) int {
	if b.data[end] == '\r' && b.data[end+1] == '\n' {
		end++
	}
	return min(end+1, b.size)
}

func countLineEnds(text []byte) int32 {
	n := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		n += returns - bytes.Count(text, []byte("\r\n"))
	}
	return int32(n)
}

// wholeLooseLines is wholeRows for loose CSV and for NDJSON.
func (c *cutter) wholeLooseLines(data []byte) (size int) {
	f := c.format
	// A newline may yet follow a last carriage return.
	data = bytes.TrimSuffix(data, []byte("\r"))
	if f.Syntax == NDJSONSyntax || bytes.IndexByte(data, f.Quote) < 0 {
		return bytes.LastIndexAny(data, "\r\n") + 1
	}
	quoted, escaped := false, -1
	for i := range c.finder.all(data, [4]byte{f.Quote, f.Escape, '\n', '\r'}) {
		switch {
		case i == escaped:
		case quoted && f.escapes(data[i:]):
			escaped = i + 1
		case data[i] == f.Quote:
			quoted = !quoted && f.startsField(data, i)
		case !quoted && isNewline(data[i]):
			size = i + 1
		}
	}
	return size
}
