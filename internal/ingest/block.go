package ingest

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// padding follows a block's rows, so that a scan by words stops at their end.
const padding = "\n\n\n\n\n\n\n\n"

// field is the place of a value in a block's data.
type field struct{ start, end uint32 }

var nullField = field{start: math.MaxUint32}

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

	// The first filled batches are this block's; all but the last are full.
	batches []*vector.Batch
	filled  int
	fault   *fault
	parsing sync.WaitGroup
}

func (b *block) reset(format *Format, first bool) {
	b.format, b.first = format, first
	b.pos, b.line, b.filled, b.fault, b.rowLines = 0, 0, 0, nil, b.rowLines[:0]
}

// parse fills the batches, up to the first fault.
func (b *block) parse() {
	var err error
	defer func() {
		if err != nil {
			b.fault = &fault{err: err, line: b.line}
		}
	}()
	defer pgerr.Recover(&err)

	if b.fault != nil {
		return
	}
	b.data = append(b.data, padding...)
	start, splitRow := b.startLines, b.splitLine
	if b.format.syntax == binarySyntax {
		start, splitRow = b.startTuples, b.splitTuple
	}
	for b.fault = start(); b.fault == nil && b.pos < b.size; {
		b.fields = b.fields[:0]
		first := len(b.rowLines)
		for b.fault == nil && b.pos < b.size && len(b.rowLines)-first < vector.BlockRows {
			b.fault = splitRow()
		}
		b.decode(b.rowLines[first:])
	}
}

// decode makes a batch of the rows just split, which end on the given lines.
func (b *block) decode(lines []int32) {
	columns := b.format.columns
	if b.filled == len(b.batches) {
		classes := make([]types.Class, len(columns))
		for i, c := range columns {
			classes[i] = c.Type.Class()
		}
		b.batches = append(b.batches, vector.NewBatch(classes, nil))
	}
	batch := b.batches[b.filled]
	batch.Rows = len(lines)
	for i, column := range columns {
		values := values{block: b, column: i, rows: batch.Rows}
		// After an error only earlier rows matter, so the first in the stream wins.
		if row, err := values.decode(batch.Columns[i]); err != nil {
			batch.Rows = row
			b.fault = &fault{err: err, line: lines[row], column: column.Name}
			if b.format.syntax != binarySyntax {
				b.fault.quote(b.text(values.at(row)))
			}
		}
	}
	if b.fault == nil && batch.Rows > 0 {
		b.filled++
	}
}

// text returns a value that is not NULL, borrowed from the block.
func (b *block) text(f field) string { return vector.Borrow(b.data[f.start:f.end]) }

// fault is an error at a line of a block. Which line of the stream that is
// becomes known only when the blocks before it have been parsed.
type fault struct {
	err    error
	line   int32
	column string
	quoted string
}

// quote adds the offending text, cut short as PostgreSQL does.
func (f *fault) quote(text string) *fault {
	const most = 100
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	f.quoted = `: "` + text + `"`
	return f
}

func (f *fault) report(format *Format, linesBefore int64) error {
	if f.line == 0 {
		return f.err
	}
	where := fmt.Sprintf("COPY %s, line %d", format.table, linesBefore+int64(f.line))
	if f.column != "" {
		where += ", column " + f.column
	}
	return pgerr.From(f.err).WithWhere("%s%s", where, f.quoted)
}

func badData(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.BadCopyFileFormat, format, args...)
}
