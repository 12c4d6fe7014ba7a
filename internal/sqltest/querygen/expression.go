package querygen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// forms lists the operations of each class. A capital letter in braces is an
// operand, by holes, and {X} is one of the class itself.
var forms = [...][]string{
	boolean: {
		"({B} AND {B})", "({B} OR {B})", "({B} OR {B})", "(NOT {B})", "({B} IS NOT TRUE)", "({B} IS FALSE)",
		"({S} LIKE 'a%')", "({S} NOT LIKE '%b_')", "({I} < {N})", "({F} >= {I})", "({D} <= {T})", "({I} = {N})",
	},
	integer: {
		"({I} + {I})", "({I} - {I})", "({I} * 3)", "({I} / 2)", "({I} % 3)", "({I} / nullif({I}, 0))", "(- {I})", "abs({I})",
		"length({S})", "({D} - {D})", "({N})::int", "({B})::int", "extract(day FROM {T})::int",
	},
	float:     {"({F} + {F})", "({F} - {F})", "abs({F})", "({I})::float8"},
	numeric:   {"({N} + {N})", "({N} - {I})", "({N} * {I})", "({N} * {N})::numeric(30, 2)", "round({N} / 7, 2)", "(- {N})"},
	text:      {"({S} || {S})", "substring({S} FROM 2 FOR 3)", "upper({S})", "({I})::text", "({N})::text", "md5({S})"},
	date:      {"({D} + 1)", "({T})::date"},
	timestamp: {"({T} + {V})", "({D} - {V})", "date_trunc('day', {T})", "date_trunc('month', {T})"},
	interval:  {"({V} + {V})", "(- {V})"},
}

var (
	commonForms = []string{"CASE WHEN {B} THEN {X} ELSE {X} END", "CASE WHEN {B} THEN {X} END", "coalesce({X}, {X})", "nullif({X}, {X})", "greatest({X}, {X})"}
	// testForms are predicates on any class. {L} is a literal.
	testForms = []string{
		"({X} IS NULL)", "({X} IS NOT NULL)", "({X} IS DISTINCT FROM {X})", "({X} BETWEEN {L} AND {L})",
		"({X} IN ({L}, {L}, {L}))", "({X} NOT IN ({L}, {X}))",
	}
	operators = []string{"=", "<>", "<", "<=", ">", ">="}

	hole  = regexp.MustCompile(`\{.\}`)
	holes = map[byte]class{'B': boolean, 'I': integer, 'F': float, 'N': numeric, 'S': text, 'D': date, 'T': timestamp, 'V': interval}
)

// expression returns an expression of a class, with operations nested at most depth deep.
func (g *generator) expression(in scope, c class, depth int) string {
	switch {
	case depth <= 0:
		return g.leaf(in, c)
	case c == boolean && g.spend(3):
		return g.subqueryTest(in, depth-1)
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
		if h[1] == 'L' {
			return literal(g.values, c)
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

func (g *generator) comparison(in scope, depth int) string {
	form := "({X} " + pick(g, operators...) + pick(g, " {X})", " {L})")
	return g.fill(in, form, pick(g, in.local...).class, depth)
}

func (g *generator) mostlyEquals() string {
	if g.oneIn(4) {
		return pick(g, append([]string{"IS NOT DISTINCT FROM"}, operators...)...)
	}
	return "="
}

// link compares a column of one side with one of the other.
func (g *generator) link(left, right []column, operator string) string {
	shared := slices.DeleteFunc(slices.Clone(right), func(x column) bool { return len(ofClass(left, x.class)) == 0 })
	if len(shared) == 0 {
		return "true"
	}
	r := pick(g, shared...)
	return fmt.Sprintf("(%s %s %s)", pick(g, ofClass(left, r.class)...).sql, operator, r.sql)
}

// aggregate returns an aggregate of a class. It always reads a local column, or
// it would belong to an outer query.
func (g *generator) aggregate(in scope, c class) string {
	distinct := pick(g, "", "", "DISTINCT ")
	counted := pick(g, "count(*)", "count("+distinct+pick(g, in.local...).sql+")")
	columns := ofClass(in.local, c)
	switch {
	case c == boolean:
		return fmt.Sprintf("(%s > %s)", counted, literal(g.values, integer))
	case c == integer && (len(columns) == 0 || g.oneIn(2)):
		return counted
	case len(columns) == 0:
		return fmt.Sprintf("CASE WHEN %s > 1 THEN %s END", counted, literal(g.values, c))
	}
	argument := pick(g, columns...).sql
	if g.oneIn(4) {
		argument = fmt.Sprintf("CASE WHEN %s THEN %s END", g.comparison(in, 0), argument)
	}
	choices := []string{"min(%s)", "max(%s)"}
	switch c {
	case integer:
		choices = append(choices, "sum(%s)::bigint", "sum(%s)::bigint", "avg(%s)::bigint")
	case numeric:
		choices = append(choices, "sum(%s)", "sum(%s)", "round(avg(%s), 2)")
	case float, interval:
		choices = append(choices, "sum(%s)")
	}
	return fmt.Sprintf(pick(g, choices...), distinct+argument)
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
	test := pick(g, "IN", "IN", "NOT IN", "NOT IN", pick(g, operators...)+pick(g, " ANY", " ALL"))
	return fmt.Sprintf("(%s %s (%s))", g.expression(in, c, g.shape.IntN(depth+1)), test, g.query(outer, []class{c}, g.oneIn(8)))
}
