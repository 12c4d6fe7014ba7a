package ingest

import (
	"io"
	"time"

	"github.com/terrace/terrace/internal/vector"
)

// Writer writes batches in a format. It makes one write for each row, and one
// each for a header and a trailer, as the protocol's CopyData messages need.
type Writer struct {
	dst     io.Writer
	format  *Format
	encoder Encoder
	line    []byte
	started bool
}

// NewWriter returns a writer that shows times in zone.
func NewWriter(dst io.Writer, format *Format, zone *time.Location) *Writer {
	w := &Writer{dst: dst, format: format}
	w.encoder.Reset(zone)
	for _, column := range format.columns {
		w.encoder.AddColumn(column.Type, format.Binary())
	}
	return w
}

// Write writes the rows of a batch.
func (w *Writer) Write(batch *vector.Batch) error {
	if err := w.start(); err != nil {
		return err
	}
	w.encoder.Load(batch, 0, batch.Rows)
	for row := range batch.Rows {
		line, err := w.encoder.AppendRow(w.line, w.format, row)
		if err != nil {
			return err
		}
		if err := w.emit(line); err != nil {
			return err
		}
	}
	return nil
}

// Close completes the output. It leaves the destination open.
func (w *Writer) Close() error {
	if err := w.start(); err != nil || !w.format.Binary() {
		return err
	}
	return w.emit(append(w.line, binaryTrailer...))
}

func (w *Writer) emit(line []byte) error {
	w.line = line[:0]
	_, err := w.dst.Write(line)
	return err
}

func (w *Writer) start() error {
	if w.started {
		return nil
	}
	w.started = true
	f := w.format
	if f.Binary() {
		// Clients expect this header in one message with the first tuple. The
		// zeros are its flags, and the length of its extension.
		w.line = append([]byte(binarySignature), make([]byte, 8)...)
	}
	if f.header == noHeader {
		return nil
	}
	return w.emit(f.AppendHeader(nil))
}

// AppendRow appends a loaded row in one of COPY's formats.
func (e *Encoder) AppendRow(dst []byte, f *Format, row int) ([]byte, error) {
	if f.Binary() {
		return e.AppendTuple(dst, row)
	}
	limit := len(dst) + MaxRow
	for i := range e.columns {
		if i > 0 {
			dst = append(dst, f.delimiter)
		}
		switch c := &e.columns[i]; {
		case c.isNull(row):
			dst = append(dst, f.null...)
		case f.forceQuote.has(i):
			dst = f.appendQuoted(dst, e.value(c, row))
		default:
			dst = f.AppendField(dst, e.value(c, row))
		}
		if len(dst) > limit {
			return nil, errLongRow
		}
	}
	return append(dst, '\n'), nil
}
