// Package querygen makes seeded random queries, and the tables that they read.
//
// Each query has exactly one right answer. So nothing in it can fail, every
// LIMIT follows a total order, sums of floats are exact, and equal values have
// one text form: numerics have two places, intervals are whole days, and no
// float is a negative zero.
package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// class is a family of types whose values mix freely.
type class int

const (
	boolean class = iota
	integer
	float
	numeric
	text
	date
	timestamp
	interval
)

// classes repeats each class in proportion to its use.
var classes = []class{integer, integer, integer, integer, text, text, numeric, numeric, boolean, float, date, timestamp, interval}

// typeNames holds a type that can hold any value of each class.
var typeNames = [...]string{
	boolean: "boolean", integer: "bigint", float: "float8", numeric: "numeric(30, 2)",
	text: "text", date: "date", timestamp: "timestamp", interval: "interval",
}

// Every table has these columns. The first counts its rows.
var tableColumns = []struct {
	name, sqlType string
	class         class
}{
	{"id", "int", integer}, {"k", "smallint", integer}, {"i", "int", integer}, {"j", "bigint", integer},
	{"b", "boolean", boolean}, {"f", "float8", float}, {"n", "numeric(8, 2)", numeric}, {"s", "text", text},
	{"v", "varchar(40)", text}, {"d", "date", date}, {"ts", "timestamp", timestamp}, {"iv", "interval", interval},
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
	{name: "keyed", rows: 7, key: "id"},
	{name: "pair", rows: 12, key: "k, id", index: "s, n"},
	{name: "sorted", rows: 16, key: "id", options: "sort_key = 'i, s'"},
	{name: "big", rows: 2500, key: "id", options: "sort_key = 'k, d'", index: "i, ts"},
}

var words = []string{"", "a", "ab", "abc", "b", "B", "é", "a long word to share", "a long word too"}

// literal returns one of a few values, so that equal ones are common.
func literal(r *rand.Rand, c class) string {
	n := r.IntN(8) - 2
	switch c {
	case boolean:
		return fmt.Sprint(n%2 == 0)
	case integer:
		return fmt.Sprint(n)
	case float:
		return fmt.Sprintf("'%v'::float8", float64(n)/4)
	case numeric:
		return fmt.Sprintf("%.2f", float64(n)*0.75)
	case text:
		return "'" + words[r.IntN(len(words))] + "'"
	case date:
		return fmt.Sprintf("date '2024-%02d-%02d'", 1+r.IntN(2), 28+r.IntN(2))
	case timestamp:
		return fmt.Sprintf("timestamp '2024-%02d-%02d %02d:00'", 1+r.IntN(2), 28+r.IntN(2), 12*r.IntN(2))
	default:
		return fmt.Sprintf("interval '%d days'", n)
	}
}

// Setup returns the statements that create and fill the tables, with the marks
// of package sqltest. Each table is filled in two steps.
func Setup(seed uint64) []string {
	r := rand.New(rand.NewPCG(seed, 0))
	var statements []string
	for _, t := range tables {
		statements = append(statements, t.create())
		if t.index != "" {
			statements = append(statements, "CREATE INDEX ON "+t.name+" ("+t.index+")")
		}
		rows := make([]string, t.rows)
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
