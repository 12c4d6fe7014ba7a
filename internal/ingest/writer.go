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
	// rows counts the objects that are written.
	rows int64
}

// NewWriter returns a writer that shows times in zone.
func NewWriter(dst io.Writer, format *Format, zone *time.Location) *Writer {
	w := &Writer{dst: dst, format: format}
	w.encoder.Reset(zone)
	for _, column := range format.columns {
		w.encoder.AddColumn(column.Type, format.Syntax == BinarySyntax)
	}
	return w
}

// Write writes the rows of a batch.
func (w *Writer) Write(batch *vector.Batch) error {
	if err := w.start(); err != nil {
		return err
	}
	if w.format.Syntax.IsJSON() {
		return w.writeObjects(batch)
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

// writeObjects writes each row on a line, as row_to_json would. In an array the
// comma leads, since no row is known to be the last.
func (w *Writer) writeObjects(batch *vector.Batch) error {
	for row := range batch.Rows {
		line := w.line
		if w.format.Syntax == JSONSyntax {
			line = append(line, "[,"[min(w.rows, 1)])
		}
		line, err := w.format.appendObject(line, batch, row, w.encoder.zone)
		if err != nil {
			return err
		}
		if err := w.emit(append(line, '\n')); err != nil {
			return err
		}
		w.rows++
	}
	return nil
}

// Close completes the output. It leaves the destination open.
func (w *Writer) Close() error {
	switch err := w.start(); {
	case err != nil:
		return err
	case w.format.Syntax == BinarySyntax:
		return w.emit(append(w.line, binaryTrailer...))
	case w.format.Syntax != JSONSyntax:
		return nil
	case w.rows == 0:
		return w.emit(append(w.line, "[]\n"...))
	}
	return w.emit(append(w.line, "]\n"...))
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
	if f.Syntax == BinarySyntax {
		// Clients expect this header in one message with the first tuple. The
		// zeros are its flags, and the length of its extension.
		w.line = append([]byte(binarySignature), make([]byte, 8)...)
	}
	if !f.Header {
		return nil
	}
	return w.emit(f.AppendHeader(nil))
}

// AppendRow appends a loaded row in one of COPY's formats.
func (e *Encoder) AppendRow(dst []byte, f *Format, row int) ([]byte, error) {
	if f.Syntax == BinarySyntax {
		return e.AppendTuple(dst, row)
	}
	limit := len(dst) + MaxRow
	for i := range e.columns {
		if i > 0 {
			dst = append(dst, f.Delimiter)
		}
		switch c := &e.columns[i]; {
		case c.isNull(row):
			dst = append(dst, f.Null...)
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
