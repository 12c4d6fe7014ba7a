package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// PostgreSQL's limits.
const (
	maxGroupingSets = 4096
	maxCube         = 12
	maxGroupingArgs = 31
)

// groupBy is a bound GROUP BY clause.
type groupBy struct {
	keys []field
	// sets holds the indexes of each grouping set's keys, in ascending order. It is
	// nil without the clause.
	sets [][]int
}

func (l *selectList) groupClause(body *parse.Select) (by groupBy) {
	if body.GroupBy == nil {
		return by
	}
	by.sets = [][]int{nil}
	for _, item := range body.GroupBy {
		by.sets = l.b.product(by.sets, l.groupingSets(&by, item), item)
	}
	if body.GroupDistinct {
		slices.SortFunc(by.sets, slices.Compare)
		by.sets = slices.CompactFunc(by.sets, slices.Equal)
	}
	return by
}

// groupingSets returns the sets for which an item stands.
func (l *selectList) groupingSets(by *groupBy, item parse.GroupItem) [][]int {
	sets := [][]int{nil}
	switch item.Kind {
	case parse.PlainGroup:
		for _, e := range item.Keys {
			sets[0] = union(sets[0], []int{l.groupKey(by, e)})
		}
	case parse.Rollup:
		checkSets(len(item.Items) + 1)
		for _, inner := range item.Items {
			sets = append(sets, union(sets[len(sets)-1], l.groupingSets(by, inner)[0]))
		}
		slices.Reverse(sets)
	case parse.Cube:
		if len(item.Items) > maxCube {
			panic(errorAt(item, pgerr.TooManyColumns, "CUBE is limited to %d elements", maxCube))
		}
		for _, inner := range item.Items {
			sets = l.b.product(sets, append(l.groupingSets(by, inner), nil), item)
		}
	case parse.GroupingSets:
		sets = nil
		for _, inner := range item.Items {
			sets = append(sets, l.groupingSets(by, inner)...)
			checkSets(len(sets))
		}
	}
	return sets
}

// product returns the union of each set of one list with each of the other.
func (b *binder) product(left, right [][]int, at place) (sets [][]int) {
	checkSets(len(left) * len(right))
	for _, x := range left {
		for _, y := range right {
			if sets = append(sets, union(x, y)); len(sets) > 1 {
				b.repeat(len(x)+len(y), at)
			}
		}
	}
	return sets
}

func checkSets(count int) {
	if count > maxGroupingSets {
		panic(pgerr.New(pgerr.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets))
	}
}

func union(x, y []int) []int {
	both := slices.Concat(x, y)
	slices.Sort(both)
	return slices.Compact(both)
}

// groupingCall is a GROUPING operation, with the column that will hold its result.
type groupingCall struct {
	id   plan.ColumnID
	args []field
}

// groupingCall binds GROUPING, which belongs to a query as an aggregate does.
func (b *binder) groupingCall(s *scope, e *parse.Grouping) plan.Expr {
	if len(e.Args) > maxGroupingArgs {
		panic(errorAt(e, pgerr.TooManyArguments, "GROUPING must have fewer than %d arguments", maxGroupingArgs+1))
	}
	mark := len(b.refs)
	var c groupingCall
	for _, arg := range e.Args {
		c.args = append(c.args, field{expr: b.settle(b.expr(s, arg)), at: start(arg)})
	}
	owner := b.aggregateOwner(s, mark)
	if owner.clause != "" {
		panic(errorAt(e, pgerr.GroupingError, "grouping operations are not allowed in %s", owner.clause))
	}
	b.forget(owner, mark)
	for _, old := range owner.groupings {
		if slices.EqualFunc(exprsOf(old.args), exprsOf(c.args), b.same) {
			return b.refer(owner, nil, old.id, e)
		}
	}
	if len(owner.groupings) == maxAggregates {
		panic(errorAt(e, pgerr.ProgramLimitExceeded, "a query can have at most %d grouping operations", maxAggregates))
	}
	c.id = b.newField("", "grouping", types.Of(types.Int4), e).id()
	owner.groupings, b.aggregates[c.id] = append(owner.groupings, c), owner
	return b.refer(owner, nil, c.id, e)
}

// operator returns what computes the groups, once all expressions are rewritten.
func (g *grouping) operator() plan.Operator {
	if len(g.sets) <= 1 && g.level.groupings == nil {
		return g.op
	}
	op := &plan.GroupingSets{Aggregate: *g.op}
	for _, c := range g.level.groupings {
		var keys []int
		for _, arg := range c.args {
			i := slices.IndexFunc(g.keys, func(key field) bool { return g.b.same(key.expr, arg.expr) })
			if keys = append(keys, i); i < 0 {
				panic(errorAt(arg.at, pgerr.GroupingError, "arguments to GROUPING must be grouping expressions of the associated query level"))
			}
		}
		op.Groupings = append(op.Groupings, plan.Grouping{ID: c.id, Keys: g.columnsOf(keys)})
	}
	for _, set := range g.sets {
		op.Sets = append(op.Sets, append(g.columnsOf(set), op.Carried...))
	}
	g.b.repeat((len(op.Sets)-1)*(len(op.Columns())+len(op.Groupings)), nowhere)
	return op
}

func (g *grouping) columnsOf(keys []int) []plan.ColumnID {
	ids := make([]plan.ColumnID, len(keys))
	for i, key := range keys {
		ids[i] = g.op.Keys[key]
	}
	return ids
}

// hideAbsent makes NULL, outside its sets, a key that is shown by any of its values.
func (g *grouping) hideAbsent() {
	for i, shown := range g.outputs {
		if key, t := g.op.Keys[i], shown.expr.Type(); shown.id() != key && !g.inEverySet(key) {
			absent := plan.Arm{When: &plan.IsNull{Input: g.b.columns.Ref(key)}, Then: &plan.Const{Of: t}}
			g.outputs[i].expr = &plan.Case{Arms: []plan.Arm{absent}, Else: shown.expr, Of: t}
		}
	}
}

// inEverySet reports whether a column is a key of all grouping sets.
func (g *grouping) inEverySet(id plan.ColumnID) bool {
	key := slices.Index(g.op.Keys, id)
	return key >= 0 && !slices.ContainsFunc(g.sets, func(set []int) bool { return !slices.Contains(set, key) })
}
