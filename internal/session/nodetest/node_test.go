package nodetest

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// conn is a session whose client keeps the rows.
type conn struct {
	session.Client
	t       *testing.T
	session *session.Session
	columns []session.Column
	rows    []string
	onRows  func()
}

func (n *Node) connect(t *testing.T, role, database string) *conn {
	t.Helper()
	c := &conn{t: t, onRows: func() {}}
	var err error
	if c.session, err = n.Connect(t.Context(), session.Login{Database: database, Role: role, Client: c}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.session.Close)
	return c
}

func (n *Node) admin(t *testing.T) *conn {
	return n.connect(t, session.Superuser, session.DefaultDatabase)
}

func (c *conn) Columns(columns []session.Column) error {
	c.columns = columns
	return nil
}

func (c *conn) Rows(batch *vector.Batch, from, to int) error {
	c.onRows()
	for row := from; row < to; row++ {
		fields := make([]string, len(batch.Columns))
		for i, column := range batch.Columns {
			if !column.IsNull(row) {
				fields[i] = string(types.AppendText(nil, column.Value(row), c.columns[i].Type, c.session.Zone()))
			}
		}
		c.rows = append(c.rows, strings.Join(fields, "|"))
	}
	return nil
}

func (c *conn) Complete(session.Tag) error { return nil }

// expect checks a statement's rows, or its SQLSTATE.
func (c *conn) expect(text, want string) {
	c.t.Helper()
	c.rows = nil
	err := c.session.Query(text)
	if err != nil {
		c.rows = append(c.rows, string(pgerr.From(err).Code))
	}
	if got := strings.Join(c.rows, "; "); got != want {
		c.t.Errorf("%s: got %q (%v), want %q", text, got, err, want)
	}
}

func TestWhoSeesWhatOfNodes(t *testing.T) {
	c := New(t)
	first, second := c.Start(session.Config{}), c.Start(session.Config{})
	admin := first.admin(t)
	for _, text := range []string{"CREATE ROLE ann LOGIN", "CREATE DATABASE shop OWNER ann"} {
		admin.expect(text, "")
	}
	const nodes = "SELECT node, state, local, writes, address IS NULL, memory_used IS NULL FROM terrace.nodes"
	ann := second.connect(t, "ann", "shop")
	ann.expect("CREATE TABLE t (a int)", "")
	ann.expect(nodes, "1|serving|f||t|t; 2|serving|t|shop|t|t")
	first.connect(t, "ann", "shop").expect("SELECT count(*) FROM t", "0")
	admin.expect(nodes, "1|serving|t|main|f|f; 2|serving|f|shop|f|t")
}

func TestARollingRestartFailsNoRead(t *testing.T) {
	c := New(t)
	writer := c.Start(session.Config{})
	first := writer.admin(t)
	first.expect("CREATE TABLE t (a int); INSERT INTO t VALUES (7)", "")
	first.session.Close()
	nodes := []*Node{writer, c.Start(session.Config{}), c.Start(session.Config{})}
	for round := range 2 * len(nodes) {
		var stop atomic.Bool
		var reading sync.WaitGroup
		for _, n := range nodes[1:] {
			reader := n.admin(t)
			reading.Go(func() {
				defer reader.session.Close()
				for !stop.Load() && !t.Failed() {
					reader.expect("SELECT max(a) FROM t", "7")
				}
			})
		}
		nodes[0].Drain(t.Context())
		if err := nodes[0].Close(); err != nil {
			t.Error(err)
		}
		nodes = append(nodes[1:], c.Start(session.Config{}))
		stop.Store(true)
		reading.Wait()
		last := nodes[2].admin(t)
		last.expect("INSERT INTO t VALUES (0); SELECT count(*) FROM t", fmt.Sprint(round+2))
		last.session.Close()
	}
}

func TestDrainLetsAStatementFinish(t *testing.T) {
	c := New(t)
	n := c.Start(session.Config{})
	c.Start(session.Config{})
	busy, idle := n.admin(t), n.admin(t)
	var draining sync.WaitGroup
	busy.onRows = sync.OnceFunc(func() {
		draining.Go(func() { n.Drain(t.Context()) })
		for idle.session.Query("SELECT 1") == nil {
			idle.rows = nil
		}
	})
	if err := busy.session.Query("SELECT g FROM generate_series(1, 10000) g"); err != nil || len(busy.rows) != 10000 {
		t.Errorf("got %d rows and %v", len(busy.rows), err)
	}
	draining.Wait()
	idle.expect("SELECT 1", "57P01")
	busy.expect("SELECT 1", "57P01")
	if err := n.Health(); !pgerr.Is(err, pgerr.AdminShutdown) {
		t.Errorf("got %v", err)
	}
}
