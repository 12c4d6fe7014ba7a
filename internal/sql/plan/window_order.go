package plan

import "slices"

// SharingSorts arranges some windows, to be applied one after another, so that few
// sorts serve them all, and so that the last sort serves a final order if any can.
// Of the windows that share a sort, the one that needs the longest order comes first.
func SharingSorts(windows []*Window, final []SortKey) []*Window {
	keys := func(w *Window) int { return len(w.PartitionBy) + len(w.OrderBy) }
	var chains [][]*Window
	for _, w := range slices.SortedStableFunc(slices.Values(windows), func(a, b *Window) int { return keys(b) - keys(a) }) {
		if i := slices.IndexFunc(chains, func(chain []*Window) bool { return chain[len(chain)-1].serves(w) }); i >= 0 {
			chains[i] = append(chains[i], w)
		} else {
			chains = append(chains, []*Window{w})
		}
	}
	if i := slices.IndexFunc(chains, func(chain []*Window) bool { return len(final) > 0 && chain[0].agrees(final) }); i >= 0 {
		last := len(chains) - 1
		chains[i], chains[last] = chains[last], chains[i]
	}
	return slices.Concat(chains...)
}

// serves reports whether some order that suits op also suits other.
func (op *Window) serves(other *Window) bool {
	own, rest := SetOf(op.PartitionBy...), SetOf(other.PartitionBy...)
	if !own.SubsetOf(rest) {
		var order []SortKey
		for _, id := range other.PartitionBy {
			order = append(order, SortKey{Column: id})
		}
		return op.agrees(append(order, other.OrderBy...))
	}
	order := op.OrderBy
	for rest = rest.Minus(own); !rest.Empty(); order = order[1:] {
		if len(order) == 0 || !rest.Has(order[0].Column) {
			return false
		}
		rest = rest.Minus(SetOf(order[0].Column))
	}
	return sameStart(order, other.OrderBy)
}

// agrees reports whether rows can be in an order and suit the window too.
func (op *Window) agrees(order []SortKey) bool {
	n := min(len(order), len(op.PartitionBy))
	return ColumnsOfOrder(order[:n]).SubsetOf(SetOf(op.PartitionBy...)) && sameStart(order[n:], op.OrderBy)
}

func sameStart(a, b []SortKey) bool {
	n := min(len(a), len(b))
	return slices.Equal(a[:n], b[:n])
}
