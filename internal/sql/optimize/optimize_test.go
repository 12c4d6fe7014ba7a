package optimize_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/explain"
	"github.com/terrace/terrace/internal/sql/optimize"
)

// TestPlans compares plans with those in testdata, which -rewrite rewrites. A
// case is "plan" or "memo", perhaps the name of a placement, and a query.
func TestPlans(t *testing.T) {
	db := newDatabase()
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			opts := optimize.Options{Memo: d.Cmd == "memo"}
			for _, arg := range d.CmdArgs {
				opts.Placement = placements[arg.Key]
			}
			result, err := db.optimize(t.Context(), db.bind(d.Input), opts)
			if err != nil {
				return fmt.Sprintf("%s: %v", pgerr.From(err).Code, err)
			}
			checkPlan(t, result.Query)
			slots := must(result.Query.Slots.Fill(nil, literalsOf(d.Input), nil, time.UTC, 0))
			lines := explain.Query(result.Query, explain.Options{Slots: slots, Memo: result.Memo})
			for _, notice := range result.Notices {
				lines = append(lines, "NOTICE: "+notice.Message)
			}
			return strings.Join(lines, "\n")
		})
	})
}

func TestOnlyCostlyJoinsAreTiedToTheirLiterals(t *testing.T) {
	db := newDatabase()
	for _, c := range []struct {
		query  string
		shared bool
	}{
		{`SELECT sum(total) FROM orders WHERE tenant = 1 AND placed_at > '2026-%s-01'`, true},
		{`SELECT * FROM orders WHERE tenant = 1 ORDER BY placed_at DESC LIMIT 20 OFFSET %s`, true},
		{`SELECT country, sum(total) FROM orders o, products p, makers m
			WHERE o.product = p.id AND p.maker = m.id AND tenant = 1 AND placed_at > '2026-%s-01' GROUP BY country`, true},
		{`SELECT country, sum(total) FROM orders o, products p, makers m
			WHERE o.product = p.id AND p.maker = m.id AND placed_at > '2026-%s-01' GROUP BY country`, false},
		{`SELECT x FROM a WHERE x = 01 AND y = 2 OR x = %s AND s = ''`, false},
	} {
		q := db.plan(t, fmt.Sprintf(c.query, "01"))
		if got := q.Slots.Admits(literalsOf(fmt.Sprintf(c.query, "11"))); got != c.shared {
			t.Errorf("%s: shared with other literals: %t, want %t", c.query, got, c.shared)
		}
	}
}

// A shape joins a table with itself, again and again.
type shape struct{ table, kind, condition string }

var shapes = map[string]shape{
	"chain":   {"a", "", "this.x = previous.y"},
	"clique":  {"a", "", "this.x = previous.x"},
	"star":    {"a", "LEFT", "this.x = t0.y"},
	"range":   {"a", "", "this.x < previous.y"},
	"product": {"a", "", "true"},
	"keys":    {"products", "", "this.id = previous.maker"},
}

func (s shape) query(tables int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "SELECT count(*) FROM %s t0", s.table)
	for i := 1; i < tables; i++ {
		on := strings.NewReplacer("this", fmt.Sprint("t", i), "previous", fmt.Sprint("t", i-1)).Replace(s.condition)
		fmt.Fprintf(&text, " %s JOIN %s t%d ON %s", s.kind, s.table, i, on)
	}
	return text.String()
}

func TestManyJoins(t *testing.T) {
	db := newDatabase()
	for _, shape := range shapes {
		for _, n := range []int{7, 64, 150} {
			lines := explain.Query(db.plan(t, shape.query(n)), explain.Options{})
			if scans := strings.Count(strings.Join(lines, "\n"), "Scan on "); scans != n {
				t.Errorf("%v: %d scans, want %d", shape, scans, n)
			}
		}
	}
}

// TestShuffledPlansAreWellFormed plans each case in testdata with rules switched
// off, under each placement.
func TestShuffledPlansAreWellFormed(t *testing.T) {
	db := newDatabase()
	for _, path := range must(filepath.Glob("testdata/*")) {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			if !strings.Contains(line, "SELECT") {
				continue
			}
			_, refusal := db.optimize(t.Context(), db.bind(line), optimize.Options{})
			for seed := uint64(0); seed <= 10 && refusal == nil; seed++ {
				for name, placement := range placements {
					result, err := db.optimize(t.Context(), db.bind(line), optimize.Options{Shuffle: seed, Placement: placement})
					if err != nil {
						t.Fatalf("seed %d, placement %q: %s: %v", seed, name, line, err)
					}
					if checkPlan(t, result.Query); t.Failed() {
						t.Fatalf("seed %d, placement %q: %s", seed, name, line)
					}
				}
			}
		}
	}
}

func TestCancel(t *testing.T) {
	db := newDatabase()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := db.optimize(ctx, db.bind("SELECT x FROM a"), optimize.Options{}); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	left   int
}

func (c *countdown) Err() error {
	if c.left--; c.left == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestACancelStopsEachPhase(t *testing.T) {
	db := newDatabase()
	for name, shape := range shapes {
		for asks := 1; ; asks *= 4 {
			ctx := &countdown{left: asks}
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			_, err := db.optimize(ctx, db.bind(shape.query(8)), optimize.Options{})
			if ctx.cancel(); err == nil && ctx.left > 0 && asks > 100 {
				break
			}
			if !pgerr.Is(err, pgerr.QueryCanceled) {
				t.Fatalf("%s, cancelled at check %d: %v", name, asks, err)
			}
		}
	}
}

func BenchmarkManyJoins(b *testing.B) {
	db := newDatabase()
	for name, shape := range shapes {
		for _, n := range []int{6, 64} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				text := shape.query(n)
				for b.Loop() {
					must(db.optimize(b.Context(), db.bind(text), optimize.Options{}))
				}
			})
		}
	}
}
