package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// dimensionSite returns, as a site, all of a tree of inner joins but the input that
// gives a grouping the most texts, if that is joined by its key. Groups of the site
// are told apart by that key, and only they are given the texts.
func (f *Factory) dimensionSite(tree *Rel, read, arguments plan.ColumnSet) (site, bool) {
	var dimension *Rel
	most := 0
	for _, leaf := range appendLeaves(nil, tree) {
		texts := kept(read.Intersect(leaf.Columns).List(), func(id plan.ColumnID) bool { return f.columns.Type(id).Class() == types.TextClass })
		if len(texts) > most && !arguments.Intersects(leaf.Columns) {
			dimension, most = leaf, len(texts)
		}
	}
	if dimension == nil || dimension == tree || slices.Contains(tree.Inputs, dimension) && !slices.ContainsFunc(tree.Inputs, isJoin) {
		return site{}, false
	}
	rest, on := f.without(tree, dimension)
	return site{rest, read.Union(plan.ColumnsOf(on...)).Intersect(rest.Columns).List(), func(groups *Rel) *Rel {
		return f.node(&plan.Join{Kind: plan.InnerJoin, On: on}, groups, dimension)
	}}, len(on) == 1 && dimension.MatchesOne(on)
}

// appendLeaves adds the inputs of a tree of inner joins whose conditions may meet any rows.
func appendLeaves(leaves []*Rel, rel *Rel) []*Rel {
	if op, ok := rel.Op.(*plan.Join); ok && op.Kind == plan.InnerJoin && isHarmless(&plan.And{Terms: op.On}) {
		return appendLeaves(appendLeaves(leaves, rel.Inputs[0]), rel.Inputs[1])
	}
	return append(leaves, rel)
}

// without returns such a tree less one leaf, and the conditions that read that leaf.
func (f *Factory) without(tree, leaf *Rel) (*Rel, []plan.Expr) {
	readsLeaf := func(c plan.Expr) bool { return plan.ColumnsOf(c).Intersects(leaf.Columns) }
	on := tree.Op.(*plan.Join).On
	lifted, stay := kept(on, readsLeaf), slices.DeleteFunc(slices.Clone(on), readsLeaf)
	near, far := tree.Inputs[0], tree.Inputs[1]
	if !near.Columns.Intersects(leaf.Columns) {
		near, far = far, near
	}
	if near == leaf {
		return far, slices.Concat(lifted, stay)
	}
	near, below := f.without(near, leaf)
	return f.node(&plan.Join{Kind: plan.InnerJoin, On: stay}, near, far), append(below, lifted...)
}
