package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/joinorder"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A region is a tree of joins that may be reordered. Its rows are the product
// of its free leaves, extended by each attached one and filtered by its
// predicates, and those steps commute wherever their columns are at hand.
type region struct {
	*Memo
	graph       joinorder.Graph
	leaves      []leaf
	predicates  []predicate
	classes     []*class
	corrections []correction

	// needed holds the columns that are read above the region.
	needed plan.ColumnSet
	// whole knows what every leaf knows of its columns.
	whole cost.Estimate
	sets  map[joinorder.Set]*group
	rows  map[joinorder.Set]float64
}

type leaf struct {
	rel   *normalize.Rel
	group *group
	// join is how an attached leaf joins, reading some columns. It is nil for a free one.
	join  *plan.Join
	reads plan.ColumnSet
	// factor is what the leaf multiplies the rows of a set by, apart from predicates.
	factor float64
}

// A predicate is applied by the first join that has all its leaves.
type predicate struct {
	expr        plan.Expr
	reads       plan.ColumnSet
	leaves      joinorder.Set
	selectivity float64
}

// flattens reports whether a relation's joins may trade places with those above it.
func flattens(rel *normalize.Rel) bool {
	switch op := rel.Op.(type) {
	case *plan.Join:
		return op.Kind != plan.FullJoin
	case *plan.Filter:
		return flattens(rel.Inputs[0]) && !slices.ContainsFunc(op.Conditions, plan.IsVolatile)
	}
	return false
}

func (m *Memo) insertRegion(rel *normalize.Rel, needed plan.ColumnSet) *group {
	r := &region{Memo: m, needed: needed, sets: map[joinorder.Set]*group{}, rows: map[joinorder.Set]float64{}}
	var all joinorder.Set
	if flattens(rel) {
		all = r.flatten(rel, joinorder.MaxRelations)
	} else {
		all = r.attach(rel, r.flatten(rel.Inputs[0], 1))
	}
	r.connectClasses()
	r.insertLeaves()
	hints := r.prepare(r.placeHints())
	for _, pair := range r.graph.Pairs(r.estimate) {
		m.factory.CheckCancel()
		r.join(pair.Left, pair.Right)
	}
	for _, h := range hints {
		r.restrict(h)
	}
	return r.sets[all]
}

// flatten adds a relation as at most room leaves.
func (r *region) flatten(rel *normalize.Rel, room int) joinorder.Set {
	if room < 2 || !flattens(rel) {
		r.leaves = append(r.leaves, leaf{rel: rel})
		return r.graph.Add()
	}
	if op, ok := rel.Op.(*plan.Filter); ok {
		set := r.flatten(rel.Inputs[0], room)
		r.addPredicates(op.Conditions, set)
		return set
	}
	op, left := rel.Op.(*plan.Join), r.flatten(rel.Inputs[0], room-1)
	if op.Kind == plan.InnerJoin {
		set := left | r.flatten(rel.Inputs[1], room-left.Len())
		r.addPredicates(op.On, set)
		return set
	}
	return r.attach(rel, left)
}

// attach adds the right input of a join that is not inner, given its left one.
func (r *region) attach(rel *normalize.Rel, left joinorder.Set) joinorder.Set {
	op := rel.Op.(*plan.Join)
	reads := plan.Reads(op)
	needs := r.leavesOf(reads)
	if needs == 0 || op.Kind == plan.SingleJoin || slices.ContainsFunc(op.On, isPinned) {
		needs = left
	}
	r.leaves = append(r.leaves, leaf{rel: rel.Inputs[1], join: op, reads: reads})
	return left | r.graph.Attach(needs)
}

// isPinned reports whether a condition must see no more rows than it did as written.
func isPinned(e plan.Expr) bool { return plan.CanFail(e) || plan.IsVolatile(e) }

func (r *region) leavesOf(columns plan.ColumnSet) joinorder.Set {
	var set joinorder.Set
	for i, l := range r.leaves {
		if l.rel.Columns.Intersects(columns) || l.join != nil && columns.Has(l.join.Mark) {
			set |= joinorder.Single(i)
		}
	}
	return set
}

// addPredicates adds conditions that stand above the given leaves.
func (r *region) addPredicates(conditions []plan.Expr, under joinorder.Set) {
	var edges [][2]joinorder.Set
	for _, c := range conditions {
		r.factory.CheckCancel()
		p := predicate{expr: c, reads: plan.ColumnsOf(c)}
		p.leaves = r.graph.Complete(r.leavesOf(p.reads))
		a, b, isKey := r.sides(c)
		switch {
		case isKey:
			p.leaves, edges = a|b, append(edges, [2]joinorder.Set{a, b})
			if r.addToClass(c, a, b) {
				continue
			}
		case isPinned(c) || p.leaves.Len() < 2:
			p.leaves = under
		default:
			first := r.leavesOf(p.reads).First()
			edges = append(edges, [2]joinorder.Set{first, r.leavesOf(p.reads) &^ first})
		}
		r.predicates = append(r.predicates, p)
	}
	for _, edge := range edges {
		if edge[1] != 0 {
			r.graph.Connect(edge[0], edge[1])
		}
	}
}

// sides returns the two sets of leaves between which c can be a key. A side
// that can fail waits for the joins under it that may guard it.
func (r *region) sides(c plan.Expr) (a, b joinorder.Set, ok bool) {
	test, ok := props.Equality(c)
	if !ok {
		return 0, 0, false
	}
	side := func(e plan.Expr) joinorder.Set {
		set := r.graph.Complete(r.leavesOf(plan.ColumnsOf(e)))
		if plan.CanFail(e) {
			return r.graph.Reach(set)
		}
		return set
	}
	a, b = side(test.Left), side(test.Right)
	return a, b, a != 0 && b != 0 && a&b == 0
}
