package worker_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/worker"
	"github.com/terrace/terrace/internal/worker/workertest"
)

// living returns the subprocesses that have not ended, once there are so many.
func living(t *testing.T, config worker.Config) (pids []int) {
	t.Helper()
	eventually(t, "all workers run", func() bool {
		pids = slices.DeleteFunc(workertest.Started(t, config), func(pid int) bool { return syscall.Kill(pid, 0) != nil })
		return len(pids) == config.Processes
	})
	return pids
}

func signal(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		t.Fatal(err)
	}
}

func TestWhatTravels(t *testing.T) {
	_, conn := startServer(t, workertest.Config(t, 1))
	expectPlan(t, conn, "SELECT count(*) FROM numbers WHERE n > 99990", "Exchange", "rows=10 ")
	expectRefusal(t, conn, "22012", "SELECT sum(1 / (n - 70000)) FROM numbers")
	expectRefusal(t, conn, "42704", "SELECT max(n || current_setting('no.such')) FROM numbers")
	expect(t, conn, 7, "SELECT max(CASE WHEN n = 0 THEN current_setting('no.such')::int ELSE 7 END) FROM numbers")
	expect(t, conn, true, "SELECT max(now() + n * interval '0 s') > timestamptz '2020-01-01' FROM numbers")
	for _, zone := range []string{"'Asia/Tokyo'", "-3.5", "0.01", "'UTC+3'", "'CET-1CEST,M3.5.0,M10.5.0/3'", "'UTC'"} {
		execute(t, conn, "SET TIME ZONE "+zone)
		expect(t, conn, true, `SELECT (SELECT max((timestamptz '2020-07-01 00:00Z' + n * interval '0 s')::text) FROM numbers)
			= timestamptz '2020-07-01 00:00Z'::text`)
	}

	rows, _ := conn.Query(t.Context(), "SELECT repeat('x', n * 1000) FROM numbers WHERE n BETWEEN 1 AND 100 ORDER BY n")
	n := 0
	for rows.Next() {
		if n++; string(rows.RawValues()[0]) != strings.Repeat("x", n*1000) {
			t.Fatalf("row %d is wrong", n)
		}
	}
	if n != 100 {
		t.Errorf("%d rows of long texts: %v", n, rows.Err())
	}
}

// The role's limit is just enough for one such statement, which so finds out
// whether the one before it has stopped in the worker.
func TestStoppingReachesTheWorker(t *testing.T) {
	s, admin := startServer(t, workertest.Config(t, 2))
	execute(t, admin, "CREATE ROLE reader LOGIN PASSWORD '"+password+"'")
	execute(t, admin, "GRANT CONNECT ON DATABASE main TO reader")
	execute(t, admin, "GRANT SELECT ON numbers TO reader")
	execute(t, admin, "ALTER ROLE reader SET max_memory = '64MB'")
	const wide = "WITH w AS MATERIALIZED (SELECT n, repeat('x', 200) || n AS s FROM numbers) "
	const short, long = wide + "SELECT max(a.s) FROM w a, w b WHERE a.n = b.n", wide + "SELECT a.s, b.n FROM w a, w b"
	conn, other := s.connect("reader"), s.connect("reader")
	isFree := func() bool {
		_, err := other.Exec(t.Context(), short)
		return err == nil
	}
	execute(t, other, short)

	execute(t, conn, "BEGIN")
	front := conn.PgConn().Frontend()
	front.Send(&pgproto3.Parse{Query: long})
	front.Send(&pgproto3.Bind{DestinationPortal: "p"})
	for range 2 {
		front.Send(&pgproto3.Execute{Portal: "p", MaxRows: 3})
	}
	front.Send(&pgproto3.Sync{})
	if err := front.Flush(); err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for counts["*pgproto3.ReadyForQuery"] == 0 {
		message, err := front.Receive()
		if err != nil {
			t.Fatal(err)
		}
		counts[fmt.Sprintf("%T", message)]++
	}
	if counts["*pgproto3.DataRow"] != 6 || counts["*pgproto3.PortalSuspended"] != 2 {
		t.Fatalf("the portal gave %v", counts)
	}
	expect(t, conn, 5e9, sumOfNumbers)
	expectRefusal(t, other, "53200", short)
	execute(t, conn, "COMMIT")
	eventually(t, "the portal's fragment ends", isFree)

	execute(t, conn, "SET statement_timeout = '200ms'")
	expectRefusal(t, conn, "57014", wide+"SELECT count(*) FROM w a, w b, w c WHERE a.n + b.n + c.n = length(a.s) - 999999")
	eventually(t, "the cancelled fragment ends", isFree)

	execute(t, admin, "SELECT *, pg_backend_pid() FROM ("+allPairs+") p (n) WHERE n <> pg_backend_pid() + 0 * random() LIMIT 5000")
}

func TestReadOutlivesItsWorker(t *testing.T) {
	config := workertest.Config(t, 1)
	s, conn := startServer(t, config)
	expect(t, conn, 5e9, sumOfNumbers)
	pid, watcher := living(t, config)[0], s.connect(session.Superuser)
	signal(t, pid, syscall.SIGSTOP)
	if _, err := syscall.Wait4(pid, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		expect(t, conn, 5e9, sumOfNumbers)
	}()
	eventually(t, "the read waits", func() (waits bool) {
		return watcher.QueryRow(t.Context(), "SELECT count(*) > 1 FROM terrace.queries").Scan(&waits) == nil && waits
	})
	signal(t, pid, syscall.SIGKILL)
	<-done

	rows, err := conn.Query(t.Context(), allPairs)
	if err != nil || !rows.Next() {
		t.Fatal(err, rows.Err())
	}
	signal(t, living(t, config)[0], syscall.SIGKILL)
	rows.Close()
	expectCode(t, rows.Err(), "58000")
	expect(t, conn, 5e9, sumOfNumbers)
}

func TestRunawayTakesOnlyOneSeat(t *testing.T) {
	config := workertest.Config(t, 2)
	config.ProcessMemory = 48 << 20
	_, conn := startServer(t, config)
	before := living(t, config)
	expectRefusal(t, conn, "53200", `WITH w AS MATERIALIZED (SELECT n, repeat('x', 600) || n AS s FROM numbers)
		SELECT count(*) FROM w a, w b, w c WHERE a.n + b.n + c.n = length(a.s) - 999999`)
	expect(t, conn, 5e9, sumOfNumbers)
	spared := slices.DeleteFunc(living(t, config), func(pid int) bool { return !slices.Contains(before, pid) })
	if started := workertest.Started(t, config); len(spared) != 1 || len(started) != 4 {
		t.Errorf("of %v, %v was spared, and %v were started", before, spared, started)
	}
}

func TestWorkerThatCannotStart(t *testing.T) {
	config := workertest.Config(t, 1)
	config.Command[2] += "/missing"
	_, conn := startServer(t, config)
	expectRefusal(t, conn, "58000", sumOfNumbers)

	config.Command[0] += ".missing"
	if _, err := session.Open(session.Config{Dir: t.TempDir(), Workers: config}); err == nil {
		t.Error("a server has opened without its workers' command")
	}
}
