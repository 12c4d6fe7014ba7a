package ship

import (
	"sync"

	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/vector"
)

// AppendBatch appends a batch to dst, which holds only whole batches.
func AppendBatch(dst []byte, batch *vector.Batch) []byte {
	dst = appendNumbers(dst, formatVersion, uint64(batch.Rows), uint64(len(batch.Columns)))
	dst = appendPadding(dst)
	for _, column := range batch.Columns {
		// A dictionary would have to outlive the message.
		dst = appendBlock(dst, func(dst []byte) []byte { return cache.AppendFlat(dst, column) })
	}
	return dst
}

var viewers = sync.Pool{New: func() any { return new(cache.Viewer) }}

// ReadBatch makes out a view of the first batch in data, whose columns must be of
// the same classes, and returns what follows.
func ReadBatch(out *vector.Batch, data []byte) (rest []byte, err error) {
	r := reader{data: data}
	r.version()
	out.Rows = r.count()
	r.require(out.Rows <= vector.BlockRows && r.count() == len(out.Columns), "a batch has the wrong size")
	r.padding()
	viewer := viewers.Get().(*cache.Viewer)
	defer viewers.Put(viewer)
	for _, column := range out.Columns {
		read, err := viewer.View(r.block())
		if r.fail(err); r.err != nil {
			break
		}
		values := &read.Values
		if r.require(values.Len() == out.Rows && values.Class() == column.Class() && values.Dictionary() == nil, "a column does not fit its batch") {
			column.Alias(values)
		}
	}
	return data[r.at:], r.err
}
