package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/vector"
)

// bitwise keeps the AND, the OR or the XOR of each group's integers.
type bitwise struct {
	presence
	exclusive bool
	// flip is all ones for AND: complemented, that is OR.
	flip    int64
	bits    memory.Buffer[int64]
	scratch []int64
}

func newBitwise(groups presence, kind function.Running) *bitwise {
	b := &bitwise{presence: groups, exclusive: kind == function.BitXor}
	if kind == function.BitAnd {
		b.flip = -1
	}
	return b
}

func (b *bitwise) reset() {
	b.forget()
	b.bits.Free()
}

func (b *bitwise) skip(total int) {
	b.allow(total)
	b.bits.Extend(b.arena, total)
}

func (b *bitwise) add(g *group.Groups, v *vector.Vector) error {
	b.mark(g)
	bits, values, flip := b.bits.Extend(b.arena, g.Total), v.Int64s(&b.scratch), b.flip
	switch {
	case len(g.Runs) > 0:
		for _, run := range g.Runs {
			var or, xor int64
			for _, value := range values[run.From:run.To] {
				or, xor = or|(value^flip), xor^value
			}
			if b.exclusive {
				bits[run.ID] ^= xor
			} else {
				bits[run.ID] |= or
			}
		}
	case b.exclusive:
		for row, id := range g.IDs() {
			bits[id] ^= values[row]
		}
	default:
		for row, id := range g.IDs() {
			bits[id] |= values[row] ^ flip
		}
	}
	return nil
}

func (b *bitwise) export(out *vector.Vector, from, to int) error {
	values := vector.Make[int64](out, to-from)
	for i, bits := range b.bits.Items()[from:to] {
		values[i] = bits ^ b.flip
	}
	b.setNulls(out, from, to)
	return nil
}
