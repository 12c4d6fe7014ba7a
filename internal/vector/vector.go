// Package vector owns columns of values in memory: the form in which every
// operator, function and part holds its data.
//
// A vector either owns its values, and can then be appended to, or is a view
// of others' memory, valid as long as that is. The value under a NULL is
// arbitrary, but is a valid one and within the vector's bounds.
package vector

import (
	"unsafe"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
)

// BlockRows is the most rows that flow between operators at once, and the size
// of a part's blocks. A vector at rest may be of any length.
const BlockRows = 2048

// Layout is the form of a vector's elements. Layouts are stored, so the
// numbers never change.
//
//	class     layouts
//	integer   Int8 to Int64
//	float     Float64
//	decimal   Int8 to Int128, coefficients at one scale; or Views, of text forms
//	text      Views; or Int8 to Int32, codes of a dictionary
//	interval  Spans
type Layout uint8

// The layouts. The integer ones are in order of width.
const (
	Int8 Layout = iota
	Int16
	Int32
	Int64
	Int128
	Float64
	Views
	Spans
)

// Size returns the bytes of one element.
func (l Layout) Size() int { return int([...]uint8{1, 2, 4, 8, 16, 8, 16, 16}[l&7]) }

// IsInt reports whether elements are integers of at most 64 bits.
func (l Layout) IsInt() bool { return l <= Int64 }

// Narrowest returns the narrowest layout that holds the integers lo to hi.
func Narrowest(lo, hi int64) Layout {
	layout := Int8
	for ; layout < Int64; layout++ {
		if limit := int64(1) << (8*layout.Size() - 1); lo >= -limit && hi < limit {
			break
		}
	}
	return layout
}

// Element is the Go type of a layout.
type Element interface {
	kernel.Integer | types.Int128 | float64 | View | types.Span
}

func layoutOf[T Element]() Layout {
	switch any((*T)(nil)).(type) {
	case *int8:
		return Int8
	case *int16:
		return Int16
	case *int32:
		return Int32
	case *int64:
		return Int64
	case *types.Int128:
		return Int128
	case *float64:
		return Float64
	case *View:
		return Views
	default:
		return Spans
	}
}

// Vector is a column of values of one class.
type Vector struct {
	contents
	class types.Class
	// owned says that all the contents are in own.
	owned bool
	arena *memory.Arena
	own   struct {
		data, bytes, display memory.Buffer[byte]
		nulls                memory.Buffer[uint64]
	}
}

// contents is what a view shares with its source.
type contents struct {
	rows     int
	layout   Layout
	constant bool
	bounded  bool
	// ascending says that no integer element is less than the one before, and
	// summed that the bounds are tight and sum is that of the elements.
	ascending, summed bool
	scale             int32
	lo, hi, sum       int64
	data              []byte
	nulls             Bitmap
	bytes             []byte
	display           []uint8
	dict              *Dictionary
}

// New returns an empty vector that grows within arena, or on the heap if that
// is nil. After the arena's release it must be reset before any other use.
func New(class types.Class, arena *memory.Arena) *Vector {
	v := new(Vector)
	v.Init(class, arena)
	return v
}

// Init is New for a vector that already has its place.
func (v *Vector) Init(class types.Class, arena *memory.Arena) {
	v.class, v.arena = class, arena
	v.Reset()
}

// Reset empties v, ready for appending, and keeps its room.
func (v *Vector) Reset() {
	v.contents = contents{layout: [...]Layout{
		types.IntegerClass: Int64, types.FloatClass: Float64, types.DecimalClass: Int64,
		types.TextClass: Views, types.IntervalClass: Spans,
	}[v.class]}
	v.owned = true
}

// Free empties v and gives its slabs back.
func (v *Vector) Free() {
	v.Reset()
	v.own.data.Free()
	v.own.bytes.Free()
	v.own.display.Free()
	v.own.nulls.Free()
}

// Make resets v to rows elements of type T, none NULL, for the caller to fill.
func Make[T Element](v *Vector, rows int) []T {
	v.make(layoutOf[T](), rows)
	return Data[T](v)
}

func (v *Vector) make(layout Layout, rows int) {
	v.contents = contents{rows: rows, layout: layout, data: v.own.data.Make(v.arena, rows*layout.Size())}
	v.owned = true
}

// Data returns the elements of v, whose layout must be that of T.
func Data[T Element](v *Vector) []T { return memory.Cast[T](v.data) }

// Arena returns the arena within which v grows, or nil for the heap.
func (v *Vector) Arena() *memory.Arena { return v.arena }

// Len returns the number of rows.
func (v *Vector) Len() int { return v.rows }

// Class returns the class of the values.
func (v *Vector) Class() types.Class { return v.class }

// Layout returns the form of the elements.
func (v *Vector) Layout() Layout { return v.layout }

// IsConstant reports whether all rows are known to hold the same value. They
// are all there nonetheless, so a reader need not ask.
func (v *Vector) IsConstant() bool { return v.constant }

// Size returns the bytes that v's rows take, a dictionary aside.
func (v *Vector) Size() int { return len(v.data) + len(v.bytes) + len(v.display) + 8*len(v.nulls) }

// Borrow returns b as a string without copying, valid while b is unchanged.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// BytesOf returns the bytes of s without copying; they must not be changed.
func BytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
