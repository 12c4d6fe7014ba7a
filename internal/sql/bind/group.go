package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// groupKey binds a key of GROUP BY, and returns its index.
func (l *selectList) groupKey(by *groupBy, e parse.Expr) int {
	key := field{at: start(e)}
	if i := l.byNameOrPosition("GROUP BY", e); i >= 0 {
		l.fields[i].expr = l.b.settle(l.fields[i].expr)
		key = l.fields[i]
	} else {
		key.expr = l.b.settle(l.b.expr(l.scope, e))
	}
	for id := range plan.ColumnsOf(key.expr).All() {
		if l.b.aggregates[id] == l.scope.level {
			panic(errorAt(l.b.placeOf(id), pgerr.GroupingError, "aggregate functions are not allowed in GROUP BY"))
		}
	}
	l.b.refuseWindows(l.scope.level, []plan.Expr{key.expr}, pgerr.WindowingError, "window functions are not allowed in GROUP BY")
	if i := slices.IndexFunc(by.keys, func(k field) bool { return plan.Equal(k.expr, key.expr, l.b.Slots) }); i >= 0 {
		return i
	}
	if by.keys = append(by.keys, key); len(by.keys) > maxFields {
		panic(pgerr.New(pgerr.TooManyColumns, "GROUP BY can have at most %d entries", maxFields))
	}
	return len(by.keys) - 1
}

func (b *binder) placeOf(id plan.ColumnID) place {
	for _, ref := range b.refs {
		if ref.column.ID == id {
			return ref.at
		}
	}
	return nowhere
}

// grouping rewrites expressions over a query's rows into ones over its groups.
type grouping struct {
	b     *binder
	level *level
	groupBy
	// outputs holds the column for each of keys.
	outputs []field
	op      *plan.Aggregate
}

// group aggregates input, if the query asks for that, and applies HAVING.
func (l *selectList) group(input *plan.Node, by groupBy) *plan.Node {
	owner, keys := l.scope.level, by.keys
	if by.sets == nil && l.having == nil && owner.groupings == nil && owner.aggregations == nil {
		return input
	}
	g := grouping{b: l.b, level: owner, groupBy: by, op: &plan.Aggregate{Aggregates: owner.aggregations}}
	p := projection{b: l.b}
	input = l.b.supplySets(input, exprsOf(keys))
	for _, key := range keys {
		input = l.b.supply(input, key.expr)
		if c, ok := key.expr.(*plan.Column); ok && l.b.isLocal(owner, c.ID) {
			g.outputs = append(g.outputs, p.column(key))
		} else {
			g.outputs = append(g.outputs, p.compute(key))
		}
	}
	for _, a := range owner.aggregations {
		for _, e := range append(slices.Clip(a.Args), a.Filter) {
			input = l.b.supply(input, e)
		}
	}
	input, g.outputs = l.b.groupOn(g.op, p.over(input), g.outputs)
	g.hideAbsent()
	for i, f := range l.fields {
		l.fields[i].expr = g.rewrite(f.expr)
	}
	for _, e := range owner.direct {
		g.rewrite(e)
	}
	if l.having != nil {
		l.having = g.rewrite(l.having)
	}
	owner.windows.rewrite(g.rewrite)
	return l.b.filter(plan.NewNode(g.operator(), input), l.having)
}

func (g *grouping) rewrite(e plan.Expr) plan.Expr {
	g.b.poll()
	for i, key := range g.keys {
		// A constant is left as it is: to match it would tie the plan to literals.
		if e == key.expr || !isConstantLeaf(e) && plan.Equal(e, key.expr, g.b.Slots) {
			return g.outputs[i].expr
		}
	}
	switch e := e.(type) {
	case *plan.Column:
		g.checkColumn(e)
	case *plan.Subquery:
		for _, ref := range g.b.captures[e.Input] {
			if ref.from != nil && !g.keeps(ref.column.ID) {
				panic(errorAt(ref.at, pgerr.GroupingError, `subquery uses ungrouped column "%s" from outer query`, g.nameOf(ref)))
			}
		}
	}
	return plan.MapOperands(e, g.rewrite)
}

func isConstantLeaf(e plan.Expr) bool {
	switch e.(type) {
	case *literal, *plan.Param, *plan.Const:
		return true
	}
	return false
}

func (g *grouping) checkColumn(c *plan.Column) {
	if s := g.b.steps[c.ID]; s != nil {
		for _, operand := range s.operands() {
			*operand = g.rewrite(*operand)
		}
		return
	}
	if g.b.aggregates[c.ID] == g.level || g.keeps(c.ID) {
		return
	}
	// What no reference at this level names is the column of a query around it,
	// or of a subquery whose value is being rewritten.
	i := slices.IndexFunc(g.b.refs, func(r reference) bool { return r.column == c })
	if i < 0 {
		i = slices.IndexFunc(g.b.refs, func(r reference) bool { return r.column.ID == c.ID })
	}
	if i >= 0 && g.b.refs[i].level == g.level {
		panic(errorAt(g.b.refs[i].at, pgerr.GroupingError,
			`column "%s" must appear in the GROUP BY clause or be used in an aggregate function`, g.nameOf(g.b.refs[i])))
	}
}

// keeps reports whether a group has one value of a column, since it is a key or
// its table's primary key is among the keys of every set. It carries one of the second kind.
func (g *grouping) keeps(id plan.ColumnID) bool {
	if slices.Contains(g.op.Keys, id) || slices.Contains(g.op.Carried, id) {
		return true
	}
	r, _ := g.level.source(id)
	if r == nil || r.table == nil || len(r.table.Key) == 0 {
		return false
	}
	for _, key := range r.table.Key {
		if !g.inEverySet(r.row[r.table.Position(key)].id()) {
			return false
		}
	}
	g.op.Carried, r.access.key = append(g.op.Carried, id), true
	return true
}

// source returns the FROM item that yields a column, and its name there.
func (l *level) source(id plan.ColumnID) (*rangeVar, string) {
	for _, r := range l.ranges {
		for _, f := range r.fields {
			if f.id() == id {
				return r, f.name
			}
		}
	}
	return nil, ""
}

func (g *grouping) nameOf(ref reference) string {
	if r, name := g.level.source(ref.column.ID); r != nil {
		return cmp.Or(r.name, "unnamed_subquery") + "." + name
	}
	return g.b.columns.Info(ref.column.ID).Name
}
