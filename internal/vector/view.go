package vector

import (
	"math/bits"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
)

// checkRows is how many rows of a long vector are handled between two looks for a cancel.
const checkRows = 1 << 18

// Alias makes v a view of all of src. It keeps its own class, so that integers
// can be read as coefficients at scale zero.
func (v *Vector) Alias(src *Vector) { v.contents, v.owned = src.contents, false }

// Slice makes v a view of the rows of src from from up to to.
func (v *Vector) Slice(src *Vector, from, to int) {
	size := src.layout.Size()
	v.Alias(src)
	v.rows, v.data, v.summed = to-from, src.data[from*size:to*size], src.summed && to-from == src.rows
	if src.display != nil {
		v.display = src.display[from:to]
	}
	if src.nulls != nil {
		v.nulls = Bitmap(v.own.nulls.Make(v.arena, Words(v.rows))).Extract(src.nulls, from, to)
		if !v.nulls.Any() {
			v.nulls = nil
		}
	}
}

// Gather makes v hold the given rows of src, which is not v. Long texts and
// dictionaries stay those of src.
func (v *Vector) Gather(src *Vector, rows []uint32) {
	v.Alias(src)
	v.rows, v.ascending, v.summed = len(rows), false, false
	v.data = v.own.data.Make(v.arena, len(rows)*src.layout.Size())
	if src.display != nil {
		kernel.Gather(v.MakeDisplay(), src.display, rows)
	}
	if src.nulls != nil {
		v.nulls = v.own.nulls.Zeroed(v.arena, Words(len(rows)))
	}
	from := 0
	for ; len(rows)-from > checkRows; from += checkRows {
		v.gatherAt(from, src, rows[from:from+checkRows])
		v.arena.CheckCancel()
	}
	v.gatherAt(from, src, rows[from:])
	if src.nulls != nil && !v.nulls.Any() {
		v.nulls = nil
	}
}

// gatherAt fills v from a row on, which is a multiple of 64.
func (v *Vector) gatherAt(from int, src *Vector, rows []uint32) {
	switch to := from + len(rows); src.layout.Size() {
	case 1:
		kernel.Gather(Data[int8](v)[from:to], Data[int8](src), rows)
	case 2:
		kernel.Gather(Data[int16](v)[from:to], Data[int16](src), rows)
	case 4:
		kernel.Gather(Data[int32](v)[from:to], Data[int32](src), rows)
	case 8:
		kernel.Gather(Data[int64](v)[from:to], Data[int64](src), rows)
	default:
		kernel.Gather(Data[View](v)[from:to], Data[View](src), rows)
	}
	if src.nulls != nil {
		nulls := v.nulls[from>>6:]
		for i, row := range rows {
			nulls[i>>6] |= src.nulls[row>>6] >> (row & 63) & 1 << (i & 63)
		}
	}
}

// Compress is Gather for the rows of a mask, in a block.
func (v *Vector) Compress(src *Vector, mask Bitmap) {
	v.Alias(src)
	v.data = v.own.data.Make(v.arena, len(src.data))
	switch src.layout.Size() {
	case 1:
		kernel.Compress(Data[int8](v), Data[int8](src), mask)
	case 2:
		kernel.Compress(Data[int16](v), Data[int16](src), mask)
	case 4:
		kernel.Compress(Data[int32](v), Data[int32](src), mask)
	case 8:
		kernel.Compress(Data[int64](v), Data[int64](src), mask)
	default:
		kernel.Compress(Data[View](v), Data[View](src), mask)
	}
	rows := kernel.Count(mask)
	if src.display != nil {
		kernel.Compress(v.MakeDisplay(), src.display, mask)
		v.display = v.display[:rows]
	}
	v.rows, v.data, v.nulls, v.summed = rows, v.data[:rows*src.layout.Size()], nil, false
	before := 0
	for i, nulls := range src.nulls {
		for nulls &= mask[i]; nulls != 0; nulls &= nulls - 1 {
			v.ownNulls().Set(before + bits.OnesCount64(mask[i]&(nulls&-nulls-1)))
		}
		before += bits.OnesCount64(mask[i])
	}
}

// Raw is the memory of a vector, for writing it out and viewing it again.
type Raw struct {
	Class   types.Class
	Layout  Layout
	Scale   int32
	Data    []byte
	Nulls   Bitmap
	Bytes   []byte
	Display []uint8
}

// Raw returns v's memory, without its dictionary and bounds.
func (v *Vector) Raw() Raw {
	return Raw{Class: v.class, Layout: v.layout, Scale: v.scale, Data: v.data, Nulls: v.nulls, Bytes: v.bytes, Display: v.display}
}

// SetRaw makes v a view of raw, whose data must be aligned to eight bytes.
func (v *Vector) SetRaw(raw Raw) {
	v.class, v.owned = raw.Class, false
	v.contents = contents{
		rows: len(raw.Data) / raw.Layout.Size(), layout: raw.Layout, scale: raw.Scale,
		data: raw.Data, nulls: raw.Nulls, bytes: raw.Bytes, display: raw.Display,
	}
}

// Wrap makes v a view of elements, none NULL.
func Wrap[T Element](v *Vector, elements []T) {
	v.SetRaw(Raw{Class: v.class, Layout: layoutOf[T](), Data: memory.Cast[byte](elements)})
}
