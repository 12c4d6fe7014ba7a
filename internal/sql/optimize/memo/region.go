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
	graph      joinorder.Graph
	leaves     []leaf
	predicates []predicate
	classes    []*class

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

func startsRegion(rel *normalize.Rel) bool {
	switch op := rel.Op.(type) {
	case *plan.Join:
		return op.Kind != plan.FullJoin
	case *plan.Filter:
		return startsRegion(rel.Inputs[0]) && !slices.ContainsFunc(op.Conditions, plan.IsVolatile)
	}
	return false
}

func (m *Memo) insertRegion(rel *normalize.Rel, needed plan.ColumnSet) *group {
	r := &region{Memo: m, needed: needed, sets: map[joinorder.Set]*group{}, rows: map[joinorder.Set]float64{}}
	all := r.flatten(rel, joinorder.MaxRelations)
	r.connectClasses()
	r.insertLeaves()
	for _, pair := range r.graph.Pairs(r.estimate) {
		m.factory.CheckCancel()
		r.join(pair.Left, pair.Right)
	}
	return r.sets[all]
}

// flatten adds a relation as at most room leaves.
func (r *region) flatten(rel *normalize.Rel, room int) joinorder.Set {
	if room < 2 || !startsRegion(rel) {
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

func (r *region) insertLeaves() {
	needed := r.neededBeyond(0)
	estimates := make([]cost.Estimate, len(r.leaves))
	for i := range r.leaves {
		l := &r.leaves[i]
		l.group = r.insert(l.rel, needed)
		r.sets[joinorder.Single(i)], estimates[i] = l.group, l.group.shape.Estimate
	}
	r.whole = cost.Joined(1, estimates...)
	for i := range r.leaves {
		l := &r.leaves[i]
		l.factor = estimates[i].Rows
		if l.join != nil {
			l.factor = r.estimator.Fanout(l.join, r.whole, estimates[i], l.group.Columns)
		}
	}
	for i := range r.predicates {
		r.predicates[i].selectivity = r.estimator.Selectivity(r.whole, r.predicates[i].expr)
	}
}

// neededBeyond returns the columns that are read after a set has been joined.
func (r *region) neededBeyond(set joinorder.Set) plan.ColumnSet {
	needed := r.needed
	for _, p := range r.predicates {
		if !p.leaves.Within(set) {
			needed = needed.Union(p.reads)
		}
	}
	for i, l := range r.leaves {
		if !joinorder.Single(i).Within(set) {
			needed = needed.Union(l.reads)
		}
	}
	for _, c := range r.classes {
		if set == 0 {
			needed = needed.Union(c.columns)
		} else if c.leaves&set != 0 && !c.leaves.Within(set) {
			needed = needed.With(r.representatives(c, set)[0])
		}
	}
	return needed
}

// estimate returns the rows of a set, which do not depend on the order of its joins.
func (r *region) estimate(set joinorder.Set) float64 {
	if set == 0 {
		return 1
	}
	rows, ok := r.rows[set]
	if ok {
		return rows
	}
	last := set.Last()
	rest := set &^ joinorder.Single(last)
	rows = r.estimate(rest) * r.leaves[last].factor * r.classSelectivity(last, rest)
	for _, p := range r.predicates {
		if p.leaves.Within(set) && !p.leaves.Within(rest) {
			rows *= p.selectivity
		}
	}
	r.rows[set] = rows
	return rows
}

// join adds the members that join two sets.
func (r *region) join(a, b joinorder.Set) {
	set, left, right := a|b, r.sets[a], r.sets[b]
	conditions := r.equalities(a, b)
	var pinned []plan.Expr
	for _, p := range r.predicates {
		switch {
		case !p.leaves.Within(set) || p.leaves.Within(a) || p.leaves.Within(b):
		case isPinned(p.expr):
			pinned = append(pinned, p.expr)
		default:
			conditions = append(conditions, p.expr)
		}
	}
	op, after := &plan.Join{Kind: plan.InnerJoin, On: append(conditions, pinned...)}, []plan.Expr(nil)
	if r.graph.IsAttached(b) {
		op, after = r.leaves[b.Last()].join, op.On
	}
	g, ok := r.sets[set]
	if !ok {
		logical := props.Derive(op, left.Logical, right.Logical)
		if len(after) > 0 {
			logical = props.Derive(&plan.Filter{Conditions: after}, logical)
		}
		g = r.newGroup(logical, cost.Joined(r.estimate(set), left.shape.Estimate, right.shape.Estimate), r.neededBeyond(set))
		r.sets[set] = g
	}
	r.addJoins(g, op, left, right, after)
}
