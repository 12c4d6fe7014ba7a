package querygen

import (
	"fmt"
	"slices"
	"strings"
)

// expression returns an expression of a class, with operations nested at most depth deep.
func (g *generator) expression(in scope, c class, depth int) string {
	switch {
	case depth <= 0:
		return g.leaf(in, c)
	case c == boolean && g.spend(3):
		return g.subqueryTest(in, depth-1)
	case c == json:
		return g.fill(in, pick(g, forms[c]...), c, depth-1)
	case g.spend(8):
		return g.scalarSubquery(in, c)
	case c == boolean && g.oneIn(2):
		return g.comparison(in, depth-1)
	case c == boolean && g.oneIn(3):
		return g.fill(in, pick(g, testForms...), pick(g, classes...), depth-1)
	case g.oneIn(4):
		return g.fill(in, pick(g, commonForms...), c, depth-1)
	default:
		return g.fill(in, pick(g, forms[c]...), c, depth-1)
	}
}

func (g *generator) fill(in scope, form string, own class, depth int) string {
	return hole.ReplaceAllStringFunc(form, func(h string) string {
		c, ok := holes[h[1]]
		if !ok {
			c = own
		}
		switch h[1] {
		case 'L':
			return literal(g.values, c)
		case '?':
			c = pick(g, classes...)
		}
		return g.expression(in, c, g.shape.IntN(depth+1))
	})
}

func (g *generator) leaf(in scope, c class) string {
	columns := ofClass(in.local, c)
	if g.oneIn(4) {
		columns = ofClass(in.all(), c)
	}
	switch {
	case len(columns) > 0 && !g.oneIn(6):
		return pick(g, columns...).sql
	case g.oneIn(8):
		return "NULL::" + typeNames[c]
	case c == text:
		return literal(g.values, c) + "::text"
	default:
		return literal(g.values, c)
	}
}

func ofClass(columns []column, c class) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(x column) bool { return x.class != c })
}

// key returns a local column that has an order.
func (g *generator) key(in scope) column {
	for {
		if c := pick(g, in.local...); c.class != json {
			return c
		}
	}
}

func (g *generator) comparison(in scope, depth int) string {
	form := "({X} " + pick(g, operators...) + pick(g, " {X})", " {L})")
	return g.fill(in, form, g.key(in).class, depth)
}

func (g *generator) mostlyEquals() string {
	if g.oneIn(4) {
		return pick(g, append([]string{"IS NOT DISTINCT FROM"}, operators...)...)
	}
	return "="
}

// link compares a column of one side with one of the other.
func (g *generator) link(left, right []column, operator string) string {
	shared := slices.DeleteFunc(slices.Clone(right), func(x column) bool { return x.class == json || len(ofClass(left, x.class)) == 0 })
	if len(shared) == 0 {
		return "true"
	}
	r := pick(g, shared...)
	return fmt.Sprintf("(%s %s %s)", pick(g, ofClass(left, r.class)...).sql, operator, r.sql)
}

// visible returns the columns that a subquery may use: those that are no aggregates.
func (s scope) visible() []column {
	return slices.DeleteFunc(s.all(), func(x column) bool { return strings.Contains(x.sql, "(") })
}

func (g *generator) scalarSubquery(in scope, c class) string {
	if g.oneIn(3) {
		return "(" + g.query(in.visible(), []class{c}, false) + g.orderBy(1) + " LIMIT 1)"
	}
	source, inner := g.source(in.visible())
	return "(SELECT " + g.aggregate(inner, c) + source + ")"
}

func (g *generator) subqueryTest(in scope, depth int) string {
	outer := in.visible()
	if g.oneIn(2) {
		return "(" + pick(g, "", "NOT ") + "EXISTS (" + g.query(outer, []class{integer}, g.oneIn(8)) + "))"
	}
	if g.oneIn(2) {
		outer = nil
	}
	c := pick(g, classes...)
	if g.oneIn(6) {
		row := g.fill(in, "({X}, {I})", c, 0)
		return fmt.Sprintf("(%s %s (%s))", row, pick(g, "IN", "NOT IN", "< ANY", ">= ALL"), g.query(outer, []class{c, integer}, false))
	}
	test := pick(g, "IN", "IN", "NOT IN", "NOT IN", pick(g, operators...)+pick(g, " ANY", " ALL"))
	return fmt.Sprintf("(%s %s (%s))", g.expression(in, c, g.shape.IntN(depth+1)), test, g.query(outer, []class{c}, g.oneIn(8)))
}
