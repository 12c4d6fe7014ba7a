package workload

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// longestRun is where a statement is cut off when its length is measured.
	longestRun = 2 * time.Second
	// timeoutsEach is at how many moments of its run a statement is stopped.
	timeoutsEach = 6
)

// series joins n texts, each formatted with its number.
func series(format, separator string, n int) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(texts, separator)
}

// longStatements each spend their time in another loop.
func longStatements() [][2]string {
	return [][2]string{
		{"Planning a list of 500,000", "EXPLAIN SELECT count(*) FROM w WHERE id IN (" + series("%d", ",", 500_000) + ")"},
		{"Planning 50,000 conditions", "EXPLAIN SELECT count(*) FROM w WHERE " + series("(id = %d AND k > %[1]d)", " OR ", 50_000)},
		{"Planning 256 tables", "EXPLAIN SELECT count(*) FROM w " + series("JOIN w w%d ON w%[1]d.k = w.k", " ", 255)},
		{"Planning 2,000 unions", "EXPLAIN " + series("SELECT max(t) FROM w WHERE k = %d", " UNION ALL ", 2000)},
		{"A join without matches", "SELECT count(*) FROM w a, w b WHERE a.id + b.id < 0"},
		{"A hash join", "SELECT count(*) FROM w a JOIN w b ON a.t = b.t"},
		{"Grouping", "SELECT max(n) FROM (SELECT count(*) n FROM w GROUP BY t) g"},
		{"A sort", "SELECT t FROM w ORDER BY t OFFSET 1000000000"},
		{"A percentile", "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY t) FROM w"},
		{"A window", "SELECT max(m) FROM (SELECT min(t) OVER (ORDER BY k, id ROWS 1000 PRECEDING) m FROM w) s"},
		{"Recursion", "WITH RECURSIVE r (n) AS (SELECT 1::int8 UNION SELECT n + 1 FROM r) SELECT count(*) FROM r"},
		{"A regular expression", `SELECT count(*) FROM w WHERE repeat(t, 100000) ~ '(\w+)(\w+)\2\1x'`},
		{"Long texts", "SELECT max(md5(repeat(t, 300))) FROM w"},
		{"Large numbers", "SELECT max(length(sqrt(factorial(20000) + id)::text)) FROM w"},
		{"An update", "BEGIN; UPDATE w SET k = k + 1"},
		{"Changing a column's type", "BEGIN; ALTER TABLE w ALTER k TYPE bigint"},
		{"A unique index", "BEGIN; CREATE UNIQUE INDEX ON w (t)"},
	}
}

// Timeouts measures by how much statements outlast their statement_timeout, which
// reaches them as a cancel does.
func (b *Bench) Timeouts(ctx context.Context) error {
	p := b.newProcess(b.Binary, "serve", "--slow-query", "0")
	defer p.remove()
	return p.session(ctx, func(conn system.Conn) error {
		err := system.Exec(ctx, conn, "CREATE TABLE w (id bigint PRIMARY KEY, k int, t text)",
			fmt.Sprintf("INSERT INTO w SELECT g, g %% 1000, md5(g::text) FROM generate_series(1, %d) g", b.Rows), "CHECKPOINT")
		report := table{{"Statement", "Runs for ms", "Longest delay ms"}}
		for _, statement := range longStatements() {
			var length, worst time.Duration
			if err == nil {
				length, err = runWithin(ctx, conn, statement[1], longestRun)
			}
			worst = length - longestRun
			for i := range time.Duration(timeoutsEach) {
				timeout := (min(length, longestRun) * (i + 1) / (timeoutsEach + 1)).Truncate(time.Millisecond) + time.Millisecond
				var took time.Duration
				if err == nil {
					took, err = runWithin(ctx, conn, statement[1], timeout)
				}
				worst = max(worst, took-timeout, 0)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", statement[0], err)
			}
			report.add(statement[0], figure(length.Seconds()*1000), figure(worst.Seconds()*1000))
		}
		b.print(fmt.Sprintf("Timeouts, on %d rows:", b.Rows), report)
		return nil
	})
}

// runWithin returns how long a statement has taken to end or to be stopped. It leaves no change behind.
func runWithin(ctx context.Context, conn system.Conn, statement string, timeout time.Duration) (time.Duration, error) {
	if err := system.Exec(ctx, conn, fmt.Sprintf("SET statement_timeout = %d", timeout.Milliseconds())); err != nil {
		return 0, err
	}
	start := time.Now()
	err := system.Exec(ctx, conn, statement)
	took := time.Since(start)
	if err != nil && !system.Failed(err, system.QueryCanceled) {
		return 0, err
	}
	return took, system.Exec(ctx, conn, "ROLLBACK")
}
