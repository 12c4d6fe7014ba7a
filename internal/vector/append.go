package vector

import (
	"math/bits"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// grow adds n rows with arbitrary elements, and returns the first one's number.
func (v *Vector) grow(n int) int {
	if !v.owned {
		panic(pgerr.Internal("append to a view"))
	}
	first := v.rows
	if first == 0 {
		v.own.data.Make(v.arena, 0)
	}
	v.rows += n
	v.constant, v.bounded, v.ascending, v.summed = false, false, false, false
	v.data = v.own.data.Resize(v.arena, v.rows*v.layout.Size())
	if v.nulls != nil {
		v.nulls = v.own.nulls.Extend(v.arena, Words(v.rows))
	}
	if v.display != nil {
		v.display = v.own.display.Resize(v.arena, v.rows)
		Repeat(v.display[first:], uint8(v.scale))
	}
	return first
}

// widen moves an owned vector of integers to a layout at least as wide as given.
func (v *Vector) widen(layout Layout) {
	if layout <= v.layout {
		return
	}
	if size := v.rows * layout.Size(); 0 < v.rows && v.rows <= BlockRows {
		// A batch keeps its buffer, and moves the narrow elements out of the way.
		data := v.own.data.Resize(v.arena, size+len(v.data))
		v.data = data[size:]
		copy(v.data, data)
		convertInts(data[:size], layout, v)
		v.data = v.own.data.Resize(v.arena, size)
	} else if v.rows > 0 {
		var wider memory.Buffer[byte]
		data := wider.Make(v.arena, v.rows*layout.Size())
		convertInts(data, layout, v)
		v.own.data.Free()
		v.own.data, v.data = wider, data
	}
	v.layout = layout
}

// AppendInt appends an integer, or a coefficient at the vector's scale.
func (v *Vector) AppendInt(i int64) {
	v.widen(Int64)
	row := v.grow(1)
	Data[int64](v)[row] = i
}

// AppendFloat appends a float.
func (v *Vector) AppendFloat(f float64) {
	row := v.grow(1)
	Data[float64](v)[row] = f
}

// AppendSpan appends an interval.
func (v *Vector) AppendSpan(s types.Span) {
	row := v.grow(1)
	Data[types.Span](v)[row] = s
}

// AppendNull appends a NULL. Under it lies the row before, which keeps bounds tight.
func (v *Vector) AppendNull() {
	row, size := v.grow(1), v.layout.Size()
	if row == 0 || v.class == types.TextClass {
		clear(v.data[row*size:])
	} else {
		copy(v.data[row*size:], v.data[(row-1)*size:])
	}
	v.SetNull(row)
}

// AppendValue appends a value of the vector's class, or NULL.
func (v *Vector) AppendValue(value types.Value) {
	switch value.Class() {
	case types.IntegerClass:
		v.AppendInt(value.Int())
	case types.FloatClass:
		v.AppendFloat(value.Float())
	case types.DecimalClass:
		v.AppendDecimal(value.Decimal())
	case types.TextClass:
		v.AppendText(value.Text())
	case types.IntervalClass:
		v.AppendSpan(value.Span())
	default:
		v.AppendNull()
	}
}

// AppendRow appends a copy of one row of src.
func (v *Vector) AppendRow(src *Vector, row int) { v.AppendValue(src.Borrowed(row)) }

// Append appends a copy of all rows of src, which is of the same class and is
// not v. The copy needs nothing of src, its dictionary included.
func (v *Vector) Append(src *Vector) {
	if src.rows == 0 {
		return
	}
	if v.dict != nil {
		v.dropDictionary()
	}
	if v.rows == 0 && src.dict == nil {
		v.layout, v.scale = src.layout, src.scale
	}
	if v.scale < src.scale && v.layout != Views && src.layout != Views {
		v.rescale(src.scale)
	}
	first := v.rows
	switch {
	case v.class == types.TextClass || v.layout == Views && src.layout == Views:
		v.grow(src.rows)
		views := Data[View](v)[first:]
		decode(views, src)
		for row := range src.nulls.All() {
			if v.class == types.TextClass {
				views[row] = View{}
			}
		}
		v.adopt(views, src.Bytes())
	case v.layout.IsInt() && v.scale > src.scale && src.ScalesTo(v.scale):
		v.appendScaled(src)
	case v.scale != src.scale || v.layout == Views || src.layout == Views:
		for row := range src.rows {
			v.AppendRow(src, row)
		}
	default:
		v.appendElements(src)
	}
	v.appendNulls(src, first)
}

// AppendSharing is Append for a caller that knows the dictionary of src to
// outlive v. As long as all rows come with one dictionary, v keeps their codes.
func (v *Vector) AppendSharing(src *Vector) {
	if src.dict == nil || src.rows == 0 || v.rows > 0 && v.dict != src.dict {
		v.Append(src)
		return
	}
	first := v.rows
	if first == 0 {
		v.layout, v.dict = src.layout, src.dict
	}
	v.appendElements(src)
	v.appendNulls(src, first)
}

// dropDictionary turns the codes of an owned vector into texts of its own.
func (v *Vector) dropDictionary() {
	flat := New(v.class, v.arena)
	flat.Append(v)
	v.Free()
	*v = *flat
}

// appendElements appends fixed-size elements, at the vector's scale if they have one.
func (v *Vector) appendElements(src *Vector) {
	lo, hi, bounded := src.lo, src.hi, src.bounded
	if v.rows > 0 {
		lo, hi, bounded = min(lo, v.lo), max(hi, v.hi), bounded && v.bounded
	}
	v.widen(src.layout)
	first := v.grow(src.rows)
	convertInts(v.data[first*v.layout.Size():], v.layout, src)
	v.lo, v.hi, v.bounded = lo, hi, bounded
	if src.display != nil {
		copy(v.ownDisplay()[first:], src.display)
	}
}

// appendNulls copies the NULLs of src to v, from row first on.
func (v *Vector) appendNulls(src *Vector, first int) {
	if !src.nulls.Any() {
		return
	}
	dst, shift := v.ownNulls()[first>>6:], first&63
	for i, w := range src.nulls {
		dst[i] |= w << shift
		if carry := w >> (64 - shift); carry != 0 {
			dst[i+1] |= carry
		}
	}
}

// Replace sets the rows of a mask in an owned vector to a value that is not NULL.
func (v *Vector) Replace(mask Bitmap, value types.Value) {
	rows := v.rows
	// Appending gives the value its stored form, and the vector room for that.
	v.AppendValue(value)
	switch v.layout.Size() {
	case 8:
		spreadLast(Data[int64](v), mask)
	default:
		spreadLast(Data[View](v), mask)
	}
	v.rows, v.data = rows, v.data[:rows*v.layout.Size()]
	if v.display != nil {
		spreadLast(v.display, mask)
		v.display = v.display[:rows]
	}
	if v.nulls != nil {
		v.nulls = v.nulls[:Words(rows)]
		v.nulls.AndNot(mask)
	}
}

func spreadLast[T any](s []T, mask Bitmap) {
	last := s[len(s)-1]
	for i, w := range mask {
		if w == ^uint64(0) {
			Repeat(s[64*i:][:64], last)
			continue
		}
		for ; w != 0; w &= w - 1 {
			s[64*i+bits.TrailingZeros64(w)] = last
		}
	}
}

// Fill makes v a constant vector of rows rows.
func (v *Vector) Fill(value types.Value, rows int) {
	v.Reset()
	if rows == 0 {
		return
	}
	v.AppendValue(value)
	v.grow(rows - 1)
	for done := v.layout.Size(); done < len(v.data); done *= 2 {
		copy(v.data[done:], v.data[:done])
	}
	if v.nulls != nil {
		v.nulls.Fill(rows)
	}
	if v.layout.IsInt() {
		v.SetBounds(v.Int(0), v.Int(0))
	}
	v.constant = true
}

// Repeat sets all items of s to value.
func Repeat[T any](s []T, value T) {
	const plain = 16
	for i := range s[:min(len(s), plain)] {
		s[i] = value
	}
	for done := plain; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
