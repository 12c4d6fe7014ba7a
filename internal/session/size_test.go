package session

import (
	"strconv"
	"strings"
	"testing"
)

// repeated joins n copies of a pattern, with # for each one's number from 1, and @ for the number before.
func repeated(n int, pattern, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
	}
	return strings.Join(items, separator)
}

func nested(n int, before, core, after string) string {
	return strings.Repeat(before, n) + core + strings.Repeat(after, n)
}

func TestLargeStatements(t *testing.T) {
	const few, tooComplex = "SELECT a FROM few", "54001"
	columns := repeated(1000, "c#", ",")
	c := newConn(t)
	c.must("CREATE TABLE few (id int PRIMARY KEY, a int, s text); INSERT INTO few SELECT g, g, 'v' || g FROM generate_series(1, 10) g")
	c.must("CREATE TABLE wide (" + repeated(1000, "c# int", ",") + ")")
	c.must("INSERT INTO wide (" + columns + ") SELECT " + repeated(1000, "a", ",") + " FROM few")
	c.must("UPDATE wide SET " + repeated(1000, "c# = c# + 1", ","))
	c.must("CREATE VIEW v0 AS " + few + ";" + repeated(250, "CREATE VIEW v# AS SELECT a + 1 AS a FROM v@ WHERE a > 0", ";"))
	for _, test := range []struct{ name, query, sum string }{
		{"IN of integers", few + " WHERE a IN (" + repeated(100_000, "@5", ",") + ")", "5"},
		{"NOT IN of texts", few + " WHERE s NOT IN (" + repeated(100_000, "'v@5'", ",") + ", 'v1')", "54"},
		{"IN of rows", few + " WHERE (id, a) IN (" + repeated(10_000, "(#, @5)", ",") + ", (3, 3))", "3"},
		{"VALUES", "VALUES " + repeated(100_000, "(#)", ","), "5000050000"},
		{"OR", few + " WHERE " + repeated(10_000, "(id = # AND a < 3)", " OR "), "3"},
		{"AND", "SELECT a FROM few JOIN few f USING (a) WHERE " + repeated(10_000, "a = 4", " AND "), "4"},
		{"CASE", "SELECT CASE " + repeated(10_000, "WHEN a = 10001 - # THEN #", " ") + " END FROM few", "99955"},
		{"columns", "SELECT " + columns + " FROM wide GROUP BY " + columns + " ORDER BY " + columns, "65"},
		{"a chain", "SELECT t0.a FROM few t0 " + repeated(255, "JOIN few t# ON t#.id = t@.a", " "), "55"},
		{"a star", "SELECT c1 FROM wide " + repeated(255, "JOIN few t# ON t#.id = c#", " "), "54"},
		{"a clique", "SELECT t0.a FROM few t0 " + repeated(255, "JOIN few t# ON t#.id = t0.id", " "), "55"},
		{"outer joins", "SELECT t255.a FROM few t0 " + repeated(255, "LEFT JOIN few t# ON t#.id = t@.a", " "), "55"},
		{"UNION ALL", repeated(4000, few+" WHERE id = #", " UNION ALL "), "55"},
		{"EXCEPT", few + " EXCEPT " + repeated(1000, few+" WHERE id = 5 + #", " EXCEPT "), "15"},
		{"WITH", "WITH " + repeated(10_000, "w# AS (SELECT #)", ",") + " TABLE w9999", "9999"},
		{"a chain of WITH", "WITH w0 AS (" + few + ")," + repeated(1500, "w# AS (SELECT a + 1 AS a FROM w@)", ",") + " TABLE w1500", "15055"},
		{"a chain of views", "TABLE v250", "2555"},
		{"a deep expression", "SELECT a" + strings.Repeat(" + 1", 4900) + " FROM few", "49055"},
		{"deep filters", nested(500, "SELECT a + 1 AS a FROM (", few, ") s WHERE a > 0"), "5055"},
		{"deep subqueries", nested(1200, few+" WHERE a IN (", few, ")"), "55"},
		{"windows", "SELECT " + repeated(1000, "sum(c#) OVER (ORDER BY c#)", " + ") + " FROM wide", tooComplex},
		{"a list under a deep expression", few + " WHERE (a IN (" + repeated(50_000, "#", ",") + "))::int" + strings.Repeat(" + 1", 4000) + " > 0", tooComplex},
	} {
		want := test.sum
		if want != tooComplex {
			want += "; SELECT 1"
		}
		c.check(test.name, c.Query("SELECT sum(x) FROM ("+test.query+") q (x)"), want)
	}
}

func TestATimeoutStopsEndlessLoops(t *testing.T) {
	c := newConn(t)
	c.must("CREATE TABLE t AS SELECT generate_series(1, 100000) AS a; SET statement_timeout = 20")
	c.expect(
		"SELECT count(*) FROM t, t u, t v WHERE t.a + u.a + v.a < 0", "57014",
		"SELECT count(*) FROM t WHERE NOT EXISTS (SELECT FROM t u, t v WHERE t.a + u.a + v.a < 0)", "57014",
		"WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r", "57014",
	)
}
