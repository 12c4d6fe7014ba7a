package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/joinorder"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A class is a set of columns of free leaves that a region's conditions make
// equal. Any two of its leaves can be joined, whichever the query paired.
type class struct {
	columns plan.ColumnSet
	leaves  joinorder.Set
}

// addToClass takes over a key between two sets, if it is between plain columns
// of free leaves.
func (r *region) addToClass(c plan.Expr, a, b joinorder.Set) bool {
	x, y, ok := props.EqualColumns(c)
	if !ok || c.(*plan.Compare).Op != plan.Eq || (a|b).Len() != 2 {
		return false
	}
	merged := &class{columns: plan.SetOf(x, y), leaves: a | b}
	r.classes = slices.DeleteFunc(r.classes, func(other *class) bool {
		if !other.columns.Has(x) && !other.columns.Has(y) {
			return false
		}
		merged.columns, merged.leaves = merged.columns.Union(other.columns), merged.leaves|other.leaves
		return true
	})
	r.classes = append(r.classes, merged)
	return true
}

func (r *region) connectClasses() {
	for _, c := range r.classes {
		for i := range c.leaves.All() {
			for j := range (c.leaves &^ joinorder.Single(i)).All() {
				r.graph.Connect(joinorder.Single(i), joinorder.Single(j))
			}
		}
	}
}

func (r *region) columnsIn(c *class, leaf int) []plan.ColumnID {
	var ids []plan.ColumnID
	for id := range c.columns.All() {
		if r.leaves[leaf].rel.Columns.Has(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// representatives returns the columns of a class in a set that no join has yet
// made equal. Of equal ones it takes the largest leaf's, since a join's keys
// filter the scan from which its probe column comes.
func (r *region) representatives(c *class, set joinorder.Set) []plan.ColumnID {
	set &= c.leaves
	largest := set.Last()
	for i := range set.All() {
		if r.leaves[i].factor > r.leaves[largest].factor {
			largest = i
		}
	}
	ids := r.columnsIn(c, largest)
	if set.Len() > 1 {
		return ids[:1]
	}
	return ids
}

// equalities returns the conditions that the classes put on a join of two sets.
func (r *region) equalities(a, b joinorder.Set) []plan.Expr {
	var conditions []plan.Expr
	equate := func(x, y plan.ColumnID) {
		conditions = append(conditions, &plan.Compare{Op: plan.Eq, Left: r.columns.Ref(x), Right: r.columns.Ref(y)})
	}
	for _, c := range r.classes {
		if c.leaves&a == 0 || c.leaves&b == 0 {
			continue
		}
		left, right := r.representatives(c, a), r.representatives(c, b)
		for _, x := range left {
			equate(x, right[0])
		}
		for _, y := range right[1:] {
			equate(left[0], y)
		}
	}
	return conditions
}

// classSelectivity returns the share of rows that the classes leave when a leaf
// joins a set. The columns that pair it with one leaf count as one key.
func (r *region) classSelectivity(leaf int, set joinorder.Set) float64 {
	var open []*class
	for _, c := range r.classes {
		if joinorder.Single(leaf).Within(c.leaves) && c.leaves&set != 0 {
			open = append(open, c)
		}
	}
	selectivity := 1.0
	for len(open) > 0 {
		partner, share := r.closestPartner(leaf, set, open)
		selectivity *= share
		open = slices.DeleteFunc(open, func(c *class) bool { return partner.Within(c.leaves) })
	}
	return selectivity
}

// closestPartner returns the leaf of a set that shares the most classes with
// another, and of those the one with the fewest values, with their selectivity.
func (r *region) closestPartner(leaf int, set joinorder.Set, classes []*class) (partner joinorder.Set, selectivity float64) {
	most := 0
	for i := range set.All() {
		var own, others []plan.ColumnID
		for _, c := range classes {
			if joinorder.Single(i).Within(c.leaves) {
				own, others = append(own, r.columnsIn(c, leaf)[0]), append(others, r.columnsIn(c, i)[0])
			}
		}
		if len(own) < max(most, 1) {
			continue
		}
		if share := r.estimator.KeySelectivity(r.whole, own, others); len(own) > most || share > selectivity {
			most, partner, selectivity = len(own), joinorder.Single(i), share
		}
	}
	return partner, selectivity
}
