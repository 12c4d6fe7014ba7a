package write

import "github.com/terrace/terrace/internal/vector"

// blocks yields a batch of any length, which may be nil, block by block.
type blocks struct {
	all, block *vector.Batch
	done       int
}

func blocksOf(all *vector.Batch) *blocks { return &blocks{all: all} }

func (b *blocks) Next() (block *vector.Batch, err error) {
	if b.all != nil && b.done < b.all.Rows {
		if b.block == nil {
			b.block = vector.NewBatch(b.all.Classes(), nil)
		}
		b.block.Slice(b.all, b.done, min(b.done+vector.BlockRows, b.all.Rows))
		b.done += b.block.Rows
		block = b.block
	}
	return block, nil
}

// subset is room for some of the rows of one batch after another.
type subset struct{ gathered *vector.Batch }

// of returns the given rows, which ascend, valid until the next call.
func (s *subset) of(batch *vector.Batch, rows []uint32) *vector.Batch {
	if len(rows) == batch.Rows {
		return batch
	}
	if s.gathered == nil {
		s.gathered = vector.NewBatch(batch.Classes(), nil)
	}
	s.gathered.Gather(batch, rows)
	return s.gathered
}

// rowsWhere returns, in the room of dst, those of n rows that pass a test.
func rowsWhere(dst []uint32, n int, test func(row int) bool) []uint32 {
	dst = dst[:0]
	for row := range n {
		if test(row) {
			dst = append(dst, uint32(row))
		}
	}
	return dst
}
