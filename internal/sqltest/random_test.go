package sqltest_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
	"github.com/terrace/terrace/internal/sqltest/querygen"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the random tables and queries")
	shapes    = flag.Uint64("shapes", 1000, "number of random query shapes")
	histories = flag.Uint64("histories", 2, "number of random histories")
)

const (
	// variants is how many sets of literals each shape gets, to meet its cached plan.
	variants = 2
	// reported is how many wrong answers are shown. The shortest queries come first.
	reported = 10
)

// TestRandomQueries compares Terrace's answers with PostgreSQL's.
func TestRandomQueries(t *testing.T) {
	oracle := connectOracle(t)
	terrace := connectTerrace(t, *seed%2 == 0)
	fillTables(t, oracle, terrace)

	type failure struct{ sql, report string }
	var failures []failure
	refused := uint64(0)
	for i := range *shapes * variants {
		s := sqltest.Statement{SQL: querygen.Query(*seed<<32+i/variants, i%variants)}
		want := run(t, oracle, s)
		if want.Refusal != nil {
			refused++
			t.Logf("PostgreSQL refuses %s: %s", s.SQL, want)
		} else if got := run(t, terrace, s); !slices.Equal(got.Answer, want.Answer) {
			failures = append(failures, failure{s.SQL, fmt.Sprintf("variant %d\n-- got\n%s\n-- want\n%s", i%variants, got, want)})
		}
	}
	if refused > *shapes*variants/50 {
		t.Errorf("PostgreSQL refused %d queries, so the generator is at fault", refused)
	}
	slices.SortStableFunc(failures, func(a, b failure) int { return len(a.sql) - len(b.sql) })
	for _, f := range failures[:min(len(failures), reported)] {
		t.Errorf("one of %d wrong answers:\n%s;\n%s", len(failures), f.sql, f.report)
	}
}

// fillTables leaves some of Terrace's rows in segments and some in memory.
func fillTables(t *testing.T, oracle, terrace *sqltest.Client) {
	for i, sql := range querygen.Setup(*seed) {
		s, _ := sqltest.Statement{SQL: sql}.ForPostgres()
		exec(t, oracle, s.SQL)
		exec(t, terrace, sql)
		if (uint64(i)+*seed)%3 == 0 {
			exec(t, terrace, "CHECKPOINT")
		}
	}
	exec(t, oracle, "SET jit = off; ANALYZE")
}

// TestRandomHistories compares answers while a large table is upserted, flushed and compacted.
func TestRandomHistories(t *testing.T) {
	const writes = 15
	for i := range *histories {
		t.Run(fmt.Sprint("seed=", *seed+i), func(t *testing.T) {
			oracle := connectOracle(t)
			terrace := connectTerrace(t, i%2 == 1)
			exec(t, oracle, "SET enable_nestloop = off") // It has no statistics of the new rows.
			for step, sql := range querygen.History(*seed+i, writes) {
				s := sqltest.Statement{Line: step + 1, SQL: sql}
				theirs, ok := s.ForPostgres()
				if !ok {
					exec(t, terrace, sql)
					continue
				}
				want := run(t, oracle, theirs)
				if want.Refusal != nil {
					t.Fatalf("PostgreSQL refuses %s: %s", theirs.SQL, want)
				}
				s.Answer = want.Answer
				check(t, terrace, "history", s)
			}
		})
	}
}
