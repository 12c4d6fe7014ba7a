package feed

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Load is rows that are ready to become all those of a table.
type Load struct {
	def   *catalog.Table
	stage *storage.Txn
	rows  int64
}

// Load reads a stream in COPY's text format, with the named columns, for a table that is
// committed and is to be as def says. It takes no lock, and any goroutine may call it. An
// error of the stream is returned as it is.
func (f *Feed) Load(ctx context.Context, def *catalog.Table, columns []string, text io.Reader) (*Load, error) {
	monitor := f.config.Monitor
	monitor.update(func(s *Status) { s.Copying = def.ID })
	defer monitor.update(func(s *Status) { s.Copying = 0 })
	d, err := withTable(ctx, f.config.Database, def)
	if err != nil {
		return nil, classify(err)
	}
	l, stream := &Load{def: d.Table(def.ID)}, &watchedReader{Reader: text}
	l.stage = f.config.Database.Stage(l.def)
	err = Guard(func() (err error) {
		l.rows, err = newApplier(ctx, &f.config, l.stage).load(d, def.ID, columns, stream)
		return err
	})
	if err != nil {
		l.Close()
		return nil, cmp.Or(stream.err, classify(err))
	}
	return l, nil
}

// withTable returns the latest catalog with a table as def says, but for its foreign keys,
// which only the commit can check. A key that comes twice is then an error.
func withTable(ctx context.Context, db *storage.Database, def *catalog.Table) (*catalog.Database, error) {
	snapshot, err := db.Latest(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	if snapshot.Catalog().Table(def.ID) == nil {
		return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, def.Name)
	}
	alone := def.Clone()
	alone.Upsert, alone.ForeignKeys = false, nil
	return snapshot.Catalog().AlterTable(alone)
}

// Close frees the rows, unless a table has them.
func (l *Load) Close() { l.stage.Rollback() }

// Replace makes the rows of a load all those of the table, as one more change. It fails,
// for now, unless the table is as the load expected, or only has more columns.
func (t *Table) Replace(l *Load) error {
	return t.feed.inOrder(func(a *applier) error {
		def, err := a.txn.LockByID(a.ctx, t.target.def.ID)
		if err != nil {
			return err
		}
		if def == nil || !l.satisfies(def) {
			return errReshaped
		}
		if err := a.txn.Adopt(a.ctx, def, l.stage); err != nil {
			return err
		}
		a.noteEmptied(def.ID)
		a.changes += l.rows
		return nil
	})
}

// satisfies reports whether the rows were held to all that a table asks of each.
func (l *Load) satisfies(def *catalog.Table) bool {
	for _, column := range def.Columns {
		loaded := catalog.Column{NotNull: !column.Missing.IsNull()}
		if i := l.def.Position(column.ID); i >= 0 {
			loaded = l.def.Columns[i]
		}
		if column.NotNull && !loaded.NotNull || column.Generated != loaded.Generated {
			return false
		}
	}
	return slices.EqualFunc(def.Checks, l.def.Checks, func(a, b catalog.Check) bool { return a.SQL == b.SQL })
}

func (a *applier) load(d *catalog.Database, id catalog.TableID, names []string, text io.Reader) (int64, error) {
	a.renew()
	t, err := newTarget(d, id, names)
	if err != nil {
		return 0, err
	}
	put, _, err := a.bind(d, t.def)
	if err != nil {
		return 0, err
	}
	put.Referrers, t.defaults = nil, defaultsOf(put)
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
	return a.run(write.Compile(put.Write), &copiedRows{applier: a, target: t, reader: reader})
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
