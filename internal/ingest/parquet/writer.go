package parquet

import (
	"io"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// A row group ends with the row that reaches either limit.
	groupRows  = 60 * vector.BlockRows
	groupBytes = 16 << 20
	// A group also takes no more than one groupShare of the memory.
	groupShare = 32
	// encodedCopies is how often a column may be on the heap while it is encoded.
	encodedCopies = 4
	// writeBytes is the most that one write has, so that each can be a message.
	writeBytes = 1 << 20
)

// Writer writes a result as a file, and holds one row group at a time. Where a
// column's Parquet type depends on its values, those of the first group decide it.
type Writer struct {
	dst    io.Writer
	fields []parquetio.Field
	// file is nil until the first group is written.
	file         *parquetio.Writer
	group, piece *vector.Batch
	bytes, limit int
	// arena, unless it is nil, has the group, and a reserve for the rest.
	arena   *memory.Arena
	reserve parquetio.Reserve
}

// NewWriter returns a writer of rows that have the given columns. Its memory is on the heap.
func NewWriter(dst io.Writer, columns []Column) *Writer {
	w := &Writer{dst: limitedWrites{dst}, limit: groupBytes}
	classes := make([]types.Class, len(columns))
	for i, name := range distinctNames(columns) {
		w.fields, classes[i] = append(w.fields, parquetio.Field{Name: name, Type: columns[i].Type}), columns[i].Type.Class()
	}
	w.group, w.piece = vector.NewBatch(classes, nil), vector.NewBatch(classes, nil)
	return w
}

// distinctNames numbers the names that are repeated, since readers find a column by its name.
func distinctNames(columns []Column) []string {
	names, taken, used := make([]string, len(columns)), map[string]bool{}, map[string]int{}
	for _, column := range columns {
		taken[column.Name] = true
	}
	for i, column := range columns {
		name := column.Name
		for used[column.Name]++; used[column.Name] > 1; used[column.Name]++ {
			if name = column.Name + "_" + strconv.Itoa(used[column.Name]); !taken[name] {
				break
			}
		}
		names[i], taken[name] = name, true
	}
	return names
}

// Within makes a writer that has no rows yet draw on an arena, which must outlast its use.
func (w *Writer) Within(arena *memory.Arena) *Writer {
	w.arena, w.group = arena, vector.NewBatch(w.group.Classes(), arena)
	for _, limit := range arena.Budgets {
		w.limit = max(1, min(w.limit, int(limit/groupShare)))
	}
	return w
}

// Write adds the rows of a batch.
func (w *Writer) Write(batch *vector.Batch) error { return w.WriteRows(batch, 0, batch.Rows) }

// WriteRows adds a batch's rows from from up to to.
func (w *Writer) WriteRows(batch *vector.Batch, from, to int) (err error) {
	defer pgerr.Recover(&err)
	for from < to {
		if w.group.Rows == groupRows || w.bytes >= w.limit {
			if err := w.flush(parquetio.Partial); err != nil {
				return err
			}
		}
		end := w.admit(batch, from, min(to, from+groupRows-w.group.Rows))
		w.piece.Slice(batch, from, end)
		w.group.Append(w.piece)
		from = end
	}
	return nil
}

// admit counts the bytes of rows until the group is full, and returns their end.
func (w *Writer) admit(batch *vector.Batch, from, to int) int {
	for ; from < to && w.bytes < w.limit; from++ {
		for i, field := range w.fields {
			v := batch.Columns[i]
			w.bytes += v.Layout().Size()
			if (v.Class() == types.TextClass || v.Layout() == vector.Views) && !v.IsNull(from) {
				text := vector.BytesOf(v.Text(from))
				w.bytes += len(text) + types.Padding(text, field.Type)
			}
		}
	}
	return from
}

func (w *Writer) flush(aim parquetio.Aim) (err error) {
	if len(w.fields) == 0 {
		return pgerr.Unsupported("Parquet without a column")
	}
	w.reserve.Cover(w.arena, w.heapBytes())
	if w.file == nil {
		if w.file, err = parquetio.NewWriter(w.dst, w.fields, w.group.Columns, aim); err != nil {
			return err
		}
	}
	if w.group.Rows > 0 {
		err = w.file.WriteGroup(w.group.Columns)
	}
	w.group.Reset()
	w.bytes = 0
	return err
}

// heapBytes returns about what the footer and the encoding of the group need.
func (w *Writer) heapBytes() (bytes int) {
	for _, v := range w.group.Columns {
		bytes = max(bytes, encodedCopies*v.Size())
	}
	if w.file != nil {
		bytes += parquetio.MetadataBytes(w.file.Metadata())
	}
	return bytes
}

// Close completes the file. It leaves the destination open.
func (w *Writer) Close() (err error) {
	defer pgerr.Recover(&err)
	defer w.group.Free()
	defer w.reserve.Free()
	if err := w.flush(parquetio.Complete); err != nil {
		return err
	}
	footer, err := parquetio.AppendFooter(nil, w.file.Metadata())
	if err == nil {
		_, err = w.dst.Write(footer)
	}
	return err
}

// limitedWrites splits long writes.
type limitedWrites struct{ dst io.Writer }

func (l limitedWrites) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, writeBytes) {
		n, err := l.dst.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
