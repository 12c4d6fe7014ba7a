package ingest

import (
	"encoding/binary"
	"math/bits"

	"github.com/terrace/terrace/internal/vector"
)

// maxFields bounds the memory that a row of unknown width can take.
const maxFields = 1 << 16

// startLines takes the header of text or CSV, if there is one.
func (b *block) startLines() *fault {
	f := b.format
	switch {
	case !b.first || !f.Header:
		return nil
	case f.Loose:
		return b.splitLoosely()
	case !f.matchHeader && b.atEndMarker():
		return b.endMarker()
	}
	b.line++
	b.fields = b.fields[:0]
	if fault := b.splitFields(maxFields); fault != nil || !f.matchHeader {
		return fault
	}
	if len(b.fields) != len(f.columns) {
		return b.faultIn(0, badData("wrong number of fields in header line: got %d, expected %d", len(b.fields), len(f.columns)))
	}
	for i, column := range f.columns {
		const mismatch = "column name mismatch in header line field %d: got "
		if b.fields[i] == nullField {
			return b.faultIn(0, badData(mismatch+`null value ("%s"), expected "%s"`, i+1, f.Null, column.Name))
		}
		if name := b.text(b.fields[i]); name != column.Name {
			return b.faultIn(0, badData(mismatch+`"%s", expected "%s"`, i+1, name, column.Name))
		}
	}
	return nil
}

// splitLine adds the next line as a row.
func (b *block) splitLine() *fault {
	if b.atEndMarker() {
		return b.endMarker()
	}
	b.line++
	columns, start, first := b.format.columns, b.pos, len(b.fields)
	if len(columns) == 0 && isNewline(b.data[start]) {
		b.rowLines = append(b.rowLines, b.line)
		return b.endLine(start)
	}
	if fault := b.splitFields(len(columns)); fault != nil {
		return fault
	}
	b.rowLines = append(b.rowLines, b.line)
	found := len(b.fields) - first
	if found == len(columns) {
		return nil
	}
	// The row stays, since a bad value in it is reported before a missing one.
	for range columns[found:] {
		b.fields = append(b.fields, nullField)
	}
	return b.faultIn(start, missingData(columns[found]))
}

var (
	errExtraData = badData("extra data after last expected column")
	errOpenQuote = badData("unterminated CSV quoted field")
)

func missingData(c Column) error { return badData(`missing data for column "%s"`, c.Name) }

// splitFields adds the fields of a line that may have up to limit of them.
func (b *block) splitFields(limit int) *fault {
	f, data := b.format, b.data
	special := f.special()
	delimiters, specials := ones*uint64(f.Delimiter), ones*uint64(special)
	start := b.pos
	for column := range limit {
		end := nextStop(data, start, delimiters, specials)
		value := field{uint32(start), uint32(end)}
		if data[end] == special {
			var fault *fault
			if f.Syntax == CSVSyntax {
				value, end, fault = b.quotedField(start, end, column)
			} else {
				value, end, fault = b.escapedField(start, end)
			}
			if fault != nil {
				return fault
			}
		} else if end-start == len(f.Null) && string(data[start:end]) == f.Null && !f.forceNotNull.has(column) {
			value = nullField
		}
		b.fields = append(b.fields, value)
		if data[end] != f.Delimiter {
			return b.endLine(end)
		}
		start = end + 1
	}
	return b.faultIn(b.pos, errExtraData)
}

const ones = 0x0101010101010101

// nextStop returns the offset, from i on, of the first newline, carriage return
// or byte that is repeated in one of the two words. It tests eight at a time.
func nextStop(data []byte, i int, one, other uint64) int {
	for ; ; i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		a, b, c, d := w^one, w^other, w^(ones*'\n'), w^(ones*'\r')
		if zeros := ((a-ones)&^a | (b-ones)&^b | (c-ones)&^c | (d-ones)&^d) & (ones << 7); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
}

// endLine moves past the line that ends at an offset.
func (b *block) endLine(end int) *fault {
	switch {
	case b.badByte < end:
		return b.encodingFault()
	case end == b.size:
		b.pos = end
		return nil
	case b.atNewline(end):
		b.pos = end + len(b.newline)
		return nil
	}
	name, adjective, remedy := "newline", "literal", `"\n"`
	if b.data[end] == '\r' {
		name, remedy = "carriage return", `"\r"`
	}
	if b.format.Syntax == CSVSyntax {
		adjective, remedy = "unquoted", "quoted CSV field"
	}
	return &fault{line: b.line, err: badData("%s %s found in data", adjective, name).WithHint("Use %s to represent %s.", remedy, name)}
}

func (b *block) atNewline(i int) bool {
	end := i + len(b.newline)
	return i < end && end <= b.size && b.data[i] == b.newline[0] && b.data[end-1] == b.newline[end-1-i]
}

// faultIn returns a fault that quotes the line that starts at an offset.
func (b *block) faultIn(start int, err error) *fault {
	end := start + b.format.lineEnd(b.data[start:b.size])
	if b.badByte < end {
		return b.encodingFault()
	}
	return (&fault{err: err, line: b.line}).quote(vector.Borrow(b.data[start:end]))
}
