package querygen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	historyKeys = 150_000
	// queriesPerWrite is how many queries follow each write.
	queriesPerWrite = 12
)

// eventColumns are the columns of the table "events" but for its key. Each turns
// an integer, %s, into a value, and keeps the integers' order or equality.
var eventColumns = []struct{ name, sqlType, value string }{
	{"tenant", "int", "(%s)::int"},
	{"at", "timestamptz", "timestamptz '2024-01-01' + (%s) * interval '7 seconds'"},
	{"n", "bigint", "(%s)::bigint * 1000003"},
	{"ref", "int", "(%s)::int"},
	{"price", "numeric(14, 2)", "(%s) * 0.07"},
	{"f", "float8", "(%s)::float8 / 4 + 0.125"},
	{"tag", "text", "'t' || (%s)"},
	{"note", "text", "'a longer text ' || (%s)"},
	{"day", "date", "date '2024-01-01' + ((%s) %% 100000)::int"},
}

// History returns statements, with the marks of package sqltest, that change
// one large table, flush and compact it, and query it after each write.
// Every write draws each column's range anew, so parts differ in their widths
// and dictionaries.
func History(seed uint64, writes int) []string {
	h := history{generator{shape: rand.New(rand.NewPCG(seed, 0))}}
	statements := []string{
		h.create(),
		"CREATE INDEX ON events (" + h.word("ref", "tag, n", "price, id", "day") + ")",
		"CREATE TABLE refs (id int PRIMARY KEY, name text, weight numeric(6, 1))",
		"INSERT INTO refs SELECT g, 'r' || nullif(g % 23, 0), g / 10.0 FROM generate_series(-50, 4000) g WHERE g % 7 <> 0",
	}
	for range writes {
		statements = append(statements, h.upsert())
		if h.oneIn(3) {
			statements = append(statements, h.change())
		}
		if h.oneIn(3) {
			statements = append(statements, h.maintenance())
		}
		for range queriesPerWrite {
			statements = append(statements, h.query())
		}
	}
	return statements
}

type history struct{ generator }

func (h *history) word(words ...string) string { return pick(&h.generator, words...) }

func (h *history) number(numbers ...int) int { return pick(&h.generator, numbers...) }

func (h *history) create() string {
	var sql strings.Builder
	sql.WriteString("CREATE TABLE events (id bigint PRIMARY KEY")
	for _, c := range eventColumns {
		fmt.Fprintf(&sql, ", %s %s", c.name, c.sqlType)
	}
	sortKey := h.word("id", "tenant, at", "tenant, at", "tag, price", "day, f, note")
	return fmt.Sprintf("%s) /*terrace*/ WITH (upsert = true, sort_key = '%s')", &sql, sortKey)
}

func (h *history) upsert() string {
	var values, sets []string
	for _, c := range eventColumns {
		distinct := h.number(1, 3, 3, 10, 10, 200, 300, 70_000, 1_000_000)
		source := fmt.Sprintf("g * %d %% %d + %d", h.number(1, 1, 7919), distinct, h.number(0, 0, 0, 0, -2, -130, 120, 32_700))
		if h.oneIn(4) {
			source = fmt.Sprintf("CASE WHEN g %% %d <> 0 THEN %s END", h.number(1, 2, 5, 5, 3001), source)
		}
		values, sets = append(values, fmt.Sprintf(c.value, source)), append(sets, c.name+" = excluded."+c.name)
	}
	first, step, rows := h.shape.IntN(historyKeys), h.number(1, 1, 3, 17), h.number(1, 100, 100, 3000, 3000, 70_000)
	return fmt.Sprintf("INSERT INTO events SELECT g %% %d, %s FROM generate_series(%d::bigint, %d, %d) g /*postgres ON CONFLICT (id) DO UPDATE SET %s*/",
		historyKeys, strings.Join(values, ", "), first, first+min(rows*step, historyKeys)-1, step, strings.Join(sets, ", "))
}

// change returns an UPDATE or a DELETE.
func (h *history) change() string {
	where := fmt.Sprintf(" WHERE e.id %% %d = 0 AND %s", h.number(1, 2, 2, 101), h.predicate())
	if h.oneIn(2) {
		return "DELETE FROM events e" + where
	}
	c := pick(&h.generator, eventColumns...)
	return fmt.Sprintf("UPDATE events e SET %s = %s%s", c.name, fmt.Sprintf(c.value, fmt.Sprint("e.id % ", h.number(2, 500))), where)
}

func (h *history) column() string { return "e." + pick(&h.generator, eventColumns...).name }

func (h *history) predicate() string {
	c := pick(&h.generator, eventColumns...)
	value := func() string {
		return fmt.Sprintf(c.value, fmt.Sprint(h.shape.IntN(h.number(3, 3, 10, 300, 70_000))-h.number(0, 0, 2)))
	}
	switch h.shape.IntN(8) {
	case 0:
		return fmt.Sprintf("e.tenant = %d AND e.at >= timestamptz '2024-01-01' + interval '%d seconds'", h.shape.IntN(3), h.shape.IntN(100))
	case 1:
		return fmt.Sprintf("e.id %s %d", h.word("=", "<", ">="), h.shape.IntN(historyKeys))
	case 2:
		return fmt.Sprintf("e.%s %s (%s, %s)", c.name, h.word("IN", "NOT IN"), value(), value())
	case 3:
		return fmt.Sprintf("e.%s BETWEEN %s AND %s", c.name, value(), value())
	case 4:
		return h.word(h.column()+" IS NULL", h.column()+" IS NOT NULL", "e.tag LIKE '%1'", "e.ref > e.tenant")
	default:
		return fmt.Sprintf("e.%s %s %s", c.name, h.word(operators...), value())
	}
}

func (h *history) aggregates() string {
	list := make([]string, 1+h.shape.IntN(3))
	for i := range list {
		list[i] = fmt.Sprintf("%s AS a%d", h.word(
			"count(*)", "count("+h.column()+")", "count(DISTINCT "+h.column()+")", "min("+h.column()+")", "max("+h.column()+")",
			"sum("+h.word("e.id", "e.n", "e.price", "e.f", "e.price * e.ref", "e.n - e.tenant")+")", "avg("+h.word("e.price", "e.ref")+")",
			"sum(CASE WHEN "+h.predicate()+" THEN e.price ELSE 0 END)"), i)
	}
	return strings.Join(list, ", ")
}

func (h *history) query() string {
	where := " WHERE " + h.word("true", h.predicate(), h.predicate(), h.predicate()+h.word(" AND ", " AND ", " OR ")+h.predicate())
	switch h.shape.IntN(7) {
	case 0:
		return "SELECT " + h.aggregates() + " FROM events e" + where
	case 1, 2:
		keys := h.word(h.column(), h.column(), h.column()+", "+h.column(), "date_trunc('day', e.at)")
		return fmt.Sprintf("SELECT %s, %s FROM events e%s GROUP BY %[1]s", keys, h.aggregates(), where)
	case 3:
		join := h.word("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
		return fmt.Sprintf("SELECT r.name, sum(r.weight), %s FROM events e %s refs r ON r.id = e.ref%s GROUP BY 1", h.aggregates(), join, where)
	case 4:
		return fmt.Sprintf("SELECT %s FROM events e%s AND %s EXISTS (SELECT 1 FROM (SELECT * FROM events e WHERE %s) x WHERE x.%s = e.%[5]s)",
			h.aggregates(), " WHERE "+h.predicate(), h.word("", "NOT"), h.predicate(), pick(&h.generator, eventColumns...).name)
	default:
		direction := h.word("", " DESC")
		order := h.word(h.column(), "e.at", "e.tenant"+direction+", e.at", h.column()+" NULLS FIRST, "+h.column())
		return fmt.Sprintf("SELECT * FROM events e%s ORDER BY %s%s, e.id%[3]s LIMIT %d OFFSET %d", where, order, direction, h.number(1, 20, 20, 2500), h.number(0, 0, 40))
	}
}
