package ingest

import (
	"math"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// padding follows a block's rows, so that a scan by words stops at their end, and
// a value can be read by whole words.
const padding = "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"

// mostCells bounds the values that a block holds decoded. Rows that leave most
// of their columns out would otherwise take far more memory than their bytes.
const mostCells = 1 << 20

// field is the place of a value in a block's data.
type field struct{ start, end uint32 }

var nullField = field{math.MaxUint32, math.MaxUint32}

// block is a stretch of whole rows, and the batches parsed from it. Rows are
// first split into fields, and those are then decoded column by column.
type block struct {
	format  *Format
	zone    *time.Location
	now     int64
	newline string
	// first marks the block that holds the header, and last the one after which
	// no row follows.
	first, last bool
	inArray     bool
	transcoded  bool
	// data holds size bytes of rows, the padding, and then each value that had to
	// be unescaped. The batches' texts point into it.
	data []byte
	size int

	// pos is the next byte to split, and line counts the lines begun before it.
	pos  int
	line int32
	// badByte is the offset of the first byte that is not valid text.
	badByte int
	// fields holds those of the batch being parsed, row by row.
	fields   []field
	rowLines []int32
	// gaps has the keys that the objects lack, in the order of the rows of all batches.
	gaps  []Gap
	plain plainWindow
	// loose and members hold the latest row of loose CSV or of JSON, as it is written.
	loose   []looseField
	members []member
	objects objectState
	coding  Coding
	// respelled holds the fields of one column in PostgreSQL's spelling.
	respelled []field

	// The first filled batches are this block's; all but the last are full.
	batches []*vector.Batch
	filled  int
	fault   *fault
	// merge hands over what a scan has found in the block.
	merge   func(linesBefore int64) error
	working sync.WaitGroup
}

func (b *block) reset(format *Format, first bool) {
	b.format, b.first = format, first
	b.pos, b.line, b.filled, b.fault, b.merge = 0, 0, 0, nil, nil
	b.plain.base, b.plain.stops = 0, nil
}

// start prepares to split the rows, and takes what comes before them.
func (b *block) start() *fault {
	b.data = append(b.data, padding...)
	if b.format.Syntax == BinarySyntax {
		return b.startTuples()
	}
	b.badByte = b.firstBadByte()
	if b.format.Syntax.IsJSON() {
		return b.startObjects()
	}
	return b.startLines()
}

// guard runs a step that may panic with an error, which is then the block's fault.
func (b *block) guard(step func()) {
	var err error
	defer func() {
		if err != nil {
			b.fault = &fault{err: err, line: b.line}
		}
	}()
	defer pgerr.Recover(&err)
	step()
}

// hasRows reports whether there is more to split.
func (b *block) hasRows() bool { return b.fault == nil && b.pos < b.size }

// parse fills the batches anew, up to the first fault or to mostCells.
func (b *block) parse() {
	most := 1 + mostCells/max(b.format.width, 1)
	b.filled, b.rowLines, b.gaps = 0, b.rowLines[:0], b.gaps[:0]
	for b.hasRows() && len(b.rowLines) < most {
		b.fields = b.fields[:0]
		first := len(b.rowLines)
		for full := min(first+vector.BlockRows, most); b.hasRows() && len(b.rowLines) < full; {
			b.fault = b.split(full - len(b.rowLines))
		}
		b.decode(b.rowLines[first:])
	}
}

// split adds up to most rows.
func (b *block) split(most int) *fault {
	switch f := b.format; {
	case f.Syntax == BinarySyntax:
		return b.splitTuple()
	case f.Syntax.IsJSON():
		return b.splitObject()
	case b.splitPlain(most) == most || b.pos == b.size:
		return nil
	case f.Loose:
		return b.splitLooseLine()
	}
	return b.splitLine()
}

// decode makes a batch of the rows just split, which end on the given lines.
func (b *block) decode(lines []int32) {
	columns := b.format.columns
	if b.filled == len(b.batches) {
		b.batches = append(b.batches, newBatch(columns))
	}
	batch := b.batches[b.filled]
	batch.Rows = len(lines)
	for i, column := range columns {
		// After an error only earlier rows matter, so the first in the stream wins.
		if row, err := b.decodeColumn(batch.Columns[i], i, batch.Rows); err != nil {
			batch.Rows = row
			b.fault = b.faultAt(b.fields[row*b.format.width+b.format.places[i]], lines[row], column, err)
		}
	}
	if b.fault == nil && batch.Rows > 0 {
		b.filled++
	}
}

func newBatch(columns []Column) *vector.Batch {
	classes := make([]types.Class, len(columns))
	for i, c := range columns {
		classes[i] = c.Type.Class()
	}
	return vector.NewBatch(classes, nil)
}

// text returns a value that is not NULL, borrowed from the block.
func (b *block) text(f field) string { return vector.Borrow(b.data[f.start:f.end]) }

// appended returns the place of all that has been added to the data from an offset on.
func (b *block) appended(start int) field { return field{uint32(start), uint32(len(b.data))} }
