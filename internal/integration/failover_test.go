//go:build integration

package integration

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/terrace/terrace/internal/servicetest"
)

const (
	takeOverLimit = 10 * time.Second

	createCounter = "CREATE TABLE counter (id int PRIMARY KEY, n int); INSERT INTO counter VALUES (1, 0)"
	increment     = "UPDATE counter SET n = n + 1"
	readCounter   = "SELECT n FROM counter"
)

func testTakeOver(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int)")
	writer, others := c.roles()
	conn := others[0].connect()
	execute(t, writer.connect(), "INSERT INTO t (n) VALUES (1); INSERT INTO t (n) VALUES (2)")
	writer.stop(syscall.SIGKILL)

	ctx, cancel := context.WithTimeout(t.Context(), takeOverLimit)
	defer cancel()
	if _, err := conn.Exec(ctx, "INSERT INTO t (n) VALUES (4)"); err != nil {
		t.Fatal(err)
	}
	expect(t, others[1].connect(), 7, "SELECT sum(n) FROM t")
	writer.start()
	expect(t, writer.connect(), 3, "SELECT count(DISTINCT id) FROM t")
}

func testPausedWriter(t *testing.T, c *cluster) {
	testDeposed(t, c, func(n *node) { n.signal(syscall.SIGSTOP) }, func(n *node) { n.signal(syscall.SIGCONT) })
}

// The writer keeps S3, so only the fence is in its way.
func testCutOffWriter(t *testing.T, c *cluster) {
	testDeposed(t, c, func(n *node) {
		n.links((*servicetest.Proxy).BlackHole)
		n.toS3.Restore()
	}, func(n *node) {
		time.Sleep(time.Second) // The time in which it could do harm.
		n.links((*servicetest.Proxy).Restore)
	})
}

// testDeposed gives a writer that has been replaced, and cannot know it, a read and a commit.
func testDeposed(t *testing.T, c *cluster, isolate, rejoin func(*node)) {
	execute(t, c.grow(3).nodes[0].connect(), createCounter)
	old, others := c.roles()
	reader, stale, conn := old.connect(), old.connect(), others[0].connect()
	expect(t, reader, 0, readCounter)
	execute(t, stale, "BEGIN; UPDATE counter SET n = -1")

	isolate(old)
	eventually(t, "another node has taken over", func() bool { return others[0].writerOf("main") != old })
	execute(t, conn, increment)
	// The old writer's next place in the log is now free again, unless a fence stays.
	execute(t, conn, "CHECKPOINT")
	execute(t, conn, "VACUUM FULL")
	read, commit := reader.PgConn().Exec(t.Context(), readCounter), stale.PgConn().Exec(t.Context(), "COMMIT")
	rejoin(old)

	if results, err := read.ReadAll(); err == nil && string(results[0].Rows[0][0]) != "1" {
		t.Errorf("the old writer read %s", results[0].Rows[0][0])
	}
	if err := commit.Close(); err == nil {
		t.Error("the old writer committed")
	}
	execute(t, old.connect(), increment)
	for _, conn := range c.connectAll() {
		expect(t, conn, 2, readCounter)
	}
}

func testLostAnswers(t *testing.T, c *cluster) {
	execute(t, c.grow(2).nodes[0].connect(), createCounter)
	writer, others := c.roles()
	direct, forwarded := writer.connect(), others[0].connect()

	// The writer reads the object back, and finds it to be its own.
	writer.toS3.DropAnswer()
	execute(t, direct, increment)
	expect(t, forwarded, 1, readCounter)

	// A broker cannot know, and must not send the write again.
	execute(t, forwarded, "BEGIN; "+increment)
	writer.fromPeers.HoldAnswers()
	commit := forwarded.PgConn().Exec(t.Context(), "COMMIT")
	eventually(t, "the commit is done", func() bool { return scalar[int](t, direct, readCounter) == 2 })
	writer.fromPeers.Cut()
	writer.fromPeers.Restore()
	refusal(t, commit.Close(), "08007")
	expect(t, others[0].connect(), 2, readCounter)
}

// large has segments enough for its scans to be spread over the nodes.
const (
	createLarge = "CREATE TABLE large (id int PRIMARY KEY, n int); INSERT INTO large SELECT g, 1 FROM generate_series(1, 4000000) g"
	sumLarge    = "SELECT sum(n) FROM large"
	largeRows   = 4_000_000
)

func testRollingRestart(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), createCounter+"; "+createLarge)
	var acknowledged atomic.Int64
	for _, restarted := range c.nodes {
		var (
			load sync.WaitGroup
			done atomic.Bool
		)
		// repeat runs do until the restart is over, and once more.
		repeat := func(n *node, do func(*pgx.Conn) error) {
			conn := n.connect()
			load.Go(func() {
				for last := false; !last; time.Sleep(10 * time.Millisecond) {
					last = done.Load()
					if err := do(conn); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		for _, n := range c.nodes {
			if n == restarted {
				continue
			}
			repeat(n, func(conn *pgx.Conn) error { return atLeast(t, conn, acknowledged.Load(), readCounter) })
			repeat(n, func(conn *pgx.Conn) error { return atLeast(t, conn, largeRows, sumLarge) })
			repeat(n, func(conn *pgx.Conn) error {
				_, err := conn.Exec(t.Context(), increment)
				acknowledged.Add(1)
				return err
			})
		}
		func() {
			defer load.Wait()
			defer done.Store(true)
			time.Sleep(300 * time.Millisecond)
			restarted.stop(syscall.SIGTERM)
			restarted.start()
			time.Sleep(300 * time.Millisecond)
		}()
		expect(t, restarted.connect(), acknowledged.Load(), readCounter)
	}
}

func atLeast(t *testing.T, conn *pgx.Conn, least int64, sql string) error {
	var got int64
	if err := conn.QueryRow(t.Context(), sql).Scan(&got); err != nil {
		return fmt.Errorf("%s: %w", sql, err)
	}
	if got < least {
		return fmt.Errorf("%s gave %d, want at least %d", sql, got, least)
	}
	return nil
}

func testWorkerNodeDies(t *testing.T, c *cluster) {
	execute(t, c.grow(3).nodes[0].connect(), createLarge)
	writer, others := c.roles()
	conn := writer.connect()
	expect(t, conn, largeRows, sumLarge)

	// Paused, the workers are sure to hold their fragments when they die.
	for _, n := range others {
		n.signal(syscall.SIGSTOP)
	}
	running := conn.PgConn().Exec(t.Context(), sumLarge)
	time.Sleep(300 * time.Millisecond)
	for _, n := range others {
		n.stop(syscall.SIGKILL)
	}
	if results, err := running.ReadAll(); err != nil || string(results[0].Rows[0][0]) != "4000000" {
		t.Fatalf("got %v, %v", results, err)
	}
	if writer.metric("terrace_fragments_retried_total") == 0 {
		t.Error("no fragment was retried")
	}
}

func testBackgroundWorkMoves(t *testing.T, c *cluster) {
	first := c.grow(2).nodes[0]
	execute(t, first.connect(), "CREATE DATABASE events")
	conn := first.connectAs("admin", "events")
	execute(t, conn, "CREATE TABLE t (at timestamptz NOT NULL) WITH (retention = '2 seconds', retention_column = 'at')")
	execute(t, conn, "INSERT INTO t VALUES (now()), (now() + interval '1 day')")
	writer := first.writerOf("events")
	writer.stop(syscall.SIGKILL)
	if writer == first {
		first = c.nodes[1]
	}
	// No statement uses the database, which would itself find it a writer.
	eventually(t, "the other node has taken over", func() bool { return first.writerOf("events") == first })
	conn = first.connectAs("admin", "events")
	eventually(t, "the old row is deleted", func() bool { return scalar[int](t, conn, "SELECT count(*) FROM t") == 1 })
}
