package ingest

import (
	"io"
	"sort"
	"time"

	"github.com/terrace/terrace/internal/vector"
)

// Reader is the Source of every syntax but Parquet. It parses in parallel, and
// returns rows in the stream's order.
type Reader struct {
	blocks *pipeline
	// next indexes the current block's batches.
	next int
}

// NewReader returns a reader of src, which it reads only during calls of Next.
// Times that name no zone are in zone, and words such as today refer to now.
func NewReader(src io.Reader, format *Format, zone *time.Location, now int64) *Reader {
	return &Reader{blocks: newPipeline(src, format, func(b *block) {
		b.zone, b.now = zone, now
		b.parse()
	})}
}

// Next returns the next rows, with their types' modifiers applied. Once the
// stream is read to its end it returns nil. An error names its line and column.
func (r *Reader) Next() (*vector.Batch, error) {
	for r.next >= r.blocks.current.filled {
		if b := r.blocks.current; b.hasRows() {
			b.guard(b.parse)
		} else if more, err := r.blocks.advance(); !more {
			return nil, err
		}
		r.next = 0
	}
	r.next++
	return r.blocks.current.batches[r.next-1], nil
}

// Line returns the line on which a row of the latest batch ends.
func (r *Reader) Line(row int) int64 {
	return r.blocks.line + int64(r.blocks.current.rowLines[(r.next-1)*vector.BlockRows+row])
}

// Gap is a column for which an object has no key. The batch has NULL there.
type Gap struct{ Row, Column int32 }

// Gaps yields those of the latest batch, row by row.
func (r *Reader) Gaps(yield func(Gap) bool) {
	gaps, first := r.blocks.current.gaps, int32((r.next-1)*vector.BlockRows)
	start := sort.Search(len(gaps), func(i int) bool { return gaps[i].Row >= first })
	for _, gap := range gaps[start:] {
		if gap.Row -= first; gap.Row >= vector.BlockRows || !yield(gap) {
			return
		}
	}
}

// Close waits for the blocks that are still being parsed.
func (r *Reader) Close() { r.blocks.close() }
