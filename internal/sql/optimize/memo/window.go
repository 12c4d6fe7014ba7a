package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// addWindows adds a member that has its partitions ascend and, since a backward scan
// reverses all keys, one that has them descend if the rows within them do.
func (m *Memo) addWindows(g *group, op *plan.Window, input *group) {
	ranked := *op
	ranked.PartitionBy = slices.SortedStableFunc(slices.Values(op.PartitionBy), m.byRank)
	m.add(g, &ranked, input)
	if len(op.PartitionBy) > 0 && len(op.OrderBy) > 0 && op.OrderBy[0].Descending {
		m.add(g, &ranked, input).backward = true
	}
}

// askWindow asks for an order that suits a window, and goes on with the wanted one.
// A window without keys leaves its rows in the order in which they come.
func (g *group) askWindow(asked []required, mem *member, op *plan.Window, want required) ([]required, bool) {
	input, share := mem.inputs[0], want.share
	if len(op.PartitionBy) == 0 && slices.ContainsFunc(op.Calls, readsToEnd) {
		share = 1
	}
	if !op.HasKeys() {
		return append(asked, required{share: share}), g.delivers(g.Order, want)
	}
	order := g.leadingOrder(op.PartitionBy, want.order)
	if mem.backward {
		for i := range order {
			order[i].Descending, order[i].NullsFirst = true, true
		}
	}
	order = append(order, op.OrderBy...)
	order = append(order, input.Order...)
	if rest, ok := g.Restate(want.order, input.Columns); ok {
		order = append(order, rest...)
	}
	return append(asked, required{order: order, share: share}), g.delivers(order, want)
}

// readsToEnd reports whether a call's first result waits for the last row of its partition.
func readsToEnd(c plan.WindowCall) bool {
	return plan.PercentRank <= c.Func && c.Func <= plan.Ntile || c.Frame.End.Kind == parse.UnboundedFollowing
}
