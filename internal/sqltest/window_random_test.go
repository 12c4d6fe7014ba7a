package sqltest_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
)

var windows = flag.Uint64("windows", 60, "number of random queries with windows")

// ticks has more rows than two blocks, so that frames, peers and partitions span them.
// Its floats add up exactly in any order.
const ticks = `CREATE TABLE ticks AS SELECT i AS id, i / 2600 AS big, nullif(i % 97, 5) AS small, 'shelf number ' || i / 700 AS shelf,
	nullif(i * 7919 % 1009, 3) AS n, i / 3 AS step, CASE WHEN i % 11 > 0 THEN (i * 31 % 503 / 4.0)::numeric(8,2) END AS price,
	CASE WHEN i % 5 > 0 THEN round(i % 41 / 7.0, i % 3) END AS mixed, nullif(i * 13 % 257, 9) / 8::float8 AS f,
	i::bigint * 1000000007 * 1000003 AS huge, date '2024-01-01' + nullif(i * 17 % 400, 0) AS day,
	nullif('a rather long word ' || i * 37 % 211, 'a rather long word 7') AS word
	FROM generate_series(1, 5000) i`

// windowGenerator makes queries whose answers do not depend on the order of peers.
type windowGenerator struct{ *rand.Rand }

func (g windowGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// frame returns a frame with offsets among some.
func (g windowGenerator) frame(unit string, offsets ...string) string {
	bounds := func() []string {
		return []string{"UNBOUNDED PRECEDING", g.pick(offsets...) + " PRECEDING", "CURRENT ROW", g.pick(offsets...) + " FOLLOWING", "UNBOUNDED FOLLOWING"}
	}
	start, end := 0, 2
	if g.IntN(4) > 0 {
		start = g.IntN(4)
		end = max(start, 1+g.IntN(4))
	}
	return fmt.Sprintf("%s BETWEEN %s AND %s %s", unit, bounds()[start], bounds()[end],
		g.pick("", "", "", "", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"))
}

func (g windowGenerator) aggregate() string {
	call := g.pick("count(*)", "count(price)", "sum(n)", "sum(price)", "sum(mixed)", "sum(f)", "sum(huge)", "avg(n)", "avg(price)", "avg(f)",
		"min(n)", "max(price)", "min(word)", "max(f)", "max(day)", "var_samp(n)", "bit_xor(n)", "bool_or(n < 9)", "sum(n * interval '1 hour')")
	return call + g.pick("", "", "", " FILTER (WHERE id % 3 = 0)", " FILTER (WHERE price > 120)")
}

func (g windowGenerator) call(partition, key, direction string) string {
	tied := fmt.Sprintf("%s ORDER BY %s %s", partition, key, direction)
	total, offsets := tied+", id", []string{"0", "1", "2", "5", "40", "300", "2500"}
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%s OVER (%s)", g.pick("rank()", "dense_rank()", "percent_rank()", "cume_dist()"), tied)
	case 1:
		distance := g.pick(g.pick(offsets...), "-3", "small")
		return fmt.Sprintf("%s OVER (%s)", g.pick("row_number()", "ntile(7)", "lag(word, "+distance+")", "lead(price, "+distance+", n)"), total)
	case 2:
		call := g.pick("first_value(word)", "last_value(mixed)", "nth_value(id, 3)", "length(string_agg(shelf, '') FILTER (WHERE n < 9)")
		return fmt.Sprintf("%s OVER (%s %s)%s", call, total, g.frame(g.pick("ROWS", "GROUPS"), offsets...),
			strings.Repeat(")", strings.Count(call, "(")-strings.Count(call, ")")))
	case 3:
		return fmt.Sprintf("%s OVER (%s %s)", g.aggregate(), tied, g.frame("GROUPS", offsets...))
	case 4:
		if key == "day" {
			offsets = []string{"'0 days'", "'36 hours'", "'1 month'"}
		}
		return fmt.Sprintf("%s OVER (%s %s)", g.aggregate(), tied, g.frame("RANGE", offsets...))
	case 5:
		return fmt.Sprintf("%s OVER (%s)", g.aggregate(), g.pick(partition, tied))
	}
	return fmt.Sprintf("%s OVER (%s %s)", g.aggregate(), total, g.frame("ROWS", offsets...))
}

func (g windowGenerator) query() string {
	var calls []string
	var partition, key, direction string
	for i := range 1 + g.IntN(3) {
		if i == 0 || g.IntN(3) == 0 {
			partition = g.pick("", "PARTITION BY big", "PARTITION BY small", "PARTITION BY shelf", "PARTITION BY shelf, big", "PARTITION BY step")
			key, direction = g.pick("n", "step", "price", "f", "day", "big"), g.pick("", "DESC", "NULLS FIRST", "DESC NULLS LAST")
		}
		calls = append(calls, g.call(partition, key, direction))
	}
	if g.IntN(8) == 0 {
		return fmt.Sprintf("SELECT * FROM (SELECT id, rank() OVER (%s ORDER BY %s %s) AS r FROM ticks) t WHERE r <= %d",
			partition, g.pick(key, "word", "mixed", "n * interval '1 day'"), direction, g.IntN(40))
	}
	return "SELECT id, " + strings.Join(calls, ", ") + " FROM ticks"
}

// TestRandomWindows compares window functions over random frames with PostgreSQL's.
func TestRandomWindows(t *testing.T) {
	oracle := connectOracle(t)
	exec(t, oracle, ticks)
	servers := make([]*sqltest.Client, len(stresses))
	for i, config := range stresses {
		servers[i] = config.connect(t)
		exec(t, servers[i], ticks)
	}
	for i := range *windows {
		s := sqltest.Statement{SQL: windowGenerator{rand.New(rand.NewPCG(*seed, i))}.query()}
		want := run(t, oracle, s)
		if want.Refusal != nil {
			t.Fatalf("PostgreSQL refuses %s: %s", s.SQL, want)
		}
		for j, terrace := range servers {
			stresses[j].shuffle(t, terrace, i)
			if got := run(t, terrace, s); !slices.Equal(got.Answer, want.Answer) {
				t.Errorf("step %d (%s): %s;\n%s", i, stresses[j].name, s.SQL, firstDifference(got, want))
				break
			}
		}
	}
}

func firstDifference(got, want sqltest.Outcome) string {
	if got.Refusal != nil {
		return got.String()
	}
	for i := range min(len(got.Answer), len(want.Answer)) {
		if got.Answer[i] != want.Answer[i] {
			return fmt.Sprintf("got  %s\nwant %s", got.Answer[i], want.Answer[i])
		}
	}
	return fmt.Sprintf("got %d lines, want %d", len(got.Answer), len(want.Answer))
}
