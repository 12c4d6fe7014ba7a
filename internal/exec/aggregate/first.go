package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// first keeps the first value of each group.
type first struct {
	arena *memory.Arena
	class types.Class
	// rows holds each group's row of values. Row zero is NULL.
	rows          memory.Buffer[uint32]
	values, fresh vector.Vector
	picked        vector.Selection
}

func (f *first) reset() {
	f.rows.Free()
	f.values.Init(f.class, f.arena)
	f.values.Free()
	f.values.AppendNull()
	f.fresh.Init(f.class, nil)
}

func (f *first) size() int { return f.values.Size() }

func (f *first) skip(total int) { f.rows.Extend(f.arena, total) }

func (f *first) add(g *group.Groups, v *vector.Vector) error {
	rows, picked := f.rows.Extend(f.arena, g.Total), f.picked.Make(v.Len())[:0]
	if f.values.Len() > g.Total {
		return nil
	}
	for row, id := range g.IDs() {
		if rows[id] == 0 {
			rows[id] = uint32(f.values.Len() + len(picked))
			picked = append(picked, uint32(row))
		}
	}
	f.fresh.Gather(v, picked)
	f.values.Append(&f.fresh)
	return nil
}

func (f *first) export(out *vector.Vector, from, to int) error {
	out.Gather(&f.values, f.rows.Items()[from:to])
	return nil
}
