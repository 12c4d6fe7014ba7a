package sort

import (
	gosort "sort"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// Order is an order of batches' rows.
type Order struct {
	keys      []plan.SortKey
	positions []int
}

// NewOrder returns an order for batches that hold the given columns.
func NewOrder(keys []plan.SortKey, columns []plan.ColumnID) *Order {
	ids := make([]plan.ColumnID, len(keys))
	for i, key := range keys {
		ids[i] = key.Column
	}
	return &Order{keys: keys, positions: flow.Positions(columns, ids)}
}

// Compare orders row i of a and row j of b.
func (o *Order) Compare(a *vector.Batch, i int, b *vector.Batch, j int) int {
	for k, key := range o.keys {
		x, y := a.Columns[o.positions[k]], b.Columns[o.positions[k]]
		if c := vector.Compare(x, i, y, j); c != 0 {
			reversed := key.Descending
			if x.IsNull(i) || y.IsNull(j) {
				reversed = key.NullsFirst
			}
			if reversed {
				return -c
			}
			return c
		}
	}
	return 0
}

// Search returns the first row of a, which is sorted, from from on that is not
// before row j of b.
func (o *Order) Search(a *vector.Batch, from int, b *vector.Batch, j int) int {
	return from + gosort.Search(a.Rows-from, func(n int) bool { return o.Compare(a, from+n, b, j) >= 0 })
}

// sorter finds the permutation of a batch.
type sorter struct {
	order.Sorter
	keys []order.Key
}

func newSorter(site *flow.Site) sorter {
	return sorter{Sorter: order.Sorter{Arena: site.Arena, Check: func() { site.Env.CheckCancel() }}}
}

func (s *sorter) sort(o *Order, rows *vector.Batch) []uint32 { return s.Sort(s.keysOf(o, rows)) }

func (s *sorter) keysOf(o *Order, rows *vector.Batch) []order.Key {
	s.keys = s.keys[:0]
	for k, key := range o.keys {
		s.keys = append(s.keys, order.Key{Values: rows.Columns[o.positions[k]], Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return s.keys
}
