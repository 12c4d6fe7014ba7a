//go:build integration

package integration

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

var crashRounds = flag.Int("rounds", 12, "how often the server is killed")

const (
	writers = 4
	// A writer's nth write adds stepRows rows and sets its counterRows rows to n. In the
	// same transaction it deletes its row in one more table, and puts n there.
	stepRows    = 20
	counterRows = 5
)

// TestKillLosesNoAcknowledgedWrite kills the server while it writes, flushes and
// compacts. Afterwards each writer must find exactly its first n writes, whole,
// where n is the number acknowledged or one more.
func TestKillLosesNoAcknowledgedWrite(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	execute(t, s.connect(), `CREATE TABLE t (writer int, id int, step int NOT NULL, note text, PRIMARY KEY (writer, id))
		WITH (upsert = true, sort_key = 'step')`)
	execute(t, s.connect(), "CREATE TABLE latest (writer int, step int)")
	var acknowledged [writers]int64
	random := rand.New(rand.NewPCG(1, 2))
	for range *crashRounds {
		var busy, started sync.WaitGroup
		for w := range writers {
			conn := s.connect()
			started.Add(1)
			busy.Go(func() { expectLostConnection(t, write(t.Context(), conn, w, &acknowledged[w], started.Done)) })
		}
		conn := s.connect()
		busy.Go(func() { expectLostConnection(t, maintain(t.Context(), conn)) })
		started.Wait()
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
		s.stop(syscall.SIGKILL)
		busy.Wait()

		s = serve(t, dir)
		for w := range writers {
			acknowledged[w] = verify(t, s.connect(), w, acknowledged[w])
		}
	}
}

// write goes on until it fails. It calls started after its first attempt.
func write(ctx context.Context, conn *pgx.Conn, writer int, acknowledged *int64, started func()) error {
	const sql = `INSERT INTO t SELECT $1::int, CASE WHEN g > 0 THEN ($2::int - 1) * $3::int + g ELSE g END, $2, md5(g::text)
		FROM generate_series(1 - $4::int, $3) g`
	started = sync.OnceFunc(started)
	for {
		var batch pgx.Batch
		batch.Queue(sql, writer, *acknowledged+1, stepRows, counterRows)
		batch.Queue("DELETE FROM latest WHERE writer = $1", writer)
		batch.Queue("INSERT INTO latest VALUES ($1, $2)", writer, *acknowledged+1)
		err := conn.SendBatch(ctx, &batch).Close()
		started()
		if err != nil {
			return err
		}
		*acknowledged++
	}
}

func maintain(ctx context.Context, conn *pgx.Conn) error {
	for {
		for _, sql := range []string{"CHECKPOINT", "CHECKPOINT", "VACUUM"} {
			time.Sleep(30 * time.Millisecond)
			if _, err := conn.Exec(ctx, sql); err != nil {
				return err
			}
		}
	}
}

func expectLostConnection(t *testing.T, err error) {
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		t.Errorf("before the kill: %v", refused)
	}
}

// verify returns how many of a writer's writes are there.
func verify(t *testing.T, conn *pgx.Conn, writer int, acknowledged int64) int64 {
	t.Helper()
	steps := scalar[int64](t, conn, "SELECT max(step) FROM t WHERE writer = $1", writer)
	if steps != acknowledged && steps != acknowledged+1 {
		t.Fatalf("writer %d has %d writes, but %d were acknowledged", writer, steps, acknowledged)
	}
	expect(t, conn, steps, "SELECT sum(step) FROM latest WHERE writer = $1", writer)
	expect(t, conn, steps*stepRows+counterRows, "SELECT count(*) FROM t WHERE writer = $1", writer)
	expect(t, conn, counterRows, "SELECT count(DISTINCT id) FROM t WHERE writer = $1 AND id <= 0 AND step = $2", writer, steps)
	expect(t, conn, steps*stepRows, `SELECT count(DISTINCT id) FROM t
		WHERE writer = $1 AND id > 0 AND step = (id - 1) / $2 + 1 AND note = md5(((id - 1) % $2 + 1)::text)`, writer, stepRows)
	return steps
}
