package ingest

import (
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/vector"
)

// maxAhead limits the blocks that are read ahead, and so parsed at once.
const maxAhead = 16

// Reader turns a stream into batches, in the stream's order. It cuts the stream
// into blocks of whole rows, and parses a few of them in parallel.
type Reader struct {
	cutter cutter
	zone   *time.Location
	now    int64
	// ahead holds the blocks after the current one, and aheadBytes their size.
	ahead      []*block
	aheadBytes int
	window     int
	spare      []*block

	current *block
	// next indexes the current block's batches.
	next int
	// line counts the lines before the current block.
	line int64
}

// NewReader returns a reader of src, which it reads only during calls of Next.
// Times that name no zone are in zone, and words such as today refer to now.
func NewReader(src io.Reader, format *Format, zone *time.Location, now int64) *Reader {
	return &Reader{
		cutter: cutter{src: src, format: format, blockSize: blockSize},
		zone:   zone, now: now, window: min(runtime.NumCPU()+2, maxAhead), current: &block{},
	}
}

// Next returns the next rows, with their types' modifiers applied. Once the
// stream is read to its end it returns nil. An error names its line and column.
func (r *Reader) Next() (*vector.Batch, error) {
	for r.next == r.current.filled {
		switch b := r.current; {
		case b.fault != nil:
			return nil, b.fault.report(b.format, r.line)
		case b.last:
			return nil, r.cutter.drain()
		}
		if err := r.advance(); err != nil {
			return nil, err
		}
	}
	r.next++
	return r.current.batches[r.next-1], nil
}

// Line returns the line on which a row of the latest batch ends.
func (r *Reader) Line(row int) int64 {
	return r.line + int64(r.current.rowLines[(r.next-1)*vector.BlockRows+row])
}

// Close waits for the blocks that are still being parsed.
func (r *Reader) Close() {
	for _, b := range r.ahead {
		b.parsing.Wait()
	}
}

// advance makes the next block the current one.
func (r *Reader) advance() error {
	r.line += int64(r.current.line)
	if cap(r.current.data) <= 4*blockSize {
		r.spare = append(r.spare, r.current)
	}
	r.current, r.next = &block{}, 0
	for !r.cutter.ended && r.aheadBytes < r.window*r.cutter.blockSize {
		if err := r.readAhead(); err != nil {
			return err
		}
	}
	r.current = r.ahead[0]
	r.ahead = slices.Delete(r.ahead, 0, 1)
	r.aheadBytes -= r.current.size
	r.current.parsing.Wait()
	return nil
}

func (r *Reader) readAhead() error {
	b := &block{}
	if n := len(r.spare); n > 0 {
		b, r.spare = r.spare[n-1], r.spare[:n-1]
	}
	if err := r.cutter.fill(b); err != nil {
		return err
	}
	b.zone, b.now = r.zone, r.now
	r.ahead = append(r.ahead, b)
	r.aheadBytes += b.size
	if b.last {
		b.parse()
	} else {
		b.parsing.Go(b.parse)
	}
	return nil
}
