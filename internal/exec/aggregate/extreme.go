package aggregate

import (
	"bytes"
	"math"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// extreme keeps the least or the greatest value of each group. While values
// are integers, or numerics of one scale, it keeps them as integers in place.
// Otherwise it keeps each group's row among candidates that only grow, and
// sweeps them now and then.
type extreme struct {
	presence
	class types.Class
	// keyed is the type of values that compare by their keys, if they do.
	keyed types.Type
	keys  [2][]byte
	// flip is all ones for the greatest: complemented, that is the least.
	flip int64

	scale   int32
	least   memory.Buffer[int64]
	scratch []int64
	slice   vector.Vector

	isGeneral         bool
	candidates, swept vector.Vector
	// rows holds each group's candidate. Row zero is NULL.
	rows memory.Buffer[uint32]
	// ranks holds each group's best code of a sorted dictionary, under the number of that
	// among those seen, so that a row which has a worse one need not be compared.
	ranks       memory.Buffer[uint64]
	dict, dicts uint64
	mask        vector.Mask
}

func (e *extreme) reset() {
	e.forget()
	e.least.Free()
	e.rows.Free()
	e.ranks.Free()
	e.dict, e.dicts = 0, 0
	e.candidates.Init(e.class, e.arena)
	e.candidates.Free()
	e.isGeneral = false
	if e.class != types.IntegerClass && e.class != types.DecimalClass {
		e.generalize()
	}
}

func (e *extreme) size() int { return e.candidates.Size() + 8*len(e.ranks.Items()) }

func (e *extreme) skip(total int) {
	e.allow(total)
	e.extend(total)
}

func (e *extreme) extend(total int) {
	if e.isGeneral {
		e.rows.Extend(e.arena, total)
		return
	}
	old := len(e.least.Items())
	least := e.least.Resize(e.arena, total)
	for id := old; id < total; id++ {
		least[id] = math.MaxInt64
	}
}

func (e *extreme) add(g *group.Groups, v *vector.Vector) error {
	if !e.started {
		e.scale = v.Scale()
	}
	if !e.isGeneral && (!v.Layout().IsInt() || v.Scale() != e.scale || v.Display() != nil) {
		e.generalize()
	}
	e.mark(g)
	e.extend(g.Total)
	if e.isGeneral {
		e.addGeneral(g, v)
		return nil
	}
	least := e.least.Items()
	if len(g.Runs) == 0 {
		values := v.Int64s(&e.scratch)
		for row, id := range g.IDs() {
			least[id] = min(least[id], values[row]^e.flip)
		}
	}
	for _, run := range g.Runs {
		e.slice.Slice(v, run.From, run.To)
		lo, hi := e.slice.TightBounds()
		least[run.ID] = min(least[run.ID], lo^e.flip, hi^e.flip)
	}
	return nil
}

func (e *extreme) generalize() {
	e.isGeneral = true
	e.candidates.AppendNull()
	rows := e.rows.Zeroed(e.arena, e.groups)
	for id, least := range e.least.Items() {
		if e.has(id) {
			rows[id] = uint32(e.candidates.Len())
			e.candidates.AppendDecimal(types.Decimal{Coef: types.Int128From(least ^ e.flip), Scale: e.scale})
		}
	}
	e.least.Free()
}

func (e *extreme) addGeneral(g *group.Groups, v *vector.Vector) {
	rows, sign := e.rows.Items(), int(e.flip|1)
	ids := g.IDs()
	for row := range e.contenders(ids, v).All() {
		id := ids[row]
		if best := int(rows[id]); best == 0 || sign*e.compare(v, row, best) < 0 {
			rows[id] = uint32(e.candidates.Len())
			e.candidates.AppendRow(v, row)
		}
	}
	if e.candidates.Len() > 2*len(rows)+vector.BlockRows {
		e.sweep(rows)
	}
}

// contenders returns the rows that may beat their group's candidate.
func (e *extreme) contenders(ids []uint32, v *vector.Vector) vector.Bitmap {
	dict := v.Dictionary()
	if dict == nil || !dict.Sorted || e.keyed.Kind != types.Unknown {
		return e.mask.Fill(len(ids))
	}
	if dict.ID != e.dict {
		e.dict, e.dicts = dict.ID, e.dicts+1
	}
	mask, ranks := e.mask.Zero(len(ids)), e.ranks.Extend(e.arena, len(e.rows.Items()))
	for row, code := range v.Int64s(&e.scratch) {
		if rank := e.dicts<<32 | uint64(^uint32(code^e.flip)); rank > ranks[ids[row]] {
			ranks[ids[row]] = rank
			mask.Set(row)
		}
	}
	return mask
}

func (e *extreme) compare(v *vector.Vector, row, candidate int) int {
	if e.keyed.Kind == types.Unknown {
		return vector.Compare(v, row, &e.candidates, candidate)
	}
	e.keys[0] = types.AppendKey(e.keys[0][:0], v.Borrowed(row), e.keyed)
	e.keys[1] = types.AppendKey(e.keys[1][:0], e.candidates.Borrowed(candidate), e.keyed)
	return bytes.Compare(e.keys[0], e.keys[1])
}

func (e *extreme) sweep(rows []uint32) {
	e.swept.Init(e.class, e.arena)
	e.swept.AppendNull()
	for id, row := range rows {
		if row != 0 {
			rows[id] = uint32(e.swept.Len())
			e.swept.AppendRow(&e.candidates, int(row))
		}
	}
	e.candidates.Free()
	e.candidates, e.swept = e.swept, e.candidates
}

func (e *extreme) export(out *vector.Vector, from, to int) error {
	if e.isGeneral {
		out.Gather(&e.candidates, e.rows.Items()[from:to])
		return nil
	}
	values := vector.Make[int64](out, to-from)
	for i, least := range e.least.Items()[from:to] {
		if values[i] = 0; e.has(from + i) {
			values[i] = least ^ e.flip
		}
	}
	out.SetScale(e.scale)
	e.setNulls(out, from, to)
	return nil
}
