package memo

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/hint"
	"github.com/terrace/terrace/internal/sql/optimize/joinorder"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A placed hint is one about the leaves of a region.
type placed struct {
	*hint.Hint
	// named holds the leaves of each of the hint's relations.
	named []joinorder.Set
}

func (p placed) span(from, to int) joinorder.Set {
	var set joinorder.Set
	for _, s := range p.named[from:to] {
		set |= s
	}
	return set
}

func (p placed) all() joinorder.Set { return p.span(0, len(p.named)) }

func sources(rel *normalize.Rel) plan.ColumnSet {
	set := hint.Sources(rel.Op)
	for _, input := range rel.Inputs {
		set = set.Union(sources(input))
	}
	return set
}

// placeHints returns the hints that name a join which the region can make,
// those on fewer leaves first.
func (r *region) placeHints() []placed {
	var hints []placed
	for _, h := range r.hints {
		hints = append(hints, placed{h, make([]joinorder.Set, len(h.Relations))})
	}
	for i := 0; i < len(r.leaves) && len(hints) > 0; i++ {
		columns := sources(r.leaves[i].rel)
		for _, p := range hints {
			for j, relation := range p.Relations {
				if relation.Intersects(columns) {
					p.named[j] |= joinorder.Single(i)
				}
			}
		}
	}
	hints = slices.DeleteFunc(hints, func(p placed) bool {
		return slices.Contains(p.named, 0) || p.all().Len() < 2 || r.graph.Complete(p.all()) != p.all()
	})
	slices.SortStableFunc(hints, func(a, b placed) int { return cmp.Compare(a.all().Len(), b.all().Len()) })
	return hints
}

// prepare follows hints as far as they bear on the search for join orders, and
// returns those that also rule out members.
func (r *region) prepare(hints []placed) (pending []placed) {
	for _, p := range hints {
		joins := []joinorder.Set{p.all()}
		for _, join := range p.Joins {
			joins = append(joins, p.span(join.From, join.Mid), p.span(join.Mid, join.To))
		}
		if p.Kind == hint.Rows {
			r.correct(p)
		} else if r.graph.Require(joins...) {
			pending = append(pending, p)
		}
	}
	return pending
}

// A correction scales the estimate of each set that has some leaves.
type correction struct {
	leaves joinorder.Set
	factor float64
}

// correct sets the rows of a join, and with them those of all that hold it.
func (r *region) correct(p placed) {
	rows := r.estimate(p.all())
	r.corrections = append(r.corrections, correction{p.all(), cost.Clamp(p.Correct(max(rows, 1))) / rows})
	clear(r.rows)
	p.Used = true
}

// restrict keeps, of the joins that a hint names, the members that follow it.
func (r *region) restrict(p placed) {
	p.Used = true
	keep := func(set joinorder.Set, follows func(*member) bool) {
		if g := r.sets[set]; slices.ContainsFunc(g.members, follows) {
			g.members = slices.DeleteFunc(g.members, func(mem *member) bool { return !follows(mem) })
		} else {
			p.Used = false
		}
	}
	switch p.Kind {
	case hint.HashJoin:
		keep(p.all(), isA[*plan.HashJoin])
	case hint.MergeJoin:
		keep(p.all(), isA[*plan.MergeJoin])
	}
	for _, join := range p.Joins {
		if left, both := p.span(join.From, join.Mid), p.span(join.From, join.To); p.Directed && left != both {
			keep(both, func(mem *member) bool { return mem.inputs[0] == r.sets[left] })
		}
	}
}

func isA[T plan.Operator](mem *member) bool {
	_, ok := mem.op.(T)
	return ok
}
