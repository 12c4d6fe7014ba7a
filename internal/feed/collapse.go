package feed

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// collapse returns the deletes and the puts that, in this order, do what a span does.
func (j *job) collapse(s span) (deletes, puts []uint32) {
	if len(j.def.Key) == 0 {
		return j.cancel(s)
	}
	ops, outdone := j.queued.ops, make([]bool, s.to-s.from)
	for row := s.from; row < s.to; row++ {
		// Of ordered changes, only a delete that is repeated does nothing.
		if earlier := int(j.previous[row]); earlier >= s.from && (!j.ordered || ops[row] == Delete) {
			outdone[earlier-s.from] = true
		}
	}
	puts = make([]uint32, 0, len(outdone))
	for row := s.from; row < s.to; row++ {
		switch {
		case outdone[row-s.from]:
		case ops[row] == Delete:
			deletes = append(deletes, uint32(row))
		default:
			puts = append(puts, uint32(row))
		}
	}
	return deletes, puts
}

// cancel is collapse for a table without a key, where a delete undoes one earlier put of an
// equal row. The deletes that are left are in the order of their values.
func (j *job) cancel(s span) (deletes, puts []uint32) {
	ops, rows := j.queued.ops, sequence(s)
	if !slices.Contains(ops[s.from:s.to], Delete) {
		return nil, rows
	}
	compare := func(a, b uint32) int { return key.Compare(j.keys, int(a), j.keys, int(b)) }
	slices.SortFunc(rows, func(a, b uint32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	for _, row := range rows {
		switch last := len(puts) - 1; {
		case ops[row] != Delete:
			puts = append(puts, row)
		case last >= 0 && compare(puts[last], row) == 0:
			puts = puts[:last]
		default:
			deletes = append(deletes, row)
		}
	}
	slices.Sort(puts)
	return deletes, puts
}

func sequence(s span) []uint32 {
	rows := make([]uint32, s.to-s.from)
	for i := range rows {
		rows[i] = uint32(s.from + i)
	}
	return rows
}

func gather(columns []*vector.Vector, rows []uint32) []*vector.Vector {
	gathered := make([]*vector.Vector, len(columns))
	for i, v := range columns {
		gathered[i] = vector.New(v.Class(), nil)
		gathered[i].Gather(v, rows)
	}
	return gathered
}

// blocks yields some rows of some columns, a block at a time.
type blocks struct {
	columns []*vector.Vector
	// rows ascends. Others has, for a column that is not read by it, a list of the same length.
	rows   []uint32
	others map[int][]uint32

	done  int
	block *vector.Batch
}

func (b *blocks) Next() (*vector.Batch, error) {
	from, to := b.done, min(b.done+vector.BlockRows, len(b.rows))
	if from == to {
		return nil, nil
	}
	if b.block == nil {
		b.block = vector.NewBatch((&vector.Batch{Columns: b.columns}).Classes(), nil)
	}
	b.done, b.block.Rows = to, to-from
	first, last := int(b.rows[from]), int(b.rows[to-1])
	for i, v := range b.block.Columns {
		if rows, ok := b.others[i]; ok {
			v.Gather(b.columns[i], rows[from:to])
		} else if last-first == to-1-from {
			v.Slice(b.columns[i], first, last+1)
		} else {
			v.Gather(b.columns[i], b.rows[from:to])
		}
	}
	return b.block, nil
}
