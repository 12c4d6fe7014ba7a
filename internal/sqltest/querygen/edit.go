package querygen

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// editedIDs is how many ids new rows are drawn from, so that many conflict.
const editedIDs = 24

// bounded keeps a stored value of each class that can grow as small as those that the tables start with.
var bounded = map[class]string{
	integer: "(%s) %% 7", float: "least(greatest(%s, -4), 4)", numeric: "(%s) %% 9", text: "left(%s, 20)",
	interval: "least(greatest(%s, '-9 days'), '9 days')", bytea: "substr(%s, 1, 20)", integers: "(%s)[:4]", texts: "(%s)[:4]",
}

// Edits returns statements, with the marks of package sqltest, that set the
// tables up and then change their rows and columns at random, in and out of
// transactions. Some break a constraint, but none can fail in two ways.
func Edits(seed uint64, steps int) []string {
	r := rand.New(rand.NewPCG(seed, 1))
	statements := Setup(seed, math.MaxInt)
	open := false
	for range steps {
		g := &generator{shape: r, values: r, fuel: r.IntN(3), depth: 1 + r.IntN(2)}
		t := pick(g, tables[2:]...)
		g.work = 2 * t.rows
		switch {
		case open && g.oneIn(3):
			sql := pick(g, "COMMIT", "COMMIT", "ROLLBACK", "SAVEPOINT s", "ROLLBACK TO s", "ROLLBACK TO s")
			open = strings.HasSuffix(sql, " s")
			statements = append(statements, sql)
		case !open && g.oneIn(8):
			open = true
			statements = append(statements, "BEGIN ISOLATION LEVEL "+pick(g, "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"), "SAVEPOINT s")
		case !open && g.oneIn(6):
			statements = append(statements, g.maintenance())
		case g.oneIn(15):
			statements = append(statements, g.alter(t))
		default:
			statements = append(statements, g.write(t))
		}
		statements = append(statements, "SELECT * FROM "+t.name, Query(r.Uint64(), 0))
	}
	return statements
}

func (g *generator) maintenance() string {
	return "/*terrace*/ " + pick(g, "CHECKPOINT", "CHECKPOINT", "CHECKPOINT", "VACUUM", "VACUUM FULL")
}

func (g *generator) alter(t table) string {
	c := pick(g, plainColumns...)
	return "ALTER TABLE " + t.name + pick(g,
		fmt.Sprintf(" DROP %s, ADD %[1]s %s", c.name, c.sqlType),
		fmt.Sprintf(" DROP %s, ADD %[1]s %s DEFAULT %s", c.name, c.sqlType, literal(g.values, c.class)),
		" ALTER j TYPE "+pick(g, "int", "bigint"),
		" ALTER n TYPE numeric(8, 2) USING n + 0.25")
}

func (g *generator) write(t table) string {
	target, columns := g.alias(t.relation())
	in := scope{local: columns}
	id := columns[0].sql
	where := func() string {
		return fmt.Sprintf(" WHERE %s %% %d = 0 AND %s", id, pick(g, 1, 2, 5), g.expression(in, boolean, g.depth))
	}
	returning := pick(g, "", " RETURNING "+id+", "+pick(g, columns...).sql)
	switch g.shape.IntN(9) {
	case 0:
		return "DELETE FROM " + target + where() + " AND " + id + " % 3 <> 1" + returning
	case 1:
		// No row takes a key that another gives up, so the order of the rows cannot matter.
		return fmt.Sprintf("UPDATE %s SET id = -id%s AND %s %s 0%s", target, where(), id, pick(g, "<", ">"), returning)
	case 2, 3:
		return "UPDATE " + target + " SET " + g.assignments(in) + where() + returning
	case 4:
		source, joined := g.uniqueSource(columns)
		return fmt.Sprintf("UPDATE %s SET %s FROM %s%s AND %s = %s%s",
			target, g.assignments(joined), source, where(), id, joined.local[0].sql, returning)
	case 5:
		return g.merge(target, columns) + returning
	default:
		return g.insert(t, columns) + returning
	}
}

// uniqueSource returns a table whose first column is unique, and the scope of it and then the target.
func (g *generator) uniqueSource(target []column) (string, scope) {
	t := pick(g, tables[3], tables[5])
	g.work *= editedIDs
	source, columns := g.alias(t.relation())
	return source, scope{local: append(columns, target...)}
}

func (g *generator) assignments(in scope) string {
	var list []string
	for _, i := range g.shape.Perm(len(plainColumns))[:1+g.shape.IntN(3)] {
		c := plainColumns[i]
		list = append(list, c.name+" = "+fmt.Sprintf(cmp.Or(bounded[c.class], "%s"), g.expression(in, c.class, g.shape.IntN(g.depth+1))))
	}
	return strings.Join(list, ", ")
}

func (g *generator) merge(target string, columns []column) string {
	source, in := g.uniqueSource(columns)
	theirs := scope{local: in.local[:len(tableColumns)]}
	id := theirs.local[0].sql
	return fmt.Sprintf("MERGE INTO %s USING %s ON %s = %s WHEN MATCHED AND %s %% 3 = 0 AND %s THEN DELETE WHEN MATCHED AND %s THEN UPDATE SET %s"+
		" WHEN NOT MATCHED THEN INSERT (id, k, s) VALUES (%[4]s, 1, left(%[9]s, 20))",
		target, source, columns[0].sql, id, id, g.expression(in, boolean, g.depth), g.expression(in, boolean, g.depth), g.assignments(in),
		g.expression(theirs, text, 1))
}

func (g *generator) insert(t table, columns []column) string {
	var names, rows []string
	for _, c := range tableColumns {
		names = append(names, c.name)
	}
	for _, id := range g.shape.Perm(editedIDs)[:1+g.shape.IntN(4)] {
		rows = append(rows, t.row(g.values, id))
	}
	alias, _, _ := strings.Cut(columns[0].sql, ".")
	sql := fmt.Sprintf("INSERT INTO %s AS %s (%s) VALUES %s", t.name, alias, strings.Join(names, ", "), strings.Join(rows, ", "))
	if t.key == "" || g.oneIn(8) {
		return sql
	}
	if g.oneIn(3) {
		return sql + " ON CONFLICT DO NOTHING"
	}
	in := scope{local: columns}
	for _, c := range tableColumns {
		in.local = append(in.local, column{"excluded." + c.name, c.class})
	}
	return fmt.Sprintf("%s ON CONFLICT (%s) DO UPDATE SET %s WHERE %s", sql, t.key, g.assignments(in), pick(g, "true", g.comparison(in, 1)))
}
