package sqltest_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
	"github.com/terrace/terrace/internal/sqltest/querygen"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the random tables, queries and plans")
	shapes    = flag.Uint64("shapes", 1000, "number of random query shapes")
	tableRows = flag.Int("rows", math.MaxInt, "most rows of a table that random queries read")
	inTurn    = flag.Bool("in-turn", false, "run each random query shape in one configuration, not in all")
	histories = flag.Uint64("histories", uint64(len(stresses)), "number of random histories")
)

const (
	// variants is how many sets of literals each shape gets, to meet its cached plan.
	variants = 2
	// reported is how many wrong answers are shown. The shortest queries come first.
	reported = 10
)

// stresses are the configurations for random statements.
var stresses = []configuration{
	{name: "plain"},
	{name: "eager, shuffled", eager: true, shuffled: true},
	{name: "spilled", spill: true},
	{name: "eager, spilled, shuffled", eager: true, spill: true, shuffled: true},
	{name: "workers, shuffled", workers: true, shuffled: true},
	{name: "spread, spilled, shuffled", spread: true, spill: true, shuffled: true},
	{name: "cluster, spread", follower: true, spread: true},
}

// TestRandomQueries compares Terrace's answers with PostgreSQL's.
func TestRandomQueries(t *testing.T) {
	oracle := connectOracle(t)
	fillTables(t, oracle, true)
	servers := make([]*sqltest.Client, len(stresses))
	for i, config := range stresses {
		servers[i] = config.connect(t)
		fillTables(t, servers[i], false)
	}

	type failure struct{ sql, report string }
	var failures []failure
	refused := uint64(0)
	for i := range *shapes * variants {
		s := sqltest.Statement{SQL: querygen.Query(*seed<<32+i/variants, i%variants)}
		want := run(t, oracle, s)
		if want.Refusal != nil {
			refused++
			t.Logf("PostgreSQL refuses %s: %s", s.SQL, want)
			continue
		}
		for j, terrace := range servers {
			if *inTurn && i/variants%uint64(len(servers)) != uint64(j) {
				continue
			}
			stresses[j].shuffle(t, terrace, i/variants)
			if got := run(t, terrace, s); !slices.Equal(got.Answer, want.Answer) {
				failures = append(failures, failure{s.SQL, fmt.Sprintf("-- got in step %d, variant %d (%s)\n%s\n-- want\n%s", i/variants, i%variants, stresses[j].name, got, want)})
				break
			}
		}
	}
	t.Logf("%d queries agree", *shapes*variants-refused-uint64(len(failures)))
	if refused > *shapes*variants/50 {
		t.Errorf("PostgreSQL refused %d queries, so the generator is at fault", refused)
	}
	slices.SortStableFunc(failures, func(a, b failure) int { return len(a.sql) - len(b.sql) })
	for _, f := range failures[:min(len(failures), reported)] {
		t.Errorf("one of %d wrong answers:\n%s;\n%s", len(failures), f.sql, f.report)
	}
}

// fillTables leaves some of Terrace's rows in segments and some in memory.
func fillTables(t *testing.T, client *sqltest.Client, postgres bool) {
	for i, sql := range querygen.Setup(*seed, *tableRows) {
		s := sqltest.Statement{SQL: sql}
		if postgres {
			s, _ = s.ForPostgres()
		}
		exec(t, client, s.SQL)
		if !postgres && (uint64(i)+*seed)%3 == 0 {
			exec(t, client, "CHECKPOINT")
		}
	}
	exec(t, client, "ANALYZE")
}

// TestRandomHistories compares answers while a large table is changed, flushed and compacted.
func TestRandomHistories(t *testing.T) {
	const writes = 15
	for i := range *histories {
		t.Run(fmt.Sprint("seed=", *seed+i), func(t *testing.T) { replay(t, *seed+i, querygen.History(*seed+i, writes)) })
	}
}

// TestRandomEdits compares the outcomes of every kind of write, in and out of transactions.
func TestRandomEdits(t *testing.T) {
	const steps = 300
	for i := range *histories {
		t.Run(fmt.Sprint("seed=", *seed+i), func(t *testing.T) { replay(t, *seed+i, querygen.Edits(*seed+i, steps)) })
	}
}

// replay runs statements on both servers, up to the first write on which they differ.
func replay(t *testing.T, seed uint64, statements []string) {
	oracle := connectOracle(t)
	exec(t, oracle, "SET enable_nestloop = off") // It has no statistics of the new rows.
	config := stresses[seed%uint64(len(stresses))]
	terrace := config.connect(t)
	refused := 0
	for step, sql := range statements {
		s := sqltest.Statement{Line: step + 1, SQL: sql}
		theirs, ok := s.ForPostgres()
		if !ok {
			exec(t, terrace, sql)
			continue
		}
		want := run(t, oracle, theirs)
		if want.Refusal != nil {
			refused++
		}
		config.shuffle(t, terrace, uint64(step))
		if s.Answer = want.Answer; !check(t, terrace, "step", s) && (!s.IsQuery() || terrace.InTransaction()) {
			return
		}
	}
	if refused > len(statements)/5 {
		t.Errorf("PostgreSQL refused %d statements, so the generator is at fault", refused)
	}
}
