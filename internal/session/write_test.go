package session

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestInsert(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, v text not null default 'd'); create table u (id int primary key, v text) with (upsert = true)")
	c.expect(
		"insert into t values (1, 'a'), (2, null)", "23502",
		"insert into t values (1, 'a'), (1, 'b')", "23505",
		"insert into t values (1, 'a'), (1, 'b'), (2, 'c') on conflict do nothing", "INSERT 0 2",
		"insert into t select id + 2 from t", "INSERT 0 2",
		"select * from t order by id", "1|a; 2|c; 3|d; 4|d; SELECT 4",
		"insert into u values (1, 'a'), (1, 'b'); table u", "INSERT 0 2; 1|b; SELECT 1",
		"insert into u values (1, 'c') on conflict do nothing; table u", "INSERT 0 0; 1|b; SELECT 1",
	)
}

func TestDoUpdate(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, n int not null); insert into t values (1, 10), (2, 20)")
	const update = " on conflict (id) do update set "
	c.expect(
		"insert into t values (1, 11), (3, 30)"+update+"n = excluded.n", "INSERT 0 2",
		"insert into t values (1, 1), (1, 2)"+update+"n = excluded.n", "21000",
		"insert into t values (9, 1), (9, 2)"+update+"n = 0", "21000",
		"insert into t values (1, 5), (1, 12)"+update+"n = excluded.n where excluded.n > t.n", "INSERT 0 1",
		"insert into t values (1, 13), (1, 5)"+update+"n = excluded.n where excluded.n > t.n", "21000",
		"insert into t values (1, 1)"+update+"n = null", "23502",
		"insert into t values (1, 0), (2, 2)"+update+"n = t.n / excluded.n where excluded.n <> 0", "INSERT 0 1",
		"insert into t values (1, 0)"+update+"id = 2", "23505",
		"insert into t values (1, 0), (4, 40)"+update+"id = t.id + 100", "INSERT 0 2",
		"select * from t order by id", "2|10; 3|30; 4|40; 101|12; SELECT 4",
		"insert into t select g % 5000, 1 from generate_series(0, 5000) g"+update+"n = 1", "21000",
	)
}

func TestDoUpdateMatchesAModel(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, n bigint, note text)")
	random, model := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	for round := range 12 {
		from, step, changed := random.IntN(3000), 1+random.IntN(3), 0
		to := from + random.IntN(9000)
		for id := from; id <= to; id += step {
			if n, found := model[id]; !found || n%3 != 0 {
				model[id] = n + id + round
				changed++
			}
		}
		c.expect(fmt.Sprintf(`insert into t select g, g + %d, md5(g::text) from generate_series(%d, %d, %d) g
			on conflict (id) do update set n = t.n + excluded.n where t.n %% 3 <> 0`, round, from, to, step), fmt.Sprint("INSERT 0 ", changed))
		if round%4 == 1 {
			c.must("checkpoint")
		}
	}
	var want strings.Builder
	for _, id := range slices.Sorted(maps.Keys(model)) {
		fmt.Fprintf(&want, "%d|%d; ", id, model[id])
	}
	if c.outcome(c.Query("select id, n from t where note = md5(id::text) order by id")) != fmt.Sprint(&want, "SELECT ", len(model)) {
		t.Error("the table differs from the model")
	}
}

func TestCopy(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, v text not null, d int default 7)")
	var many strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&many, "%d,x\n", i+10)
	}
	for _, bad := range []struct{ last, code, where string }{
		{"1,again\n", "23505", "COPY t, line 5004"},
		{"2,\n", "23502", "COPY t, line 5004, column v"},
		{"x,y\n", "22P02", `COPY t, line 5004, column id: "x"`},
	} {
		c.input = "id,v\n1,\"two\nlines\"\n" + many.String() + bad.last
		if c.expect("copy t (id, v) from stdin (format csv, header)", bad.code); c.err != nil && c.err.Where != bad.where {
			t.Errorf("%q failed at %q, want %q", bad.last, c.err.Where, bad.where)
		}
	}
	c.input = "b\t2\na\t1\n"
	c.expect(
		"copy t (v, id) from stdin", "COPY 2",
		"copy (select * from t order by id) to stdout (format csv, header)", "id,v,d; 1,a,7; 2,b,7; COPY 2",
		"begin read only; copy t from stdin", "BEGIN; 25006",
	)
}

func TestExplainWritesOnlyWithAnalyze(t *testing.T) {
	c := newConn(t)
	c.must("create table t (a int); explain insert into t values (1); explain analyze insert into t values (2)")
	c.expect("table t", "2; SELECT 1")
}

func TestReturningKeepsTheOrderOfProposals(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, u text unique, n int); insert into t values (1, 'a', 10), (3, 'c', 30), (5, 'e', 50)")
	c.expect(
		`insert into t values (3, 'x', 1), (2, 'b', 2), (5, 'y', 3), (1, 'z', 4) on conflict (id)
			do update set n = t.n + excluded.n where t.id < 5 returning id, u, n, old.n`, "3|c|31|30; 2|b|2|NULL; 1|a|14|10; INSERT 0 3",
		"insert into t values (8, 'a', 0), (6, null, 0), (7, null, 0) on conflict (u) do update set n = -1 returning id, n", "1|-1; 6|0; 7|0; INSERT 0 3",
		// The second row is refused, and so leaves its id to the third.
		"insert into t values (10, 'p'), (11, 'p'), (11, 'q'), (12, 'a'), (1, 'r') on conflict do nothing returning id, u", "10|p; 11|q; INSERT 0 2",
		"insert into t select g, 'u' || g % 3000 from generate_series(100, 9999) g on conflict do nothing", "INSERT 0 3000",
		"delete from t returning 1 / (id - 3000)", "22012",
		"update t set n = 0 where false returning id", "UPDATE 0",
	)
}
