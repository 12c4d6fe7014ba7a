package write

import (
	"iter"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// proposals holds the keys of all rows that a statement sets out to change, since
// it may change none twice.
type proposals struct {
	arena *memory.Arena
	keys  *vector.Batch
	// skipped marks the rows that failed a WHERE clause, and so changed nothing.
	skipped memory.Buffer[bool]
}

// add records keys, and returns their marks, valid until the next call.
func (p *proposals) add(keys *vector.Batch) (skipped []bool) {
	if p.keys == nil {
		p.keys = vector.NewBatch(keys.Classes(), p.arena)
	}
	first := p.keys.Rows
	p.keys.Append(keys)
	return p.skipped.Extend(p.arena, p.keys.Rows)[first:]
}

// repeated reports whether a key was proposed again after its row had changed.
func (p *proposals) repeated() bool {
	if p.keys == nil || p.keys.Rows == 1 {
		return false
	}
	for earlier := range repeats(p.keys, p.arena) {
		if !p.skipped.Items()[earlier] {
			return true
		}
	}
	return false
}

// repeats yields each row whose key has come before, after the latest row that
// had it. A key with a NULL is like no other.
func repeats(keys *vector.Batch, arena *memory.Arena) iter.Seq2[uint32, uint32] {
	return func(yield func(earlier, later uint32) bool) {
		sortKeys := make([]order.Key, len(keys.Columns))
		for i, column := range keys.Columns {
			sortKeys[i].Values = column
		}
		sorter := order.Sorter{Arena: arena}
		defer sorter.Free()
		rows := sorter.Sort(sortKeys)
		for i, later := range rows[1:] {
			if sameKey(keys, int(rows[i]), int(later)) && !yield(rows[i], later) {
				return
			}
		}
	}
}

// sameKey compares the last column first, as that is where neighbours differ.
func sameKey(keys *vector.Batch, a, b int) bool {
	for i := len(keys.Columns) - 1; i >= 0; i-- {
		if column := keys.Columns[i]; vector.Compare(column, a, column, b) != 0 || column.IsNull(a) {
			return false
		}
	}
	return true
}
