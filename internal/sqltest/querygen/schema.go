// Package querygen makes seeded random queries, and the tables that they read.
//
// Each query has exactly one right answer. So nothing in it can fail, every
// LIMIT follows a total order, sums of floats are exact, and equal values have
// one text form: numerics have a fixed scale, intervals are whole days, and no
// float is a negative zero.
package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Every table has these columns. The first counts its rows.
var tableColumns = []struct {
	name, sqlType string
	class         class
}{
	{"id", "int", integer}, {"k", "smallint", integer}, {"i", "int", integer}, {"j", "bigint", integer},
	{"b", "boolean", boolean}, {"f", "float8", float}, {"n", "numeric(8, 2)", numeric}, {"s", "text", text},
	{"v", "varchar(40)", text}, {"d", "date", date}, {"ts", "timestamp", timestamp}, {"iv", "interval", interval},
	{"ej", "bigint", edgeInteger}, {"ef", "float8", edgeFloat}, {"en", "numeric(36, 6)", edgeNumeric}, {"tz", "timestamptz", instant},
	{"tm", "time", clock}, {"u", "uuid", uuid}, {"y", "bytea", bytea}, {"m", "mood", enum}, {"jb", "jsonb", jsonb}, {"js", "json", json},
	{"ia", "bigint[]", integers}, {"sa", "text[]", texts}, {"na", "numeric[]", numerics},
}

// plainColumns are those in no table's key.
var plainColumns = tableColumns[2:]

type table struct {
	name         string
	rows         int
	key, options string
	// index lists the columns of an index, if any.
	index string
}

// tables has one of a single row first, which fits any budget.
var tables = []table{
	{name: "one", rows: 1},
	{name: "empty", key: "id"},
	{name: "heap", rows: 9, index: "j"},
	{name: "keyed", rows: 7, key: "id", index: "m, u"},
	{name: "pair", rows: 12, key: "k, id", index: "s, n"},
	{name: "sorted", rows: 16, key: "id", options: "sort_key = 'i, s'"},
	{name: "big", rows: 2500, key: "id", options: "sort_key = 'k, d'", index: "i, ts"},
}

// Setup returns the statements that create and fill the tables, with the marks
// of package sqltest. Each table is filled in two steps, with at most maxRows rows.
func Setup(seed uint64, maxRows int) []string {
	r := rand.New(rand.NewPCG(seed, 0))
	statements := []string{createEnum}
	for _, t := range tables {
		statements = append(statements, t.create())
		if t.index != "" {
			statements = append(statements, "CREATE INDEX ON "+t.name+" ("+t.index+")")
		}
		rows := make([]string, min(t.rows, maxRows))
		for i := range rows {
			rows[i] = t.row(r, i+1)
		}
		r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, step := range [][]string{rows[:len(rows)/2], rows[len(rows)/2:]} {
			if len(step) > 0 {
				statements = append(statements, "INSERT INTO "+t.name+" VALUES "+strings.Join(step, ", "))
			}
		}
	}
	return statements
}

func (t table) create() string {
	var parts []string
	for _, c := range tableColumns {
		parts = append(parts, c.name+" "+c.sqlType)
	}
	if t.key != "" {
		parts = append(parts, "PRIMARY KEY ("+t.key+")")
	}
	sql := "CREATE TABLE " + t.name + " (" + strings.Join(parts, ", ") + ")"
	if t.options != "" {
		sql += " /*terrace*/ WITH (" + t.options + ")"
	}
	return sql
}

func (t table) row(r *rand.Rand, id int) string {
	values := []string{fmt.Sprint(id)}
	for _, c := range tableColumns[1:] {
		if r.IntN(5) == 0 && !slices.Contains(strings.Split(t.key, ", "), c.name) {
			values = append(values, "NULL")
		} else {
			values = append(values, literal(r, c.class))
		}
	}
	return "(" + strings.Join(values, ", ") + ")"
}
