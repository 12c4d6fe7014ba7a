package ingest

import "slices"

// Most rows are plain: they have the right number of fields, each bare or simply
// quoted, on one line. This file splits those by an index of their stops, and
// leaves any other row, and every error, to the splitters that know all rules.

// plainWindow is an index of a block's delimiters, special bytes and line ends.
type plainWindow struct {
	finder finder
	// stops are the offsets, from base, that have not been passed yet.
	stops []uint32
	base  int
}

// splitPlain adds up to most rows while they are plain, and returns their number.
func (b *block) splitPlain(most int) int {
	width := b.format.width
	for rows := range most {
		first := len(b.fields)
		b.fields = slices.Grow(b.fields, width)
		if !b.takePlain(b.fields[first : first+width]) {
			return rows
		}
		b.fields, b.rowLines = b.fields[:first+width], append(b.rowLines, b.line)
	}
	return most
}

// takePlain fills row with the next line's fields and moves past it, if it is plain.
func (b *block) takePlain(row []field) bool {
	f, w := b.format, &b.plain
	if len(row) == 0 || f.Trim {
		return false
	}
	for len(w.stops) > 0 && w.base+int(w.stops[0]) < b.pos {
		w.stops = w.stops[1:]
	}
	outcome := b.plainRow(row)
	if outcome == outOfStops && b.pos < b.badByte {
		w.base, w.stops = b.pos, w.finder.find(b.data[b.pos:b.badByte], [4]byte{f.Delimiter, f.special(), '\n', '\r'})
		outcome = b.plainRow(row)
	}
	return outcome == isPlain
}

type plainOutcome uint8

const (
	isPlain plainOutcome = iota
	notPlain
	outOfStops
)

// plainRow is takePlain within the stops that are indexed.
func (b *block) plainRow(row []field) plainOutcome {
	f, stops, base := b.format, b.plain.stops, uint32(b.plain.base)
	data, start := b.data, uint32(b.pos)
	nullSize := uint32(len(f.Null))
	for i := 0; ; {
		n := bareFields(row[i:], stops, data[base:], base, start, nullSize, f.Delimiter)
		if i, stops = i+n, stops[n:]; n > 0 {
			start = row[i-1].end + 1
		}
		if len(stops) == 0 {
			return outOfStops
		}
		end, used := base+stops[0], 1
		row[i] = field{start, end}
		if data[end] == f.special() {
			var outcome plainOutcome
			if row[i], used, outcome = b.simpleField(start, stops); outcome != isPlain {
				return outcome
			}
			end = base + stops[used-1]
		}
		if value := row[i]; value.end-value.start == nullSize && b.isNull(value, i) {
			row[i] = nullField
		}
		if i, stops, start = i+1, stops[used:], end+1; i == len(row) {
			return b.endPlainRow(row[0], int(end), stops)
		}
		if data[end] != f.Delimiter {
			return notPlain
		}
	}
}

// bareFields fills row, but for its last field, while each stop in the window is a
// delimiter and no field is as long as the text of NULL. It returns their number.
// Inlined, its loop would run out of registers.
//
//go:noinline
func bareFields(row []field, stops []uint32, window []byte, base, start, nullSize uint32, delimiter byte) int {
	stops = stops[:min(len(stops), len(row)-1)]
	row = row[:len(stops)]
	for i, stop := range stops {
		end := base + stop
		if window[stop] != delimiter || end-start == nullSize {
			return i
		}
		row[i], start = field{start, end}, end+1
	}
	return len(stops)
}

// simpleField reads a field whose first stop is special: the usual NULL of the text
// format, or quotes around one line with no escape. It also counts the stops it uses.
func (b *block) simpleField(start uint32, stops []uint32) (field, int, plainOutcome) {
	f, data, base := b.format, b.data, uint32(b.plain.base)
	value, used, end := nullField, 1, start+2
	switch {
	case base+stops[0] != start:
		return value, 0, notPlain
	case f.Syntax == TextSyntax:
		if f.Null != `\N` || data[start+1] != 'N' {
			return value, 0, notPlain
		}
	case f.Escape != f.Quote:
		return value, 0, notPlain
	default:
		for used < len(stops) && data[base+stops[used]] == f.Delimiter {
			used++
		}
		if used == len(stops) {
			return value, 0, outOfStops
		}
		if value = (field{start + 1, base + stops[used]}); data[value.end] != f.Quote {
			return value, 0, notPlain
		}
		used, end = used+1, value.end+1
	}
	switch {
	case used == len(stops):
		return value, 0, outOfStops
	case base+stops[used] != end:
		return value, 0, notPlain
	}
	return value, used + 1, isPlain
}

// endPlainRow checks that a row's last stop ends its line, and moves past that.
func (b *block) endPlainRow(first field, end int, stops []uint32) plainOutcome {
	f, data := b.format, b.data
	next := end + len(b.newline)
	if f.Loose {
		// A scan has no width, and is shown surplus fields too.
		for data[end] == f.Delimiter && f.width > 0 {
			end++
		}
		mayBeEmpty := f.SkipEmpty && (first.start == first.end || data[first.start] <= ' ')
		if next = b.afterLineEnd(end); !isNewline(data[end]) || mayBeEmpty {
			return notPlain
		}
	} else if !b.atNewline(end) {
		return notPlain
	}
	b.pos, b.line, b.plain.stops = next, b.line+1, stops
	return isPlain
}

// isNull reports whether a bare or simply quoted field stands for NULL.
func (b *block) isNull(value field, place int) bool {
	f := b.format
	return value == nullField || b.text(value) == f.Null && f.takesForNull(place, b.data[value.end] == f.special())
}

// takesForNull reports whether a field that has the text of NULL is one.
func (f *Format) takesForNull(place int, quoted bool) bool {
	if quoted {
		return f.forceNull.has(place)
	}
	return !f.forceNotNull.has(place)
}
