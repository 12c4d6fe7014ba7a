package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// maxWork bounds the product of the sizes of the tables that a query reads.
const maxWork = 300_000

// column is an expression that may be used, such as t1.id or sum(t1.i).
type column struct {
	sql   string
	class class
}

// scope is the columns that an expression may use.
type scope struct{ local, outer []column }

func (s scope) all() []column { return slices.Concat(s.local, s.outer) }

// relation is what can stand in FROM under an alias.
type relation struct {
	sql     string
	columns []column
	rows    int
}

type generator struct {
	// shape makes every choice but the values of literals.
	shape, values *rand.Rand
	// fuel is how many more joins, subqueries and set operations there may be.
	fuel int
	// depth is how deep expressions nest.
	depth int
	work  int
	names int
	ctes  []relation
}

// Query returns a random query. Variants of one seed differ only in their literals.
func Query(seed, variant uint64) string {
	g := generator{shape: rand.New(rand.NewPCG(seed, 0)), values: rand.New(rand.NewPCG(seed, variant+1)), work: 1}
	g.fuel, g.depth = g.shape.IntN(6), 1+g.shape.IntN(3)
	with := ""
	if g.spend(8) {
		cte := g.derived(nil)
		with, cte.sql, cte.rows = "WITH shared AS "+cte.sql+" ", "shared", g.work
		g.ctes = []relation{cte}
	}
	sql := with + g.query(nil, g.someClasses(), g.oneIn(2))
	return g.hint() + sql
}

// hint returns a hint about some of the aliases so far, or none. It need not be one that can be followed.
func (g *generator) hint() string {
	if g.names < 2 || !g.oneIn(3) {
		return ""
	}
	var aliases []string
	for _, i := range g.shape.Perm(g.names)[:min(g.names, pick(g, 2, 2, 3))] {
		aliases = append(aliases, fmt.Sprint("t", i+1))
	}
	form := pick(g, "MergeJoin(%s)", "MergeJoin(%s)", "HashJoin(%s)", "Leading(%s)", "Rows(%s #1)", "Rows(%s #1000000000000)")
	return "/*+ " + fmt.Sprintf(form, strings.Join(aliases, " ")) + " */ "
}

func (g *generator) oneIn(n int) bool { return g.shape.IntN(n) == 0 }

// spend is oneIn for a choice that costs fuel.
func (g *generator) spend(n int) bool {
	if g.fuel == 0 || !g.oneIn(n) {
		return false
	}
	g.fuel--
	return true
}

func pick[T any](g *generator, choices ...T) T { return choices[g.shape.IntN(len(choices))] }

func (g *generator) someClasses() []class {
	some := make([]class, 1+g.shape.IntN(3))
	for i := range some {
		some[i] = pick(g, classes...)
	}
	return some
}

// query returns a query with the columns c1, c2 and so on, of the given classes.
func (g *generator) query(outer []column, output []class, ordered bool) string {
	sql := g.selection(outer, output)
	for g.spend(8) {
		operator := pick(g, "UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
		sql += " " + operator + " " + g.selection(outer, output)
	}
	if !ordered {
		return sql
	}
	sql += g.orderBy(len(output))
	if !g.oneIn(3) {
		sql += fmt.Sprint(" LIMIT ", g.values.IntN(8))
	}
	if g.oneIn(4) {
		sql += fmt.Sprint(" OFFSET ", g.values.IntN(4))
	}
	return sql
}

// orderBy orders by all of so many columns.
func (g *generator) orderBy(columns int) string {
	var keys []string
	for _, i := range g.shape.Perm(columns) {
		keys = append(keys, fmt.Sprint(i+1, pick(g, "", "", " DESC", " NULLS FIRST", " DESC NULLS LAST")))
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}

func (g *generator) selection(outer []column, output []class) string {
	rest, in := g.source(outer)
	if g.oneIn(3) {
		var grouping string
		grouping, in = g.grouping(in, output)
		rest += grouping
	}
	if g.oneIn(6) {
		c := pick(g, output...)
		in.local = append(slices.Clone(in.local), slices.Repeat([]column{{g.window(in, c), c}}, 1+2*len(ofClass(in.local, c)))...)
	}
	items := make([]string, len(output))
	for i, c := range output {
		items[i] = fmt.Sprintf("%s AS c%d", g.expression(in, c, g.shape.IntN(g.depth+1)), i+1)
	}
	return pick(g, "SELECT ", "SELECT ", "SELECT ", "SELECT ", "SELECT DISTINCT ") + strings.Join(items, ", ") + rest
}

// source returns FROM and WHERE.
func (g *generator) source(outer []column) (string, scope) {
	from, local := g.from(outer)
	in := scope{local, outer}
	var conditions []string
	if len(outer) > 0 && !g.oneIn(4) {
		conditions = append(conditions, g.link(local, outer, g.mostlyEquals()))
	}
	for g.oneIn(2) && len(conditions) < g.depth {
		conditions = append(conditions, g.expression(in, boolean, g.depth))
	}
	if len(conditions) > 0 {
		from += " WHERE " + strings.Join(conditions, " AND ")
	}
	return " FROM " + from, in
}

// grouping returns GROUP BY and HAVING, and the scope of the select list.
func (g *generator) grouping(in scope, output []class) (string, scope) {
	grouped := scope{outer: in.outer}
	var keys []string
	for range g.shape.IntN(3) {
		key := g.key(in)
		if key.class == jsonb || key.class == numerics {
			key.sql = "(" + key.sql + ")" // Hidden from subqueries, where Terrace refuses it.
		}
		keys, grouped.local = append(keys, key.sql), append(grouped.local, key)
	}
	for _, c := range output {
		grouped.local = append(grouped.local, column{g.aggregate(in, c), c})
	}
	sql := ""
	if list := strings.Join(keys, ", "); len(keys) > 0 {
		sql = " GROUP BY " + list
		if g.oneIn(4) {
			sql = " GROUP BY " + fmt.Sprintf(pick(g, "ROLLUP (%s)", "CUBE (%s)", "GROUPING SETS (%s, ())", "GROUPING SETS ((%[1]s), %[1]s)"), list)
			grouped.local = append(grouped.local, column{"GROUPING(" + list + ")", integer})
		}
	}
	// HAVING also makes sure that the query is grouped when it has no keys.
	if len(keys) == 0 || g.oneIn(3) {
		condition := "count(*) >= 0"
		if len(keys) > 0 || g.oneIn(3) {
			condition = g.comparison(grouped, g.depth-1)
		}
		sql += " HAVING " + condition
	}
	return sql, grouped
}
