package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// required is what a parent asks of a group.
type required struct {
	order props.Order
	// share is how much of the rows a limit above is expected to read.
	share float64
}

var everything = required{share: 1}

func (r required) equal(other required) bool {
	return r.share == other.share && slices.Equal(r.order, other.order)
}

// ask appends what a member must ask of each input so as to meet a requirement
// whose order is reduced. It fails if the member cannot deliver that order.
func (g *group) ask(asked []required, mem *member, want required) ([]required, bool) {
	switch op := mem.op.(type) {
	case *plan.Scan:
		_, ok := g.Implies(scanOrder(op), want.order)
		return asked, ok
	case *plan.Filter, *plan.Project, *plan.Series:
		return g.passDown(asked, mem, want)
	case *plan.HashJoin:
		if !keepsOrder(op.Kind) {
			return append(asked, everything, everything), len(want.order) == 0
		}
		asked, ok := g.passDown(asked, mem, want)
		return append(asked, everything), ok
	case *plan.Sort:
		return append(asked, required{op.Keys, want.share}), g.hasOwnOrder(want)
	case *plan.Limit:
		return append(asked, required{share: mem.demand * want.share}), g.hasOwnOrder(want)
	case *plan.TopN:
		return append(asked, everything), g.hasOwnOrder(want)
	case *plan.Shared:
		return asked, g.hasOwnOrder(want)
	case *plan.Aggregate:
		if op.Streaming {
			order, ok := g.groupingOrder(op, want.order)
			return append(asked, required{order, want.share}), ok
		}
		return append(asked, everything), len(want.order) == 0
	}
	for range mem.inputs {
		asked = append(asked, required{share: want.share})
	}
	return asked, len(want.order) == 0
}

// passDown asks the first input for the order, in terms of its own columns.
func (g *group) passDown(asked []required, mem *member, want required) ([]required, bool) {
	order, ok := g.Restate(want.order, mem.inputs[0].Columns)
	return append(asked, required{order, want.share}), ok
}

// hasOwnOrder reports whether the order that the query gives a group will do.
func (g *group) hasOwnOrder(want required) bool {
	_, ok := g.Implies(g.Order, want.order)
	return ok
}

func keepsOrder(kind plan.JoinKind) bool {
	switch kind {
	case plan.InnerJoin, plan.LeftJoin, plan.SemiJoin, plan.AntiJoin, plan.MarkJoin, plan.SingleJoin:
		return true
	}
	return false
}

func scanOrder(op *plan.Scan) props.Order {
	if op.Direction == plan.Unordered {
		return nil
	}
	backward := op.Direction == plan.Backward
	order := make(props.Order, len(op.Table.SortKey))
	for i, id := range props.ScanColumns(op, op.Table.SortKey) {
		order[i] = plan.SortKey{Column: id, Descending: backward, NullsFirst: backward}
	}
	return order
}

// groupingOrder returns an order on all keys that starts with the wanted one.
func (g *group) groupingOrder(op *plan.Aggregate, want props.Order) (props.Order, bool) {
	order, ok := g.Restate(want, plan.SetOf(op.Keys...))
	if !ok {
		return nil, false
	}
	var next plan.SortKey
	if len(order) > 0 {
		next = order[len(order)-1]
	}
	for _, next.Column = range op.Keys {
		order = append(order, next) // The input's reduction drops those that repeat.
	}
	return order, true
}
