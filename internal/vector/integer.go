package vector

import (
	"slices"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
)

// Int returns a row's element in a layout of at most 64-bit integers: an
// integer, a coefficient or a code.
func (v *Vector) Int(row int) int64 {
	switch v.layout {
	case Int8:
		return int64(Data[int8](v)[row])
	case Int16:
		return int64(Data[int16](v)[row])
	case Int32:
		return int64(Data[int32](v)[row])
	default:
		return Data[int64](v)[row]
	}
}

// Int64s returns all elements of such a layout as int64: v's own if they are,
// or else a copy in *scratch, which grows as needed.
func (v *Vector) Int64s(scratch *[]int64) []int64 {
	if v.layout == Int64 {
		return Data[int64](v)
	}
	*scratch = slices.Grow((*scratch)[:0], v.rows)[:v.rows]
	CopyInts(*scratch, v)
	return *scratch
}

// CopyInts copies the integer elements of src to dst, where they must fit.
func CopyInts[T kernel.Integer](dst []T, src *Vector) {
	dst = dst[:src.rows]
	switch src.layout {
	case Int8:
		kernel.Widen(dst, Data[int8](src))
	case Int16:
		kernel.Widen(dst, Data[int16](src))
	case Int32:
		kernel.Widen(dst, Data[int32](src))
	default:
		kernel.Widen(dst, Data[int64](src))
	}
}

// convertInts copies the integer elements of src to dst, in another layout.
func convertInts(dst []byte, layout Layout, src *Vector) {
	switch layout {
	case src.layout:
		copy(dst, src.data)
	case Int8:
		CopyInts(memory.Cast[int8](dst), src)
	case Int16:
		CopyInts(memory.Cast[int16](dst), src)
	case Int32:
		CopyInts(memory.Cast[int32](dst), src)
	case Int64:
		CopyInts(memory.Cast[int64](dst), src)
	default:
		widenTo128(dst, src)
	}
}

// Bounds returns limits, not always tight, of the elements in a layout of at
// most 64-bit integers. Where they are not known it finds and records them, so
// only then is it unsafe for concurrent use.
func (v *Vector) Bounds() (lo, hi int64) {
	if !v.bounded {
		v.SetBounds(v.TightBounds())
	}
	return v.lo, v.hi
}

// TightBounds returns the least and greatest element, those under NULLs
// included, or zeros if there is none.
func (v *Vector) TightBounds() (lo, hi int64) {
	switch {
	case v.rows == 0:
		return 0, 0
	case v.summed:
		return v.lo, v.hi
	case v.ascending:
		return v.Int(0), v.Int(v.rows - 1)
	case v.layout == Int8:
		return minMax(Data[int8](v))
	case v.layout == Int16:
		return minMax(Data[int16](v))
	case v.layout == Int32:
		return minMax(Data[int32](v))
	default:
		return minMax(Data[int64](v))
	}
}

func minMax[T kernel.Integer](values []T) (int64, int64) {
	lo, hi := kernel.MinMax(values)
	return int64(lo), int64(hi)
}

// SetBounds records limits of all elements, those under NULLs included.
func (v *Vector) SetBounds(lo, hi int64) { v.lo, v.hi, v.bounded, v.summed = lo, hi, true, false }

// Summarize records the least and the greatest element, and the wrapping sum of all.
func (v *Vector) Summarize(lo, hi, sum int64) {
	v.lo, v.hi, v.sum, v.bounded, v.summed = lo, hi, sum, true, true
}

// Sum returns the wrapping sum of the integer elements from from up to to, those
// under NULLs included.
func (v *Vector) Sum(from, to int) int64 {
	switch {
	case v.bounded && v.lo == v.hi:
		return v.lo * int64(to-from)
	case v.summed && 2*(to-from) > v.rows:
		return v.sum - v.addUp(0, from) - v.addUp(to, v.rows)
	default:
		return v.addUp(from, to)
	}
}

func (v *Vector) addUp(from, to int) int64 {
	switch v.layout {
	case Int8:
		return kernel.Sum(Data[int8](v)[from:to])
	case Int16:
		return kernel.Sum(Data[int16](v)[from:to])
	case Int32:
		return kernel.Sum(Data[int32](v)[from:to])
	default:
		return kernel.Sum(Data[int64](v)[from:to])
	}
}

// Offsets sets dst to the low halves of the integer elements less base.
func (v *Vector) Offsets(dst []uint32, base int64) {
	switch v.layout {
	case Int8:
		kernel.Offsets(dst, Data[int8](v), base)
	case Int16:
		kernel.Offsets(dst, Data[int16](v), base)
	case Int32:
		kernel.Offsets(dst, Data[int32](v), base)
	default:
		kernel.Offsets(dst, Data[int64](v), base)
	}
}

// KeepBetween clears the bits of mask whose rows' integer elements are not
// from lo to hi. Like the other mask methods, it takes no notice of NULLs.
func (v *Vector) KeepBetween(mask Bitmap, lo, hi int64) {
	least, most := v.limits()
	switch {
	case lo <= least && hi >= most:
	case lo > hi || lo > most || hi < least:
		clear(mask)
	default:
		lo, hi = max(lo, least), min(hi, most)
		switch v.layout {
		case Int8:
			kernel.Between(mask, Data[int8](v), int8(lo), int8(hi))
		case Int16:
			kernel.Between(mask, Data[int16](v), int16(lo), int16(hi))
		case Int32:
			kernel.Between(mask, Data[int32](v), int32(lo), int32(hi))
		default:
			kernel.Between(mask, Data[int64](v), lo, hi)
		}
	}
}

// limits returns the bounds if they are known, within those of the layout.
func (v *Vector) limits() (lo, hi int64) {
	lo = int64(-1) << (8*v.layout.Size() - 1)
	if v.bounded {
		return max(lo, v.lo), min(^lo, v.hi)
	}
	return lo, ^lo
}

// KeepMembers clears the bits of mask whose rows' integer elements, less base,
// are not in set.
func (v *Vector) KeepMembers(mask Bitmap, base int64, set Bitmap) {
	switch v.layout {
	case Int8:
		kernel.Member(mask, Data[int8](v), base, set)
	case Int16:
		kernel.Member(mask, Data[int16](v), base, set)
	case Int32:
		kernel.Member(mask, Data[int32](v), base, set)
	default:
		kernel.Member(mask, Data[int64](v), base, set)
	}
}

// Convert makes v a copy of the integer elements of src in another integer
// layout, in which they must fit. All else it shares with src.
func (v *Vector) Convert(src *Vector, layout Layout) {
	data := v.own.data.Make(v.arena, src.rows*layout.Size())
	convertInts(data, layout, src)
	v.Alias(src)
	v.data, v.layout = data, layout
}
