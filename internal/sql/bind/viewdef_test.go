package bind

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
)

// definitionAfter makes a view v over a(id, x, y), b(id, z) and s.a(id, w),
// changes those, and returns its text. That must make a view that reads the same.
func definitionAfter(t *testing.T, query string, changes ...string) string {
	t.Helper()
	d := &definer{t: t}
	d.db, _ = testCatalog(t).CreateSchema("s", 0)
	script := "create table a (id int primary key, x int, y int); create table b (id int, z int); create table s.a (id int, w int)"
	if err := d.run(script + "; create view v as " + query); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	var done []string
	for _, change := range changes {
		if before := d.db; d.run(change) == nil {
			done = append(done, change)
		} else {
			d.db = before
		}
	}
	env, _, _ := prepare(d.db, "")
	text, err := env.ViewDefinition(d.db.Schemas["public"].Table("v"))
	if err == nil {
		err = d.run("create view again as " + text)
	}
	if err != nil {
		t.Fatalf("%s\nafter %q\nis %s: %v", query, done, text, err)
	}
	if was, now := reading(d, "v"), reading(d, "again"); was != now {
		t.Fatalf("%s\nafter %q\nis %s,\nwhich reads %s, not %s", query, done, text, now, was)
	}
	return text
}

// reading describes a view by the stored columns that each operator reads.
func reading(d *definer, view string) string {
	_, q, err := bindText(d.db, "table "+view)
	if err != nil {
		d.t.Fatal(err)
	}
	checkPlan(d.t, view, q)
	stored, parts := map[plan.ColumnID]string{}, []string(nil)
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		for _, input := range n.Inputs {
			visit(input)
		}
		if scan, ok := n.Op.(*plan.Scan); ok {
			for i, id := range scan.Columns {
				stored[id] = fmt.Sprint(len(stored)-i, ":", scan.Table.ID, ".", scan.Table.Columns[i].ID, " ")
			}
		}
		for _, e := range plan.Expressions(n.Op) {
			plan.Contains(e, func(e plan.Expr) bool {
				if s, ok := e.(*plan.Subquery); ok {
					visit(s.Input)
				}
				return false
			})
		}
		for id := range plan.Reads(n.Op).All() {
			parts = append(parts, stored[id])
		}
	}
	visit(q.Root)
	for _, c := range q.Result {
		parts = append(parts, c.Name+"="+stored[c.ID])
	}
	return strings.Join(parts, "")
}

const (
	renameX = "alter table a rename x to n"
	renameA = "alter table a rename to c"
)

var definitions = []struct{ query, changes, want string }{
	{"/* c */ SELECT  * -- all\n FROM A -- end", "alter table b add x int", "/* c */ SELECT  * -- all\n FROM A -- end"},
	{"select x, x + 1 as q, x::text r, (a.x) as s from a order by x", renameX, "select n AS x, n + 1 as q, n::text r, (a.n) as s from a order by x"},
	{"select x::text from a where y > x", renameX, "select n::text AS x from a where y > n"},
	{"select id from a", renameA, "select id from c"},
	{"select a.id from a", renameA, "select a.id from c AS a"},
	{"select public.a.id from only (public.a)", renameA, "select a.id from only (public.c) AS a"},
	{"select /*+ HashJoin(a b) */ x from a, b", renameA, "select /*+ HashJoin(a b) */ x from c AS a, b"},
	{"with c as (table b) select x from a, c", renameA, "with c as (table b) select x from public.c AS a, c"},
	{"select z from b", "alter table b set schema s", "select z from s.b"},
	{"select x, w from a, s.a where public.a.id = s.a.id", "alter table s.a rename to o", "select x, w from a AS a_8, s.o AS a_10 where a_8.id = a_10.id"},
	{"select * from a", "alter table a add n int", "select id, x, y from a"},
	{"table a order by a.x", renameX + "; " + renameA, "SELECT id, n AS x, y FROM c AS a order by a.n"},
	{"select b.*, y from a, b", `alter table b rename z to "Z z"`, `select b.id, b."Z z" AS z, y from a, b`},
	{"select * from a join b using (id)", "alter table b add q int", "select a.id, a.x, a.y, b.z from a join b using (id)"},
	{"select x, z from a, b", "alter table b add x int", "select a.x, z from a, b"},
	{"select y from a where exists (select from b where z = x)", "alter table b rename z to x", "select y from a where exists (select from b where b.x = a.x)"},
	{"select x from a natural join b", "alter table b add x int", "select x from a natural join b AS b (id, z, x_1)"},
	{"select x from a full join b using (id)", "alter table b rename id to k", "select x from a full join b AS b (id, z) using (id)"},
	{"select x, id % 2 as n from a group by id, n", "alter table a add n int", "select x, id % 2 as n from a AS a (id, x, y, n_1) group by id, n"},
	{"select r from a t (p, q, r)", "alter table a drop x", "select r from a AS t (p, r)"},
	{"select s from (b cross join a) j (p, q, r, s)", "alter table b add n int", "select s from ((SELECT id, z FROM b) AS b cross join a) j (p, q, r, s)"},
	{"select x as p, y from a order by p", "alter view v rename p to q", "select x AS q, y from a order by q"},
	{"table b union table b order by z", "alter view v rename z to q", "SELECT id, z AS q FROM b union SELECT id, z FROM b order by q"},
	{"values (1)", "alter view v rename column1 to q", "SELECT * FROM (\nvalues (1)\n) AS v (q)"},
	{"select (select max(z) from b where z < x), (select y) from a, lateral (select x + y as z) l", renameX, "select (select max(z) from b where z < n), (select y) from a, lateral (select n + y as z) l"},
}

func TestViewDefinition(t *testing.T) {
	for _, c := range definitions {
		if got := definitionAfter(t, c.query, strings.Split(c.changes, "; ")...); got != c.want {
			t.Errorf("%s\nafter %s\n got %s\nwant %s", c.query, c.changes, got, c.want)
		}
	}
}

// With so few names, changes keep making one mean another thing.
func TestDefinitionSurvivesRandomChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[random.IntN(len(list))]
	}
	for c := range slices.Values(slices.Repeat(definitions, 40)) {
		var changes []string
		for range random.IntN(24) {
			table, column := "alter table "+pick("a b c s.a s.b"), func() string { return pick("id x y z w n p") }
			changes = append(changes, []string{
				table + " rename " + column() + " to " + column(), table + " add " + column() + " int", table + " drop " + column(),
				table + " rename to " + pick("a b c"), table + " set schema " + pick("s public"),
				"alter view v rename " + column() + " to " + column(),
			}[random.IntN(6)])
		}
		definitionAfter(t, c.query, changes...)
	}
}
