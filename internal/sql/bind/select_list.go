package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// selectList holds what a query computes for each of its rows: the fields that
// it shows, and after them those by which it only sorts.
type selectList struct {
	b       *binder
	scope   *scope
	fields  []field
	shown   int
	having  plan.Expr
	orderBy []orderKey
}

// orderKey sorts by the field at an index.
type orderKey struct {
	index            int
	desc, nullsFirst bool
}

func (b *binder) selectList(s *scope, targets []parse.Target) *selectList {
	l := &selectList{b: b, scope: s}
	for _, t := range targets {
		if fields, isStar := b.starFields(s, t.Expr); isStar {
			l.add(fields...)
			continue
		}
		f := field{name: t.Alias, expr: b.expr(s, t.Expr), at: start(t.Expr)}
		if f.expr.Type().Kind != types.Unknown {
			f.expr = b.settle(f.expr)
		}
		if f.name == "" {
			f.name, _ = b.label(t.Expr)
			b.trace.label(t.Expr, t.End)
		}
		l.add(f)
	}
	l.shown = len(l.fields)
	return l
}

func (l *selectList) add(fields ...field) {
	if l.fields = append(l.fields, fields...); len(l.fields) > maxFields {
		panic(pgerr.New(pgerr.TooManyColumns, "target lists can have at most %d entries", maxFields))
	}
}

// label returns the name of an expression's column, and whether that name is
// the expression's own, which a cast or CASE around it keeps.
func (b *binder) label(e parse.Expr) (name string, own bool) {
	switch e := e.(type) {
	case *parse.ColumnRef:
		return cmp.Or(e.Name, e.Table.Name), true
	case *parse.Row:
		return "row", true
	case *parse.Call:
		return e.Name, true
	case *parse.Field:
		return e.Name, true
	case *parse.Array, *parse.ArraySubquery:
		return "array", true
	case *parse.Subscripted:
		return b.label(e.Arg)
	case *parse.Grouping:
		return "grouping", true
	case *parse.Exists:
		return "exists", true
	case *parse.Subquery:
		return b.labels[e], true
	case *parse.Cast:
		if name, own = b.label(e.Arg); !own {
			name = typeLabel(b.namedType(e.Type))
		}
		return name, own
	case *parse.Case:
		if name, own = b.label(e.Else); !own {
			name = "case"
		}
		return name, own
	}
	return "?column?", false
}

// find returns the index of the field that an entry of a clause means, by its
// name, its position or its value. It adds a field if there is none.
func (l *selectList) find(clause string, e parse.Expr) int {
	i := l.byNameOrPosition(clause, e)
	if i < 0 {
		value := l.b.settle(l.b.expr(l.scope, e))
		if i = slices.IndexFunc(l.fields, func(f field) bool { return plan.Equal(f.expr, value, l.b.Slots) }); i < 0 {
			i = len(l.fields)
			l.add(field{expr: value, at: start(e)})
		}
	}
	l.fields[i].expr = l.b.settle(l.fields[i].expr)
	return i
}

func (l *selectList) byNameOrPosition(clause string, e parse.Expr) int {
	switch e := e.(type) {
	case *parse.ColumnRef:
		if e.Table.Name == "" {
			return l.byName(clause, e)
		}
	case *parse.Const:
		if e.Class == parse.Int4 {
			n := l.b.integer(e)
			if n < 1 || n > l.shown {
				panic(errorAt(e, pgerr.InvalidColumnReference, "%s position %d is not in select list", clause, n))
			}
			return n - 1
		}
		panic(errorAt(e, pgerr.SyntaxError, "non-integer constant in %s", clause))
	case *parse.Null, *parse.Bool:
		panic(errorAt(e, pgerr.SyntaxError, "non-integer constant in %s", clause))
	}
	return -1
}

func (l *selectList) byName(clause string, ref *parse.ColumnRef) int {
	if clause == "GROUP BY" {
		if _, f := l.scope.findColumn(ref); f != nil {
			return -1
		}
	}
	found := -1
	for i, f := range l.fields[:l.shown] {
		switch {
		case f.name != ref.Name:
		case found < 0:
			found = i
		case !plan.Equal(l.b.settle(f.expr), l.b.settle(l.fields[found].expr), l.b.Slots):
			panic(errorAt(ref, pgerr.AmbiguousColumn, `%s "%s" is ambiguous`, clause, ref.Name))
		}
	}
	if found >= 0 {
		l.b.trace.note(uint32(found))
	}
	return found
}

func (l *selectList) order(items []parse.OrderItem) (keys []orderKey) {
	for _, item := range items {
		if i := l.find("ORDER BY", item.Expr); !sortsBy(keys, i) {
			keys = append(keys, orderKey{index: i, desc: item.Desc, nullsFirst: item.NullsFirst})
		}
	}
	l.orderBy = keys
	return keys
}

func sortsBy(keys []orderKey, index int) bool {
	return slices.ContainsFunc(keys, func(k orderKey) bool { return k.index == index })
}

func (l *selectList) checkDistinct() {
	for i, f := range l.fields {
		if i >= l.shown {
			panic(errorAt(f.at, pgerr.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list"))
		}
		l.fields[i].expr = l.b.settle(f.expr)
	}
}

// distinctOn returns the fields of DISTINCT ON, which must lead the order.
func (l *selectList) distinctOn(exprs []parse.Expr, order []orderKey) (indexes []int) {
	for _, e := range exprs {
		indexes = append(indexes, l.find("DISTINCT ON", e))
	}
	other := slices.IndexFunc(order, func(k orderKey) bool { return !slices.Contains(indexes, k.index) })
	for n, i := range indexes {
		if other >= 0 && !sortsBy(order[:other], i) {
			panic(errorAt(start(exprs[n]), pgerr.InvalidColumnReference, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions"))
		}
	}
	return indexes
}

// project turns each field but a literal into a column of its own.
func (l *selectList) project(input *plan.Node) *plan.Node {
	input = l.b.supplySets(l.windowed(input), exprsOf(l.fields))
	p := projection{b: l.b}
	taken := make(map[plan.ColumnID]bool, len(l.fields))
	for i, f := range l.fields {
		switch e := f.expr.(type) {
		case *literal:
		case *plan.Column:
			if taken[e.ID] || !l.b.isLocal(l.scope.level, e.ID) {
				f = p.compute(f)
			} else {
				input = l.b.supplyColumn(input, e.ID)
				f = p.column(f)
			}
			taken[f.id()] = true
		default:
			f = p.compute(f)
		}
		l.fields[i] = f
	}
	return p.over(input)
}

func (l *selectList) sort(input *plan.Node, order []orderKey) *plan.Node {
	if len(order) == 0 {
		return input
	}
	sort, p := &plan.Sort{}, projection{b: l.b}
	for _, k := range order {
		f := l.fields[k.index]
		f.expr = l.b.keyed(f.at, f.expr)
		sort.Keys = append(sort.Keys, plan.SortKey{Column: p.column(f).id(), Descending: k.desc, NullsFirst: k.nullsFirst})
	}
	l.scope.level.order = sort.Keys[:len(l.orderBy)]
	return plan.NewNode(sort, p.over(input))
}

// firstOfEach keeps the first row for each value of some fields.
func (l *selectList) firstOfEach(input *plan.Node, indexes []int, order []orderKey) *plan.Node {
	for _, i := range indexes {
		if !sortsBy(order, i) {
			order = append(order, orderKey{index: i})
		}
	}
	sorted, first := l.sort(input, order), &plan.Limit{Count: one}
	for n, key := range sorted.Op.(*plan.Sort).Keys {
		if slices.Contains(indexes, order[n].index) {
			first.PartitionBy = append(first.PartitionBy, key.Column)
		}
	}
	return plan.NewNode(first, sorted)
}

func (l *selectList) result(node *plan.Node) relation {
	return relation{node: node, fields: l.fields[:l.shown]}
}
