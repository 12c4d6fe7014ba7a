package write

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// proposals holds the keys of all rows proposed to ON CONFLICT DO UPDATE.
type proposals struct {
	arena *memory.Arena
	keys  *vector.Batch
	// skipped marks the rows that failed the WHERE clause, and so changed nothing.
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

// check fails if a key was proposed again after its row had been written.
func (p *proposals) check() error {
	if p.keys == nil || p.keys.Rows == 1 {
		return nil
	}
	keys := make([]order.Key, len(p.keys.Columns))
	for i, column := range p.keys.Columns {
		keys[i].Values = column
	}
	sorter := order.Sorter{Arena: p.arena}
	rows, skipped := sorter.Sort(keys), p.skipped.Items()
	for i, later := range rows[1:] {
		if earlier := rows[i]; !skipped[earlier] && p.sameKey(int(earlier), int(later)) {
			return pgerr.New(pgerr.CardinalityViolation, "ON CONFLICT DO UPDATE command cannot affect row a second time").
				WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")
		}
	}
	return nil
}

// sameKey compares the last column first, as that is where neighbours differ.
func (p *proposals) sameKey(a, b int) bool {
	for i := len(p.keys.Columns) - 1; i >= 0; i-- {
		if column := p.keys.Columns[i]; vector.Compare(column, a, column, b) != 0 {
			return false
		}
	}
	return true
}
