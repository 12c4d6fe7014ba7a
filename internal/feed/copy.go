package feed

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/vector"
)

// Copy replaces all rows of the table with those of a stream in COPY's text format, as
// one more change. An error of the stream is returned as it is.
func (t *Table) Copy(text io.Reader) (rows int64, err error) {
	monitor := t.feed.config.Monitor
	stream := &watchedReader{Reader: text}
	err = t.feed.inOrder(func(a *applier) error {
		monitor.update(func(s *Status) { s.Copying = t.target.def.ID })
		defer monitor.update(func(s *Status) { s.Copying = 0 })
		rows, err = a.copy(t.target, stream)
		return err
	})
	return rows, cmp.Or(stream.err, err)
}

func (a *applier) copy(t *target, text io.Reader) (int64, error) {
	a.renew()
	if err := a.lock(t, false); err != nil {
		return 0, err
	}
	if err := a.empty(t.def); err != nil {
		return 0, err
	}
	columns := make([]ingest.Column, len(t.open))
	for i, position := range t.open {
		columns[i] = ingest.Column{Name: t.def.Columns[position].Name, Type: t.def.Columns[position].Type}
	}
	format, err := ingest.CopyFormat(&parse.Copy{Table: parse.TableName{Name: t.def.Name}, From: true}, columns)
	if err != nil {
		return 0, err
	}
	reader := ingest.NewReader(text, format, time.UTC, a.env.Now)
	defer reader.Close()
	rows, err := a.run(t.put, &copiedRows{applier: a, target: t, reader: reader})
	a.changes += rows
	return rows, err
}

// copiedRows completes the rows of a reader with defaults.
type copiedRows struct {
	*applier
	target *target
	reader *ingest.Reader
}

func (c *copiedRows) Next() (*vector.Batch, error) {
	read, err := c.reader.Next()
	if read == nil || err != nil {
		return nil, err
	}
	t := c.target
	whole := &vector.Batch{Rows: read.Rows, Columns: make([]*vector.Vector, len(t.def.Columns))}
	for i, position := range t.open {
		whole.Columns[position] = read.Columns[i]
	}
	for _, position := range t.closed {
		whole.Columns[position] = vector.New(t.def.Columns[position].Type.Class(), nil)
		if err := c.appendDefaults(whole.Columns[position], t, position, read.Rows); err != nil {
			return nil, err
		}
	}
	return whole, nil
}

// watchedReader remembers how its stream has failed.
type watchedReader struct {
	io.Reader
	err error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}
