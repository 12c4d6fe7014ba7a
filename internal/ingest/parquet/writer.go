package parquet

import (
	"io"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// A row group ends with the row that reaches either limit.
	groupRows  = 60 * vector.BlockRows
	groupBytes = 16 << 20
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
	bytes        int
}

// NewWriter returns a writer of rows that have the given columns.
func NewWriter(dst io.Writer, columns []Column) *Writer {
	w := &Writer{dst: limitedWrites{dst}}
	classes := make([]types.Class, len(columns))
	for i, column := range columns {
		w.fields, classes[i] = append(w.fields, parquetio.Field{Name: column.Name, Type: column.Type}), column.Type.Class()
	}
	w.group, w.piece = vector.NewBatch(classes, nil), vector.NewBatch(classes, nil)
	return w
}

// Write adds the rows of a batch.
func (w *Writer) Write(batch *vector.Batch) error { return w.WriteRows(batch, 0, batch.Rows) }

// WriteRows adds a batch's rows from from up to to.
func (w *Writer) WriteRows(batch *vector.Batch, from, to int) error {
	for from < to {
		if w.group.Rows == groupRows || w.bytes >= groupBytes {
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
	for ; from < to && w.bytes < groupBytes; from++ {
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

// Close completes the file. It leaves the destination open.
func (w *Writer) Close() error {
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
