package sort

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Input yields batches in order, and then nil.
type Input interface {
	Next() (*vector.Batch, error)
}

// Merger merges sorted inputs. Of the batches at hand, the one that ends first
// sets a frontier: no later row can come before it, so all rows up to it are
// sorted together and yielded.
type Merger struct {
	order       *Order
	heads       []head
	rows        *vector.Batch
	slice       *vector.Batch
	sorter      sorter
	permutation []uint32
}

// head is an input with its rows at hand: those of batch from from on.
type head struct {
	input    Input
	batch    *vector.Batch
	from, to int
}

// NewMerger returns a merger of batches that hold the given columns.
func NewMerger(site *flow.Site, keys []plan.SortKey, columns []plan.ColumnID) *Merger {
	return &Merger{order: NewOrder(keys, columns), rows: site.NewBatch(columns), slice: site.NewBatch(columns), sorter: newSorter(site)}
}

// Reset drops all inputs.
func (m *Merger) Reset() { m.heads, m.permutation = m.heads[:0], nil }

// Add adds an input.
func (m *Merger) Add(input Input) { m.heads = append(m.heads, head{input: input}) }

// Next implements Input.
func (m *Merger) Next() (*vector.Batch, error) {
	if len(m.permutation) == 0 {
		if err := m.refill(); err != nil || len(m.heads) == 0 {
			return nil, err
		}
		if only := m.advanceFrontier(); only != nil {
			return m.take(only), nil
		}
		m.rows.Reset()
		for i := range m.heads {
			if h := &m.heads[i]; h.from < h.to {
				m.rows.Append(m.take(h))
			}
		}
		m.permutation = m.sorter.sort(m.order, m.rows)
	}
	n := min(len(m.permutation), vector.BlockRows)
	m.slice.Gather(m.rows, m.permutation[:n])
	m.permutation = m.permutation[n:]
	return m.slice, nil
}

// refill gives each input rows at hand, or drops it at its end.
func (m *Merger) refill() (err error) {
	live := m.heads[:0]
	for _, h := range m.heads {
		for h.batch == nil || h.from == h.batch.Rows {
			if h.batch, err = h.input.Next(); err != nil {
				return err
			}
			if h.from = 0; h.batch == nil {
				break
			}
		}
		if h.batch != nil {
			live = append(live, h)
		}
	}
	m.heads = live
	return nil
}

// advanceFrontier sets how far each head may be taken. If only one has rows to
// give, it returns that one.
func (m *Merger) advanceFrontier() (only *head) {
	only = &m.heads[0]
	for i := 1; i < len(m.heads); i++ {
		if h := &m.heads[i]; m.order.Compare(h.batch, h.batch.Rows-1, only.batch, only.batch.Rows-1) < 0 {
			only = h
		}
	}
	frontier, last := only.batch, only.batch.Rows-1
	for i := range m.heads {
		h := &m.heads[i]
		if h.batch == frontier {
			h.to = h.batch.Rows
			continue
		}
		h.to = m.order.Search(h.batch, h.from, frontier, last)
		if h.to > h.from {
			only = nil
		}
	}
	return only
}

func (m *Merger) take(h *head) *vector.Batch {
	m.slice.Slice(h.batch, h.from, h.to)
	h.from = h.to
	return m.slice
}
