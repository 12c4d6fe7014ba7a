package querygen

import (
	"fmt"
	"slices"
	"strings"
)

// fold is an aggregate over a column of the class from. In its form, # stands for the
// column, @ for the column perhaps after DISTINCT, and ~ for what may follow the call.
type fold struct {
	form string
	from class
}

// folds lists the aggregates of each class that do not depend on the order of the rows.
var folds = map[class][]fold{
	boolean: {{"bool_and(@)~", boolean}, {"bool_or(@)~", boolean}},
	integer: {{"(sum(@)~)::bigint", integer}, {"(sum(@)~)::bigint", integer}, {"(avg(@)~)::bigint", integer}, {"bit_xor(@)~", integer}},
	float:   {{"sum(@)~", float}},
	numeric: {
		{"sum(@)~", numeric}, {"sum(@)~", numeric}, {"round(avg(@)~, 2)", numeric},
		{"round(var_pop(@)~, 2)", numeric}, {"round(stddev(@)~, 2)", integer},
	},
	text:        {{"(sum(@)~)::text", edgeInteger}, {"(avg(@)~)::text", edgeNumeric}},
	interval:    {{"sum(@)~", interval}},
	edgeInteger: {{"bit_or(@)~", edgeInteger}},
}

// orderedFolds lists those that sort their rows, and so cannot be window functions.
var orderedFolds = map[class][]fold{
	float:    {{"percentile_cont(0.5) WITHIN GROUP (ORDER BY #)~", float}},
	text:     {{"md5(string_agg(@, ',' ORDER BY #)~)", text}, {"md5((json_agg(@ ORDER BY #)~)::text)", enum}},
	bytea:    {{"sha256(string_agg(@, 'x' ORDER BY # DESC)~)", bytea}},
	jsonb:    {{"jsonb_agg(DISTINCT # ORDER BY #)~", jsonb}, {"(jsonb_agg(@ ORDER BY # DESC)~ -> 1)", texts}},
	integers: {{"(array_agg(@ ORDER BY # DESC)~)[1:3]::bigint[]", integer}},
	texts:    {{"(array_agg(DISTINCT # ORDER BY #)~)::text[]", enum}, {"(array_agg(@ ORDER BY #)~)[2:4]::text[]", uuid}},
	numerics: {{"(array_agg(@ ORDER BY # NULLS FIRST)~)[1:3]", numeric}},
}

// usable returns those of some folds, and of min and max, for which there is a local column.
func usable(in scope, c class, some []fold) []fold {
	some = slices.Clone(some)
	if c != boolean && c != uuid && c != jsonb {
		some = append(some, fold{"min(@)~", c}, fold{"max(@)~", c})
	}
	return slices.DeleteFunc(some, func(f fold) bool { return len(ofClass(in.local, f.from)) == 0 })
}

// call returns a fold of a local column. Without one it would belong to an outer query.
func (g *generator) call(in scope, f fold, distinct, over string) string {
	argument, filter := pick(g, ofClass(in.local, f.from)...).sql, ""
	switch g.shape.IntN(8) {
	case 0:
		argument = fmt.Sprintf("CASE WHEN %s THEN %s END", g.comparison(in, 0), argument)
	case 1:
		if plain := (scope{local: scope{local: in.local}.visible()}); slices.ContainsFunc(plain.local, func(c column) bool { return c.class != json }) {
			filter = " FILTER (WHERE " + g.comparison(plain, 0) + ")"
		}
	}
	return strings.NewReplacer("#", argument, "@", distinct+argument, "~", filter+over).Replace(f.form)
}

// fromCount makes a value of a class out of a number of rows.
func (g *generator) fromCount(count string, c class) string {
	switch c {
	case integer:
		return count
	case boolean:
		return fmt.Sprintf("(%s > %s)", count, literal(g.values, integer))
	default:
		return fmt.Sprintf("CASE WHEN %s > 1 THEN %s END", count, literal(g.values, c))
	}
}

// aggregate returns an aggregate of a class.
func (g *generator) aggregate(in scope, c class) string {
	distinct := pick(g, "", "", "DISTINCT ")
	ranked := fold{pick(g, "mode()", "percentile_disc(0.4)") + " WITHIN GROUP (ORDER BY #)~", c}
	choices := usable(in, c, slices.Concat(folds[c], orderedFolds[c], []fold{ranked}))
	if len(choices) == 0 || (c == integer || c == boolean) && g.oneIn(2) {
		return g.fromCount(pick(g, "count(*)", "count("+distinct+g.key(in).sql+")"), c)
	}
	return g.call(in, pick(g, choices...), distinct, "")
}

// window returns a window function of a class, whose value is the same for all peers.
func (g *generator) window(in scope, c class) string {
	partition := pick(g, "", "PARTITION BY "+g.key(in).sql)
	over := func(key column, frames ...string) string {
		return fmt.Sprintf(" OVER (%s ORDER BY %s%s %s)", partition, key.sql, pick(g, "", " DESC", " NULLS FIRST"), pick(g, frames...))
	}
	frames := []string{"", "", "GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING", "GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING"}
	if columns := ofClass(in.local, c); len(columns) > 0 && g.oneIn(3) {
		key := pick(g, columns...)
		return fmt.Sprintf(pick(g, "first_value(%s)", "last_value(%s)", "nth_value(%s, 3)"), key.sql) + over(key, frames...)
	}
	if choices := usable(in, c, folds[c]); len(choices) > 0 && !g.oneIn(3) {
		return g.call(in, pick(g, choices...), "", pick(g, " OVER ("+partition+")", over(g.key(in), frames...)))
	}
	return g.fromCount(pick(g, "rank()", "dense_rank()", "count(*)")+over(g.key(in), frames...), c)
}
