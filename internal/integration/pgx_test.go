//go:build integration

package integration

import (
	"fmt"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// endless is a query that runs until it is stopped.
const endless = "SELECT count(*) FROM generate_series(1, 1000000) a, generate_series(1, 1000000) b WHERE md5((a + b)::text) = ''"

func TestParametersInEveryMode(t *testing.T) {
	conn := serve(t, t.TempDir()).connect()
	execute(t, conn, `CREATE TABLE t (id int PRIMARY KEY, a bool, b smallint, c bigint, d real, e float8, f numeric(9, 3),
		g text, h date, i timestamptz, j interval, k varchar(5))`)
	type row struct {
		A    bool
		B    int16
		C    int64
		D    float32
		E, F float64
		G    string
		H, I time.Time
		J    time.Duration
		K    *string
	}
	day := time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
	want := row{true, -7, 1 << 60, 0.1, 1e-300, -12.125, `it's \ żółw`, day, day.Add(time.Hour + time.Microsecond), 90 * time.Minute, nil}
	for id, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec,
		pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		execute(t, conn, "INSERT INTO t VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
			mode, id, want.A, want.B, want.C, want.D, want.E, want.F, want.G, want.H, want.I, want.J, want.K)
		rows, _ := conn.Query(t.Context(), "SELECT a, b, c, d, e, f, g, h, i, j, k FROM t WHERE id = $1 AND g = $2 LIMIT $3", mode, id, want.G, 5)
		got, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[row])
		if got.I = got.I.UTC(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %+v, %v", mode, got, err)
		}
	}
}

func TestBatchIsOneTransaction(t *testing.T) {
	conn := serve(t, t.TempDir()).connect()
	execute(t, conn, "CREATE TABLE t (id int PRIMARY KEY)")
	send := func(ids ...int) error {
		var batch pgx.Batch
		for _, id := range ids {
			batch.Queue("INSERT INTO t VALUES ($1)", id)
		}
		return conn.SendBatch(t.Context(), &batch).Close()
	}
	if err := send(1, 2, 3); err != nil {
		t.Fatal(err)
	}
	refusal(t, send(4, 1, 5), "23505")
	expect(t, conn, 6, "SELECT sum(id) FROM t")
}

func TestBinaryCopy(t *testing.T) {
	const count = 50_000
	conn := serve(t, t.TempDir()).connect()
	execute(t, conn, "CREATE TABLE t (id bigint PRIMARY KEY, name text)")
	rows := pgx.CopyFromSlice(count, func(i int) ([]any, error) { return []any{i, fmt.Sprint("row ", i)}, nil })
	if n, err := conn.CopyFrom(t.Context(), pgx.Identifier{"t"}, []string{"id", "name"}, rows); n != count || err != nil {
		t.Fatalf("copied %d rows: %v", n, err)
	}
	expect(t, conn, count, "SELECT count(*) FROM t WHERE name = 'row ' || id")
}

func TestBadCopyRowChangesNothing(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	conn := s.connect()
	execute(t, conn, "CREATE TABLE t (id int PRIMARY KEY, amount int) WITH (upsert = true)")
	execute(t, conn, "INSERT INTO t VALUES (1, 7)")
	var data strings.Builder
	for id := range 300_000 {
		fmt.Fprintf(&data, "%d,1\n", id)
	}
	data.WriteString("300000,many\n300001,1\n")
	_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "COPY t FROM STDIN (FORMAT csv)")
	if where := refusal(t, err, "22P02"); !strings.Contains(where, "line 300001, column amount") {
		t.Errorf("the error is placed at %q", where)
	}
	expect(t, conn, 7, "SELECT sum(amount) FROM t")
	s.stop(syscall.SIGKILL)
	expect(t, serve(t, dir).connect(), 7, "SELECT sum(amount) FROM t")
}

func TestCancel(t *testing.T) {
	conn := serve(t, t.TempDir()).connect()
	ended := make(chan error)
	go func() {
		_, err := conn.Exec(t.Context(), endless)
		ended <- err
	}()
	// A request that arrives before the query has no effect, so it is repeated.
	for {
		select {
		case err := <-ended:
			refusal(t, err, "57014")
			expect(t, conn, 1, "SELECT 1")
			return
		case <-time.After(200 * time.Millisecond):
			if err := conn.PgConn().CancelRequest(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestLoginIsChecked(t *testing.T) {
	s := serve(t, t.TempDir())
	for url, code := range map[string]string{
		"postgres://admin:wrong@" + s.pg + "/main":               "28P01",
		"postgres://nobody:" + password + "@" + s.pg + "/main":   "28P01",
		"postgres://admin:" + password + "@" + s.pg + "/no_such": "3D000",
	} {
		_, err := pgx.Connect(t.Context(), url)
		refusal(t, err, code)
	}
}

func TestDatabasesAreSeparate(t *testing.T) {
	s := serve(t, t.TempDir())
	first := s.connect()
	execute(t, first, "CREATE DATABASE other")
	second := connect(t, s.url()+"?dbname=other")
	for i, conn := range []*pgx.Conn{first, second} {
		execute(t, conn, "CREATE TABLE t (n int)")
		execute(t, conn, "INSERT INTO t VALUES ($1)", i+1)
	}
	expect(t, first, 1, "SELECT sum(n) FROM t")
	expect(t, second, 2, "SELECT sum(n) FROM t")
}
