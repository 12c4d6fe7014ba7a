//go:build integration

package integration

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// At this rate a quota admits one query, and no other for as long as a test takes.
const once = "0.001"

func (s *server) connectAs(role, database string) *pgx.Conn {
	s.t.Helper()
	return connect(s.t, "postgres://"+role+":"+password+"@"+s.pg+"/"+database)
}

func exceeds(t *testing.T, conn *pgx.Conn, sql string, arguments ...any) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql, arguments...)
	refusal(t, err, "54T01")
}

func TestAQuotaSpansBothProtocolsAndARestart(t *testing.T) {
	const count = "SELECT count(*) FROM t"
	dir := t.TempDir()
	s := serve(t, dir)
	s.web("admin").expect("POST /databases/shop/quotas?maxQueriesPerSecond="+once, "", http.StatusOK)
	execute(t, s.connect(), "CREATE DATABASE shop")
	conn, w := s.connectAs("admin", "shop"), s.web("admin", "database", "shop")
	execute(t, conn, "CREATE TABLE t (a int); INSERT INTO t VALUES (1)")

	expect(t, conn, 1, count+" WHERE a = $1", 1)
	if _, header := w.query(count, http.StatusTooManyRequests, `"54T01"`, `database \"shop\"`); len(header.Get("Retry-After")) < 3 {
		t.Errorf("got %v", header)
	}
	exceeds(t, conn, count+" WHERE a = $1", 1)
	execute(t, conn, "ALTER DATABASE shop SET max_qps = "+once)
	exceeds(t, conn, count)
	w.query("INSERT INTO t VALUES (2); SELECT 1", http.StatusOK)
	w.expect("GET /metrics", "", http.StatusOK, `terrace_queries_admitted_total{database="shop"} 1`+"\n",
		`terrace_queries_refused_total{database="shop"} 3`+"\n", `terrace_rows_written_total{database="shop"} 2`+"\n",
		"terrace_merges_total", "terrace_memory_used_bytes", `terrace_statement_duration_seconds_count{database="shop"}`)

	s.stop(syscall.SIGKILL)
	s = serve(t, dir)
	conn, w = s.connectAs("admin", "shop"), s.web("admin", "database", "shop")
	w.expect("GET /databases/shop/quotas", "", http.StatusOK, `"`+once+`"`)
	w.query(count, http.StatusOK, "[[2]]")
	exceeds(t, conn, count)
	w.expect("POST /databases/shop/quotas", "", http.StatusOK, "null")
	expect(t, conn, 2, count)
}

func TestTenantsOfASharedTable(t *testing.T) {
	const notes = "SELECT note FROM notes"
	s := serve(t, t.TempDir())
	admin := s.connect()
	for _, sql := range []string{
		"CREATE TABLE notes (tenant int PRIMARY KEY, note text)", "INSERT INTO notes VALUES (1, 'one'), (2, 'two'), (3, 'three')",
		"ALTER TABLE notes ENABLE ROW LEVEL SECURITY", "CREATE POLICY own ON notes USING (tenant = current_setting('terrace.tenant')::int)",
		"CREATE ROLE app LOGIN PASSWORD '" + password + "'", "CREATE ROLE pinned LOGIN PASSWORD '" + password + "'",
		"ALTER ROLE pinned SET terrace.tenant = '3'", "GRANT CONNECT ON DATABASE main TO app, pinned", "GRANT SELECT ON notes TO app, pinned",
		"ALTER DATABASE main SET tenant_max_qps = " + once, "ALTER TENANT '2' SET max_qps = 1000",
	} {
		execute(t, admin, sql)
	}
	conn := s.connectAs("app", "main")
	execute(t, conn, "SET terrace.tenant = '1'")
	s.web("app", "tenant", "1").query(notes, http.StatusOK, `[["one"]]`)
	exceeds(t, conn, notes)
	execute(t, conn, "SET terrace.tenant = '2'")
	expect(t, conn, "two", notes)
	s.web("app", "tenant", "2").query(notes, http.StatusOK, `[["two"]]`)

	s.web("pinned", "tenant", "2").query(notes, http.StatusForbidden)
	s.web("pinned").query(notes, http.StatusOK, `[["three"]]`)
	s.web("app", "tenant", "3").query(notes, http.StatusTooManyRequests, `tenant \"3\"`)

	w := s.web("app", "tenant", "2")
	w.query(notes, http.StatusOK)
	execute(t, admin, "REVOKE CONNECT ON DATABASE main FROM app")
	w.query(notes, http.StatusForbidden)
	execute(t, admin, "ALTER ROLE app NOLOGIN")
	w.query(notes, http.StatusUnauthorized)
}

func TestLogsAndMetricsHoldNoSecret(t *testing.T) {
	s := serve(t, t.TempDir(), "--slow-query", "1ns", "--log-format", "json")
	w := s.web("admin")
	w.query("CREATE ROLE ann LOGIN /* hush0 */ PASSWORD 'hush1'", http.StatusOK)
	w.query("ALTER ROLE ann PASSWORD $$hush2$$", http.StatusOK)
	w.query("ALTER ROLE ann PASSWORD hush3", http.StatusBadRequest)
	w.query("SELECT 'hush4'::int", http.StatusBadRequest)
	w.expect("POST /query/sql", `{"sql": "SELECT $1", "parameters": ["hush5"]}`, http.StatusOK)
	execute(t, s.connect(), "ALTER ROLE ann PASSWORD E'hush6'")
	s.web("ann").query("SELECT 1", http.StatusUnauthorized)
	metrics, _ := w.expect("GET /metrics", "", http.StatusOK)
	s.stop(syscall.SIGTERM)

	log := string(s.output())
	for _, want := range []string{`"statement":"alter role ann password ?"`, `"sqlstate":"22P02"`, `"msg":"password authentication failed","role":"ann"`} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s", want)
		}
	}
	if strings.Contains(log+metrics, "hush") || strings.Contains(log+metrics, password) {
		t.Errorf("a secret is in the log or in the metrics:\n%s", metrics)
	}
}
