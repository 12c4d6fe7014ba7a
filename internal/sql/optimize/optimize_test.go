package optimize_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/explain"
)

// TestPlans compares plans with those in testdata, which -rewrite rewrites. A
// case is "plan" or "memo", and a query.
func TestPlans(t *testing.T) {
	db := newDatabase()
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			result, err := db.optimize(t.Context(), db.bind(d.Input), d.Cmd == "memo")
			if err != nil {
				return fmt.Sprintf("%s: %v", pgerr.From(err).Code, err)
			}
			checkPlan(t, result.Query)
			slots := must(result.Query.Slots.Fill(nil, literalsOf(d.Input), nil, time.UTC))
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

// manyJoins joins n tables, each by a condition on its number and the one before.
func manyJoins(n int, kind, condition string) string {
	var text strings.Builder
	text.WriteString("SELECT count(*) FROM a t0")
	for i := 1; i < n; i++ {
		on := strings.NewReplacer("this", fmt.Sprint("t", i), "previous", fmt.Sprint("t", i-1)).Replace(condition)
		fmt.Fprintf(&text, " %s JOIN a t%d ON %s", kind, i, on)
	}
	return text.String()
}

var shapes = map[string][2]string{
	"chain": {"", "this.x = previous.y"}, "clique": {"", "this.x = previous.x"}, "star": {"LEFT", "this.x = t0.y"},
	"range": {"", "this.x < previous.y"}, "product": {"", "true"},
}

func TestManyJoins(t *testing.T) {
	db := newDatabase()
	for _, shape := range shapes {
		for _, n := range []int{7, 64, 150} {
			lines := explain.Query(db.plan(t, manyJoins(n, shape[0], shape[1])), explain.Options{})
			if scans := strings.Count(strings.Join(lines, "\n"), "Scan on a"); scans != n {
				t.Errorf("%v: %d scans, want %d", shape, scans, n)
			}
		}
	}
}

func TestCancel(t *testing.T) {
	db := newDatabase()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := db.optimize(ctx, db.bind("SELECT x FROM a"), false); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func BenchmarkManyJoins(b *testing.B) {
	db := newDatabase()
	for name, shape := range shapes {
		for _, n := range []int{6, 64} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				text := manyJoins(n, shape[0], shape[1])
				for b.Loop() {
					must(db.optimize(b.Context(), db.bind(text), false))
				}
			})
		}
	}
}
