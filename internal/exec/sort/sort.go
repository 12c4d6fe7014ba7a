// Package sort owns the operators that put rows in order: sort, top-N, and the
// merging of sorted inputs.
package sort

import (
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

// sorter finds the permutation of a batch.
type sorter struct {
	order.Sorter
	keys []order.Key
}

func (s *sorter) sort(o *Order, rows *vector.Batch) []uint32 {
	s.keys = s.keys[:0]
	for k, key := range o.keys {
		s.keys = append(s.keys, order.Key{Values: rows.Columns[o.positions[k]], Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return s.Sort(s.keys)
}

// sorted is the source of some rows in the order of a permutation.
type sorted struct {
	site        *flow.Site
	columns     []plan.ColumnID
	rows        *vector.Batch
	permutation []uint32
}

// NewReader implements flow.Source.
func (s *sorted) NewReader() flow.Reader {
	out := s.site.NewBatch(s.columns)
	return &flow.Ranger{
		Rows: func() int { return len(s.permutation) },
		Read: func(from, to int) (*vector.Batch, error) {
			out.Gather(s.rows, s.permutation[from:to])
			return out, nil
		},
	}
}

type full struct {
	sorted
	order     *Order
	collector *flow.Collector
	sorter    sorter
}

// New returns the rows of a stream in order.
func New(site *flow.Site, keys []plan.SortKey, input *flow.Stream) *flow.Stream {
	s := &full{order: NewOrder(keys, input.Columns), collector: flow.NewCollector(site, input)}
	s.site, s.columns, s.sorter.Arena = site, input.Columns, site.Arena
	return flow.NewStream(site, s, input.Columns)
}

// Open implements flow.Source.
func (s *full) Open() (work flow.Work, err error) {
	if s.rows, err = s.collector.Collect(); err != nil {
		return work, err
	}
	return flow.WorkOf(s.rows.Rows), s.site.Parallel(1, s.rows.Rows, s.sort)
}

func (s *full) sort(int) error {
	s.permutation = s.sorter.sort(s.order, s.rows)
	return nil
}
