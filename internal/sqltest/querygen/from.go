package querygen

import (
	"fmt"
	"slices"
)

// from returns a tree of joins and its columns.
func (g *generator) from(outer []column) (string, []column) {
	sql, left := g.item(outer)
	for g.spend(2) {
		kind := pick(g, "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN")
		other, right := g.rightSide(kind, left, outer)
		sql += " " + kind + " " + other
		sql += g.joinCondition(kind, left, right, outer)
		left = slices.Concat(left, right)
	}
	return sql, left
}

func (g *generator) joinCondition(kind string, left, right, outer []column) string {
	operator, visible := g.mostlyEquals(), slices.Concat(left, right)
	switch kind {
	case "CROSS JOIN":
		return ""
	case "FULL JOIN":
		// PostgreSQL needs an equality here, and Terrace refuses a subquery that reads both sides.
		operator = "="
		if g.fuel > 0 {
			visible = pick(g, left, right)
		}
	}
	sql := " ON " + g.link(left, right, operator)
	if g.oneIn(3) {
		sql += " AND " + g.expression(scope{visible, outer}, boolean, g.depth)
	}
	return sql
}

func (g *generator) rightSide(kind string, left, outer []column) (string, []column) {
	switch {
	case kind != "RIGHT JOIN" && kind != "FULL JOIN" && g.spend(8):
		sql, columns := g.alias(g.derived(slices.Concat(left, outer)))
		return "LATERAL " + sql, columns
	case kind != "RIGHT JOIN" && kind != "FULL JOIN" && g.spend(10):
		return g.elements(scope{left, outer})
	case g.spend(5):
		a, aColumns := g.item(outer)
		b, bColumns := g.item(outer)
		kind := pick(g, "JOIN", "LEFT JOIN", "FULL JOIN")
		return fmt.Sprintf("(%s %s %s ON %s)", a, kind, b, g.link(aColumns, bColumns, "=")), slices.Concat(aColumns, bColumns)
	default:
		return g.item(outer)
	}
}

// elements returns a call of a set-returning function, and its columns.
func (g *generator) elements(in scope) (string, []column) {
	call := pick(g, column{"unnest({A})", integer}, column{"unnest({W})", text}, column{"unnest({Z})", numeric},
		column{"jsonb_array_elements('[]' || {J})", jsonb}, column{"jsonb_path_query({J}, 'lax $.**')", jsonb})
	sql, columns := g.alias(relation{sql: g.fill(in, call.sql, call.class, 0) + " WITH ORDINALITY", columns: []column{{"c1", integer}, {"c2", call.class}}})
	return "LATERAL " + sql + " (c2, c1)", columns
}

func (g *generator) item(outer []column) (string, []column) {
	if g.spend(5) {
		return g.alias(g.derived(outer))
	}
	// The empty table is drawn less often than the others.
	t := pick(g, slices.Concat(tables, tables[2:], tables[2:6])...)
	r := t.relation()
	if len(g.ctes) > 0 && g.oneIn(2) {
		r = pick(g, g.ctes...)
	}
	if g.work*r.rows > maxWork {
		r = tables[0].relation()
	}
	g.work *= max(1, r.rows)
	return g.alias(r)
}

func (t table) relation() relation {
	r := relation{sql: t.name, rows: t.rows}
	for _, c := range tableColumns {
		r.columns = append(r.columns, column{c.name, c.class})
	}
	return r
}

// derived returns a subquery. Like a table, it starts with an integer, so any two can be joined.
func (g *generator) derived(outer []column) relation {
	output := append([]class{integer}, g.someClasses()...)
	r := relation{sql: "(" + g.query(outer, output, g.oneIn(4)) + ")"}
	for i, c := range output {
		r.columns = append(r.columns, column{fmt.Sprint("c", i+1), c})
	}
	return r
}

func (g *generator) alias(r relation) (string, []column) {
	g.names++
	name := fmt.Sprint("t", g.names)
	columns := slices.Clone(r.columns)
	for i := range columns {
		columns[i].sql = name + "." + columns[i].sql
	}
	return r.sql + " " + name, columns
}
