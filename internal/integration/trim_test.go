//go:build integration

package integration

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

var chunkRows = regexp.MustCompile(`chunk rows: (\d+) before filter, (\d+) shipped`)

// expectShipped checks a query's one value, and the rows that it ships according to
// EXPLAIN ANALYZE and to the metrics.
func (s *server) expectShipped(conn *pgx.Conn, query string, answer, before, shipped int) {
	s.t.Helper()
	metrics := func() [2]int {
		return [2]int{int(s.metric("terrace_chunk_rows_before_filter_total")), int(s.metric("terrace_chunk_rows_shipped_total"))}
	}
	start := metrics()
	expect(s.t, conn, answer, query)
	if end := metrics(); end[0]-start[0] != before || end[1]-start[1] != shipped {
		s.t.Errorf("%s: the metrics went from %v to %v, want %d and %d more", query, start, end, before, shipped)
	}
	rows, _ := conn.Query(s.t.Context(), "EXPLAIN ANALYZE "+query)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	plan := strings.Join(lines, "\n")
	if found := chunkRows.FindAllStringSubmatch(plan, -1); err != nil || len(found) != 1 || found[0][1] != strconv.Itoa(before) || found[0][2] != strconv.Itoa(shipped) {
		s.t.Errorf("%s: want %d rows before filter and %d shipped, got (%v)\n%s", query, before, shipped, err, plan)
	}
}

// serveEvents has one chunk of 10,000 rows, a hundred for each tenant.
func serveEvents(t *testing.T) (*server, *pgx.Conn) {
	s := serve(t, t.TempDir(), "--workers", "1")
	conn := s.connect()
	execute(t, conn, "CREATE TABLE e (tenant int, id int, amount int, PRIMARY KEY (tenant, id)) WITH (upsert = true)")
	execute(t, conn, "INSERT INTO e SELECT i % 100, i, i FROM generate_series(0, 9999) i")
	return s, conn
}

func TestChunksAreTrimmed(t *testing.T) {
	t.Parallel()
	s, conn := serveEvents(t)
	defer s.stop(syscall.SIGTERM)
	execute(t, conn, "SET app.tenant = '7'")
	const (
		union = "SELECT count(id) FROM (SELECT id FROM e WHERE tenant = 7 UNION ALL SELECT id FROM e %s) u"
		join  = "SELECT count(*) FROM e a JOIN e b ON b.amount = a.amount + 1 WHERE a.tenant = 7 %s"
	)
	for _, test := range []struct {
		query           string
		answer, shipped int
	}{
		{"SELECT count(*) FROM e WHERE tenant = 7", 100, 100},
		{"SELECT count(*) FROM e WHERE tenant = 7 AND amount % 200 = 7", 50, 50},
		{"SELECT count(*) FROM e WHERE tenant = current_setting('app.tenant')::int", 100, 100},
		{"SELECT count(*) FROM e WHERE tenant = 7 AND random() < 0", 0, 100},
		{"SELECT count(*) FROM e WHERE tenant = 100", 0, 0},
		{"SELECT count(amount) FROM e", 10000, 10000},
		{"SELECT count(*) FROM e WHERE amount < 9000", 9000, 9000},
		{"SELECT count(*) FROM e WHERE amount < 9001", 9001, 10000},
		{fmt.Sprintf(union, ""), 10100, 10000},
		{fmt.Sprintf(union, "WHERE amount < 200"), 300, 298},
		{fmt.Sprintf(join, ""), 100, 10000},
		{fmt.Sprintf(join, "AND b.tenant = 8"), 100, 200},
	} {
		s.expectShipped(conn, test.query, test.answer, 10000, test.shipped)
	}

	execute(t, conn, "INSERT INTO e VALUES (7, 7, -1)")
	s.expectShipped(conn, "SELECT count(*) FROM e WHERE amount = 7", 0, 10001, 0)
	s.expectShipped(conn, "SELECT count(*) FROM e WHERE tenant = 7", 100, 10001, 100)
	execute(t, conn, "SET terrace.trim_chunks = off")
	s.expectShipped(conn, "SELECT count(*) FROM e WHERE amount = 7", 0, 10001, 10001)
}

func TestFailedTrimFailsNoQuery(t *testing.T) {
	t.Parallel()
	s, conn := serveEvents(t)
	defer s.stop(syscall.SIGTERM)
	// The trim meets the last tenant's rows, where the worker has long had its one.
	s.expectShipped(conn, "SELECT id FROM e WHERE tenant < 5 OR 1 / (tenant - 99) = 7 ORDER BY tenant, id LIMIT 1", 0, 10000, 10000)
	if failed := s.metric("terrace_chunk_trims_failed_total"); failed != 2 {
		t.Errorf("%v trims failed, want 2", failed)
	}
	s.await(`could not be trimmed.*sqlstate=(22012)`)
	_, err := conn.Exec(t.Context(), "SELECT count(*) FROM e WHERE 1 / (tenant - 99) = 7")
	refusal(t, err, "22012")
}

func TestWorkersUnmapDeletedFiles(t *testing.T) {
	t.Parallel()
	s, conn := serveEvents(t)
	defer s.stop(syscall.SIGTERM)
	maps := fmt.Sprintf("/proc/%d/maps", s.workers()[0])
	mapsCache := func() bool {
		mapped, err := os.ReadFile(maps)
		if err != nil {
			t.Skip(err)
		}
		return strings.Contains(string(mapped), "/cache/")
	}
	for _, statements := range [][]string{{"DELETE FROM e WHERE tenant = 7", "VACUUM FULL"}, {"DROP TABLE e"}} {
		execute(t, conn, "CHECKPOINT")
		if expect(t, conn, 9999, "SELECT max(amount) FROM e"); !mapsCache() {
			t.Fatal("the worker does not map the server's cache")
		}
		for _, statement := range statements {
			execute(t, conn, statement)
		}
		eventually(t, "the worker unmaps the old columns", func() bool { return !mapsCache() })
	}
}
