package worker_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/worker"
	"github.com/terrace/terrace/internal/worker/workertest"
)

const (
	password = "secret"
	// The table numbers holds 1 to 100,000 in a segment, and one more row in memory.
	createNumbers = "CREATE TABLE numbers (n int); INSERT INTO numbers SELECT generate_series(1, 100000); CHECKPOINT; INSERT INTO numbers VALUES (-50000)"
	sumOfNumbers  = "SELECT sum(n)::bigint FROM numbers"
	// allPairs has more rows than any test can wait for.
	allPairs = "SELECT a.n + b.n FROM numbers a, numbers b"
)

func TestMain(m *testing.M) { workertest.Main(m) }

// server is an engine behind PostgreSQL's protocol.
type server struct {
	t       testing.TB
	address string
}

// startServer returns a server that has the table numbers, and a connection to it.
func startServer(t *testing.T, workers worker.Config) (*server, *pgx.Conn) {
	t.Helper()
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Workers: workers, Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	s := serve(t, engine)
	conn := s.connect(session.Superuser)
	execute(t, conn, createNumbers)
	return s, conn
}

func serve(t testing.TB, engine *session.Engine) *server {
	t.Helper()
	if err := engine.InitPassword(func() (string, error) { return password, nil }); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	door := pgwire.NewServer(engine, pgwire.Config{})
	go door.Serve(listener)
	t.Cleanup(door.Close)
	return &server{t, listener.Addr().String()}
}

func (s *server) connect(role string) *pgx.Conn {
	s.t.Helper()
	conn, err := pgx.Connect(s.t.Context(), "postgres://"+role+":"+password+"@"+s.address+"/"+session.DefaultDatabase+"?sslmode=disable")
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(s.t.Context())) })
	return conn
}

func execute(t testing.TB, conn *pgx.Conn, sql string) {
	t.Helper()
	if _, err := conn.Exec(t.Context(), sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

func expect[T comparable](t *testing.T, conn *pgx.Conn, want T, sql string) {
	t.Helper()
	var got T
	if err := conn.QueryRow(t.Context(), sql).Scan(&got); err != nil || got != want {
		t.Errorf("%s gave %v, %v; want %v", sql, got, err, want)
	}
}

func expectCode(t *testing.T, err error, code string) {
	t.Helper()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want SQLSTATE %s", err, code)
	}
}

func expectRefusal(t *testing.T, conn *pgx.Conn, code, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	expectCode(t, err, code)
}

// expectPlan checks that what EXPLAIN ANALYZE says of a query has some texts.
func expectPlan(t *testing.T, conn *pgx.Conn, sql string, texts ...string) {
	t.Helper()
	rows, _ := conn.Query(t.Context(), "EXPLAIN ANALYZE "+sql)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, text := range texts {
		if plan := strings.Join(lines, "\n"); err != nil || !strings.Contains(plan, text) {
			t.Errorf("no %q in the plan of %s: %v\n%s", text, sql, err, plan)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("it never happens that %s", what)
		}
	}
}
