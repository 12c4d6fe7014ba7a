package postgres

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

var errChanged error = pgerr.New(pgerr.SerializationFailure, "a table changed on the source as its copy began")

// copier reads some tables as they are at one place in the source's log, beside the stream.
// Until it is done, only its own goroutine uses at, and the fields of its copies but table.
type copier struct {
	copies []*tableCopy
	at     lsn
	done   atomic.Bool
	// ended is closed once it is done or has failed.
	ended chan struct{}
	// held has the changes that the stream has brought for its tables, and heldBytes their size.
	held      []heldChange
	heldBytes int
}

// tableCopy is the copy of one table.
type tableCopy struct {
	table *table
	shape *shape
	// def is the table as it will be when it takes the rows.
	def  *catalog.Table
	rows *feed.Load
	// failure is a lasting error that concerns this table alone.
	failure error
}

func (c *copier) isDone() bool { return c != nil && c.done.Load() }

func (c *copier) close() {
	if c == nil {
		return
	}
	for _, each := range c.copies {
		if each.rows != nil {
			each.rows.Close()
		}
	}
}

// read ends at the first table that fails, which breaks the source's transaction.
func (c *copier) read(ctx context.Context, s *Source, f *feed.Feed) error {
	conn, err := s.connect(ctx, replication)
	if err != nil {
		return err
	}
	defer conn.close()
	if c.at, err = beginSnapshot(ctx, conn); err != nil {
		return err
	}
	shapes, err := s.shapes(ctx, conn, everyTable)
	if err != nil {
		return err
	}
	lock := func(t *tableCopy) error { return t.lock(ctx, conn, shapes) }
	load := func(t *tableCopy) error { return t.load(ctx, conn, f) }
	for _, step := range []func(*tableCopy) error{lock, load} {
		for _, t := range c.copies {
			if err := step(t); feed.IsLasting(err) {
				t.failure = err
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// lock keeps the table as the snapshot has it. To a snapshot, one that is truncated or rewritten later is empty.
func (t *tableCopy) lock(ctx context.Context, c connection, shapes []*shape) error {
	i := slices.IndexFunc(shapes, func(s *shape) bool { return s.OID == t.shape.OID })
	if i < 0 || drift(t.shape, shapes[i]) != following || !slices.EqualFunc(t.shape.Columns, shapes[i].Columns, sameLabels) {
		return errChanged
	}
	t.shape = shapes[i]
	// Unlike LOCK, this needs a privilege on only some column. The function is not bound by the snapshot.
	_, moved, err := queryOne[bool](ctx, c, "SELECT FROM "+t.from()+" LIMIT 0; SELECT to_json(true) FROM pg_class WHERE oid = ANY (ARRAY["+
		list(t.shape.Leaves, func(l leaf) string { return oidText(l.OID) })+"]::oid[]) AND relfilenode IS DISTINCT FROM pg_relation_filenode(oid)")
	if moved {
		return errChanged
	}
	return err
}

func sameLabels(a, b column) bool {
	return a.Enum == nil || b.Enum == nil || slices.Equal(a.Enum.Labels, b.Enum.Labels)
}

// from leaves out the tables that inherit from this one, which are published by themselves.
func (t *tableCopy) from() string {
	table := quote(t.shape.Schema) + "." + quote(t.shape.Name)
	if t.shape.Partitioned {
		return table
	}
	return "ONLY " + table
}

func (t *tableCopy) load(ctx context.Context, c connection, f *feed.Feed) (err error) {
	names := t.shape.columnNames()
	sql := "COPY (SELECT " + list(names, quote) + " FROM " + t.from() + " WHERE " + cmp.Or(t.shape.Filter, "true") + ") TO STDOUT"
	ctx, cancel := context.WithCancel(ctx)
	text, sent := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		sent.CloseWithError(feed.Guard(func() error { return c.copyTo(ctx, sent, sql) }))
	}()
	t.rows, err = f.Load(ctx, t.def, names, text)
	text.Close()
	cancel()
	<-ended
	return err
}
