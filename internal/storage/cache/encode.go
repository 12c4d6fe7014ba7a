package cache

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// encoder has the scratch memory of Encode.
type encoder struct {
	rows       []uint32
	dictionary dictionaryBuilder
	scratch    struct{ filled, narrowed, flat, codes vector.Vector }
}

// maxPooledRows keeps the scratch memory that stays in the pool small.
const maxPooledRows = 1 << 16

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// Encode copies v, which has fewer than 1<<31 rows, to a column on the heap.
// Nothing that lies under a NULL of v, or in an unused entry of its dictionary,
// is copied.
func Encode(v *vector.Vector) *Column { return view(Append(nil, v)) }

// Append appends the bytes of what Encode returns to dst, whose length is a
// multiple of eight.
func Append(dst []byte, v *vector.Vector) []byte { return encode(dst, v, true) }

// AppendFlat is Append without a dictionary.
func AppendFlat(dst []byte, v *vector.Vector) []byte { return encode(dst, v, false) }

func encode(dst []byte, v *vector.Vector, coded bool) []byte {
	if v.Len() > maxPooledRows {
		return new(encoder).encode(dst, v, coded)
	}
	e := encoders.Get().(*encoder)
	dst = e.encode(dst, v, coded)
	// A view would keep its source alive.
	e.scratch.filled.Reset()
	e.scratch.narrowed.Reset()
	e.scratch.flat.Reset()
	encoders.Put(e)
	return dst
}

func (e *encoder) encode(dst []byte, v *vector.Vector, coded bool) []byte {
	nulls := v.Nulls()
	if nulls.Any() {
		v = e.fillNulls(v)
	} else {
		nulls = nil
	}
	switch v.Class() {
	case types.DecimalClass:
		v = e.narrowDecimals(v)
	case types.TextClass:
		flat := emptied(&e.scratch.flat, v.Class())
		flat.Decode(v)
		v = flat
		if codes := emptied(&e.scratch.codes, v.Class()); coded && e.dictionary.build(codes, flat) {
			return assemble(dst, codes, nulls, e.dictionary.sorted, flat.Bytes())
		}
	}
	return assemble(dst, v, nulls, nil, v.Bytes())
}

func emptied(v *vector.Vector, class types.Class) *vector.Vector {
	v.Init(class, nil)
	return v
}

// fillNulls returns v with a neighbor in place of each NULL, so that NULLs widen
// no zone and add no entry to a dictionary.
func (e *encoder) fillNulls(v *vector.Vector) *vector.Vector {
	filled, nulls := emptied(&e.scratch.filled, v.Class()), v.Nulls()
	source, found := firstValue(nulls, 0, v.Len())
	if !found {
		filled.Fill(types.Value{}, v.Len())
		return filled
	}
	e.rows = slices.Grow(e.rows[:0], v.Len())[:v.Len()]
	for row := range e.rows {
		if !nulls.Has(row) {
			source = row
		} else if row%vector.BlockRows == 0 {
			if first, found := firstValue(nulls, row, min(row+vector.BlockRows, v.Len())); found {
				source = first
			}
		}
		e.rows[row] = uint32(source)
	}
	filled.Gather(v, e.rows)
	return filled
}

// firstValue returns the first row before to that is not NULL, starting at a
// multiple of 64.
func firstValue(nulls vector.Bitmap, from, to int) (int, bool) {
	for ; from < to; from += 64 {
		if present := ^nulls[from/64]; present != 0 {
			row := from + bits.TrailingZeros64(present)
			return row, row < to
		}
	}
	return 0, false
}

// narrowDecimals leaves the wide layouts if no row needs them.
func (e *encoder) narrowDecimals(v *vector.Vector) *vector.Vector {
	if v.Layout().IsInt() {
		return v
	}
	narrowed := emptied(&e.scratch.narrowed, v.Class())
	for row := range v.Len() {
		narrowed.AppendDecimal(v.Decimal(row))
	}
	return narrowed
}

// assemble appends the column of elements, and of the texts that they or entries
// point to. It takes no notice of the NULLs of elements.
func assemble(dst []byte, elements *vector.Vector, nulls vector.Bitmap, entries []vector.View, texts []byte) []byte {
	raw := elements.Raw()
	h := header{
		version: formatVersion, class: raw.Class, layout: raw.Layout, scale: raw.Scale,
		rows: uint32(elements.Len()), entries: uint32(len(entries)),
	}
	views, viewSection := entries, entrySection
	if raw.Layout == vector.Views {
		views, viewSection = vector.Data[vector.View](elements), dataSection
	} else if raw.Layout.IsInt() {
		h.layout = vector.Narrowest(elements.TightBounds())
	}
	h.textBytes = longBytes(views)
	if nulls != nil {
		h.flags |= hasNulls
	}
	if slices.ContainsFunc(raw.Display, func(scale uint8) bool { return int32(scale) != raw.Scale }) {
		h.flags |= hasDisplay
	}

	dst, encoded := extend(dst, h.size())
	s := h.split(encoded)
	copyElements(s, h.layout, elements)
	copy(s[nullSection], memory.Cast[byte](nulls))
	copy(s[displaySection], raw.Display)
	copyTexts(memory.Cast[vector.View](s[viewSection]), s[textSection], views, texts)
	*headerOf(encoded) = h
	headerOf(encoded).checksum = checksum(encoded)
	return dst
}

// extend appends zeros, and keeps dst aligned.
func extend(dst []byte, size int) (extended, added []byte) {
	start := len(dst)
	if cap(dst)-start < size {
		dst = append(aligned(2*start + size)[:0], dst...)
	} else {
		clear(dst[start : start+size])
	}
	return dst[:start+size], dst[start : start+size]
}

func copyElements(s sections, layout vector.Layout, src *vector.Vector) {
	switch layout {
	case vector.Int8:
		copyIntegers[int8](s, src)
	case vector.Int16:
		copyIntegers[int16](s, src)
	case vector.Int32:
		copyIntegers[int32](s, src)
	case vector.Int64:
		copyIntegers[int64](s, src)
	case vector.Views:
		// They move with their texts.
	default:
		copy(s[dataSection], src.Raw().Data)
	}
}

func copyIntegers[T kernel.Integer](s sections, src *vector.Vector) {
	values, zones := memory.Cast[T](s[dataSection]), memory.Cast[Zone](s[zoneSection])
	vector.CopyInts(values, src)
	for block := range zones {
		zones[block] = zoneOf(values[block*vector.BlockRows : min((block+1)*vector.BlockRows, len(values))])
	}
}

// repeats reports whether a view is the same as the one before, as under a NULL
// it is. The two then share their text.
func repeats(views []vector.View, i int) bool { return i > 0 && views[i] == views[i-1] }

// longBytes returns the room that copyTexts needs.
func longBytes(views []vector.View) (total uint64) {
	for i := range views {
		if n := views[i].Len(); n > vector.InlineBytes && !repeats(views, i) {
			total += uint64(n)
		}
	}
	return total
}

func copyTexts(dst []vector.View, dstTexts []byte, src []vector.View, srcTexts []byte) {
	offset := 0
	for i := range src {
		switch view := &src[i]; {
		case view.Len() <= vector.InlineBytes:
			dst[i] = *view
		case repeats(src, i):
			dst[i] = dst[i-1]
		default:
			dst[i] = vector.View{Head: view.Head, Tail: uint64(offset)}
			offset += copy(dstTexts[offset:], view.Text(srcTexts))
		}
	}
}
