package memo

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// required is what a parent asks of a group.
type required struct {
	order props.Order
	// share is how much of the rows a limit above is expected to read.
	share        float64
	distribution distribution
	// passed counts the members through which an order has come down. It does not tell requirements apart.
	passed int
}

var (
	everything = required{share: 1}
	allWhole   = required{share: 1, distribution: whole}
)

func (r required) equal(other required) bool {
	return r.share == other.share && r.distribution == other.distribution && slices.Equal(r.order, other.order)
}

// as returns the requirement with another distribution.
func (r required) as(d distribution) required {
	r.distribution = d
	return r
}

// ask appends the order and share that a member must ask of each input, to meet a
// requirement whose order is reduced. It fails if the member cannot deliver that
// order, and then competes only under an enforcer.
func (g *group) ask(asked []required, mem *member, want required) ([]required, bool) {
	if isA[*plan.Filter](mem) || len(mem.after) > 0 {
		// What such conditions pass is a guess, so a limit may have to read much further.
		want.share = math.Sqrt(want.share)
	}
	switch op := mem.op.(type) {
	case *plan.Scan:
		return asked, len(want.order) == 0 || g.delivers(scanOrder(op), want)
	case *plan.Shared:
		return asked, g.delivers(g.Order, want)
	case *plan.Sort:
		return append(asked, required{order: op.Keys, share: want.share}), g.delivers(op.Keys, want)
	case *plan.Limit:
		return append(asked, required{share: mem.demand * want.share}), g.delivers(g.Order, want)
	case *plan.TopN:
		return append(asked, required{order: op.Keys[:op.Sorted], share: mem.demand}), g.delivers(op.Keys, want)
	case *plan.Filter, *plan.Expand, *plan.Ensure:
		return g.passDown(asked, mem, want)
	case *plan.Project:
		want.order = props.BeforeProjection(want.order, op)
		return g.passDown(asked, mem, want)
	case *plan.HashJoin:
		if !keepsOrder(op.Kind) {
			return append(asked, everything, everything), len(want.order) == 0
		}
		asked, ok := g.passDown(asked, mem, want)
		return append(asked, everything), ok
	case *plan.LookupJoin:
		asked, ok := g.passDown(asked, mem, want)
		return append(asked, everything), ok
	case *plan.MergeJoin:
		return g.askMerge(asked, mem, op, want)
	case *plan.Aggregate:
		if op.Streaming {
			order := g.leadingOrder(op.Keys, want.order)
			return append(asked, required{order: order, share: want.share}), g.delivers(order, want)
		}
		return append(asked, everything), len(want.order) == 0
	case *plan.Recursive, *plan.Apply:
		return append(asked, everything, everything), len(want.order) == 0
	case *plan.Window:
		return g.askWindow(asked, mem, op, want)
	case *plan.UnionAll:
		for _, sources := range op.Sources {
			asked = append(asked, required{order: want.order.Renamed(op.Columns, sources), share: want.share})
		}
		return asked, true
	}
	return asked, len(want.order) == 0
}

func (g *group) delivers(have props.Order, want required) bool {
	_, ok := g.Implies(have, want.order)
	return ok
}

// passDown asks the first input for the order, in terms of its own columns.
func (g *group) passDown(asked []required, mem *member, want required) ([]required, bool) {
	order, ok := g.Restate(want.order, mem.inputs[0].Columns)
	return append(asked, required{order: order, share: want.share}), ok
}

// leadingOrder returns an order with one key for each of the columns, which
// follows the wanted one as far as it can.
func (g *group) leadingOrder(columns []plan.ColumnID, want props.Order) props.Order {
	order, rest := make(props.Order, 0, len(columns)), slices.Clone(columns)
	var last plan.SortKey
	for _, key := range want {
		i := slices.IndexFunc(rest, g.Equals(key.Column).Has)
		if i < 0 {
			break
		}
		last = key
		last.Column = rest[i]
		order, rest = append(order, last), slices.Delete(rest, i, i+1)
	}
	for _, last.Column = range rest {
		order = append(order, last)
	}
	return order
}

// askMerge asks both inputs for an order on the keys. Among equal keys the
// left input's order survives, so the rest of the wanted one is asked of it.
func (g *group) askMerge(asked []required, mem *member, op *plan.MergeJoin, want required) ([]required, bool) {
	keys, left := g.mergeKeys(op, want.order)
	right := slices.Clone(left)
	for i, key := range keys {
		right[i].Column = key.Right
	}
	rest, ok := g.Restate(want.order, mem.inputs[0].Columns)
	left = append(left, rest...)
	return append(asked, required{order: left, share: want.share}, required{order: right, share: want.share}), ok && g.delivers(left, want)
}

// mergeKeys returns a merge join's keys in the order that suits the wanted one,
// and that order of the left input.
func (g *group) mergeKeys(op *plan.MergeJoin, want props.Order) ([]plan.JoinKey, props.Order) {
	columns := make([]plan.ColumnID, len(op.Keys))
	for i, key := range op.Keys {
		columns[i] = key.Left
	}
	order, keys := g.leadingOrder(columns, want), slices.Clone(op.Keys)
	for i, next := range order {
		j := i + slices.IndexFunc(keys[i:], func(key plan.JoinKey) bool { return key.Left == next.Column })
		keys[i], keys[j] = keys[j], keys[i]
	}
	return keys, order
}
