package session

import (
	"fmt"
	"math"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// planOf runs text, and returns the cached plan that served it, if any.
func (c *conn) planOf(text string) (served *compiled) {
	c.t.Helper()
	c.onRows = func() { served = c.unnamed.plan }
	defer func() { c.onRows = nil }()
	c.must(text)
	return served
}

func TestPlansAreSharedUntilTheyAreStale(t *testing.T) {
	c := newConn(t)
	c.must("create table t (a int)")
	const query = "select count(*) from t where a > 1"
	last := c.planOf(query)
	if connect(t, c.engine, DefaultDatabase).planOf("SELECT count(*)  FROM t WHERE a > 2;") != last {
		t.Error("another literal needed another plan")
	}
	for _, step := range []struct {
		text  string
		stale bool
	}{
		{"insert into t select generate_series(1, 1000)", true},
		{"insert into t select generate_series(1, 999)", false},
		{"insert into t values (1)", true},
		{"create table u (a int)", true},
		{"set timezone = 'Asia/Tokyo'", true},
		{"set search_path = absent, public", true},
		{"set application_name = x", false},
		{"begin; drop table u", true},
		{"", true},
		{"rollback; set terrace.plan_cache = off", true},
		{"", true},
	} {
		c.must(step.text)
		next := c.planOf(query)
		if stale := next != last; stale != step.stale {
			t.Errorf("after %q, replanned: %v", step.text, stale)
		}
		last = next
	}
}

func TestGuardsAndLiterals(t *testing.T) {
	c := newConn(t)
	c.must("create table t (a int, b int); insert into t values (1, 4), (2, 3)")
	for range 2 {
		c.expect(
			"select a, b from t order by 1", "1|4; 2|3; SELECT 2",
			"select a, b from t order by 2", "2|3; 1|4; SELECT 2",
			"select a, b from t order by 3", "42P10",
			"select b from t where a = '1'", "4; SELECT 1",
			"select b from t where a = 'x'", "22P02",
		)
		if c.err.Position != 27 {
			t.Errorf("position %d, want 27", c.err.Position)
		}
	}
}

func TestCacheStaysWithinItsLimit(t *testing.T) {
	cache := newPlanCache(10_000)
	hot := &compiled{slots: plan.NewSlots(nil), bytes: 1000}
	cache.add([]byte("hot"), nil, hot)
	for i := range 100 {
		if cache.find([]byte("hot"), nil) != hot {
			t.Fatalf("the plan in use was evicted at step %d", i)
		}
		literals := []string{fmt.Sprint(i)}
		variant := &compiled{slots: plan.NewSlots(literals), bytes: 500}
		variant.slots.PeekText(0)
		cache.add(fmt.Append(nil, i/20), literals, variant)
		if cache.bytes > cache.limit || len(cache.entries) != cache.queue.Len() {
			t.Fatalf("%d bytes in %d entries", cache.bytes, len(cache.entries))
		}
	}
}

// deaf is a client that ignores results.
type deaf struct{ *conn }

func (deaf) Rows(*vector.Batch, int, int) error { return nil }
func (deaf) Complete(Tag) error                 { return nil }

func BenchmarkCachedQuery(b *testing.B) {
	c := newConn(b)
	c.must(`create table orders (tenant int, id bigint, status text, total numeric(12,2), primary key (tenant, id));
		insert into orders select g % 1000, g, 'status ' || g % 3, g % 977 from generate_series(1, 100000) g; checkpoint`)
	c.client = deaf{c}
	for name, text := range map[string]string{
		"constant": "select 1",
		"point":    "select total from orders where tenant = 7 and id = 1007",
		"grouped":  "select status, count(*), sum(total) from orders where tenant = 7 group by status order by status",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := c.Query(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestCachedQueryAllocatesNothing(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, v text); insert into t values (1, 'a'); set statement_timeout = '1h'")
	c.client = deaf{c}
	// A pool may drop what it holds, so the best of several runs counts.
	least := math.Inf(1)
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { c.must("select v from t where id = 1") }))
	}
	if least != 0 {
		t.Errorf("%v allocations", least)
	}
}
