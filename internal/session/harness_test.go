package session

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// conn is a session with a client that writes down all it is told.
type conn struct {
	*Session
	t       testing.TB
	columns []Column
	events  []string
	// input is what COPY FROM reads.
	input  string
	err    *pgerr.Error
	onRows func()
}

// writers has the writer for each engine of TestAwayFromWriter.
var writers sync.Map

// storageTxnOf returns the one that has a session's locks, which may be its twin's.
func storageTxnOf(s *Session) *storage.Txn {
	stored, away := writers.Load(s.engine)
	if !away {
		return s.txn.data
	}
	writer := stored.(*Engine)
	writer.mu.Lock()
	defer writer.mu.Unlock()
	for _, twin := range writer.sessions {
		if twin.pid == s.pid {
			// The twin has taken this lock since it last wrote the field.
			twin.activity()
			return twin.txn.data
		}
	}
	return nil
}

func openEngine(t testing.TB, dir string) *Engine {
	t.Helper()
	if strings.HasPrefix(t.Name(), "TestAwayFromWriter/") {
		writer, other := twoNodes(t)
		writers.Store(other.Engine, writer.Engine)
		t.Cleanup(func() { writers.Delete(other.Engine) })
		return other.Engine
	}
	e, err := Open(Config{Dir: dir, Memory: 256 << 20})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
		if used := e.pool.Used(); used != 0 {
			t.Errorf("%d bytes were never freed", used)
		}
	})
	return e
}

func connect(t testing.TB, e *Engine, database string) *conn {
	t.Helper()
	c := &conn{t: t}
	var err error
	if c.Session, err = e.Connect(t.Context(), Login{Database: database, Role: Superuser, Client: c}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func newConn(t testing.TB) *conn {
	t.Helper()
	return connect(t, openEngine(t, t.TempDir()), DefaultDatabase)
}

func (c *conn) Columns(columns []Column) error {
	c.columns = columns
	return nil
}

func (c *conn) Rows(batch *vector.Batch, from, to int) error {
	if c.onRows != nil {
		c.onRows()
	}
	for row := from; row < to; row++ {
		fields := make([]string, len(batch.Columns))
		for i, column := range batch.Columns {
			if fields[i] = "NULL"; !column.IsNull(row) {
				fields[i] = string(types.AppendText(nil, column.Value(row), c.columns[i].Type, c.Zone()))
			}
		}
		c.events = append(c.events, strings.Join(fields, "|"))
	}
	return nil
}

func (c *conn) Complete(tag Tag) error {
	c.events = append(c.events, tag.String())
	return nil
}

func (c *conn) Notice(severity Severity, notice *pgerr.Error) {
	c.events = append(c.events, fmt.Sprint(severity, " ", notice.Code))
}

func (c *conn) CopyIn(int, bool) (io.Reader, error) { return strings.NewReader(c.input), nil }

func (c *conn) CopyOut(int, bool) (io.WriteCloser, error) { return copyOut{c}, nil }

type copyOut struct{ *conn }

func (c copyOut) Write(row []byte) (int, error) {
	c.events = append(c.events, strings.TrimSuffix(string(row), "\n"))
	return len(row), nil
}

func (copyOut) Close() error { return nil }

// outcome returns what the client was told since the last call, and then the
// SQLSTATE of err.
func (c *conn) outcome(err error) string {
	if c.err = nil; err != nil {
		c.err = pgerr.From(err)
		c.events = append(c.events, string(c.err.Code))
	}
	events := c.events
	c.events = nil
	return strings.Join(events, "; ")
}

func (c *conn) check(what string, err error, want string) {
	c.t.Helper()
	if got := c.outcome(err); got != want {
		c.t.Errorf("%s\n got: %s\nwant: %s\n err: %v", what, got, want, err)
	}
}

// expect runs pairs of a text and its outcome.
func (c *conn) expect(pairs ...string) {
	c.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		c.check(pairs[i], c.Query(pairs[i]), pairs[i+1])
	}
}

func (c *conn) must(text string) {
	c.t.Helper()
	if err := c.Query(text); err != nil {
		c.t.Fatalf("%s: %v", text, err)
	}
	c.events = nil
}

func (c *conn) prepare(name, text string) *Statement {
	c.t.Helper()
	if err := c.Prepare(name, text, nil); err != nil {
		c.t.Fatalf("%s: %v", text, err)
	}
	return c.statements[name]
}

func (c *conn) bind(name string, statement *Statement, arguments ...types.Value) {
	c.t.Helper()
	if err := c.Bind(name, statement, arguments, nil); err != nil {
		c.t.Fatal(err)
	}
}

func (c *conn) execute(name string, limit int64, want string) {
	c.t.Helper()
	p, err := c.Portal(name)
	if err == nil {
		c.columns = p.Statement.Columns
		var suspended bool
		if suspended, err = c.Execute(p, limit); suspended {
			c.events = append(c.events, "suspended")
		}
	}
	c.check("execute "+name, err, want)
}
