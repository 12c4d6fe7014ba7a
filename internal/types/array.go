package types

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// An array is held as its elements in row-major order, each after a tag; an end
// tag; the number of dimensions; the length of each; the lower bound of each; and
// their number again.
// Integers are big-endian with the sign flipped and text ends with a zero, so
// that the bytes of an array of those compare as the array does. A NULL takes
// the room of any element of fixed width.
const (
	endTag = iota
	valueTag
	nullTag
)

const (
	// MaxDims is the most dimensions that an array has.
	MaxDims = 6
	// MaxElements is the most elements that an array has.
	MaxElements = 1 << 24
)

// ErrArraySize reports an array with more than MaxElements.
var ErrArraySize error = pgerr.New(pgerr.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", MaxElements)

// Dim is one dimension of an array.
type Dim struct{ Lower, Len int }

// Upper returns the last subscript of d.
func (d Dim) Upper() int { return d.Lower + d.Len - 1 }

// CheckDims returns how many elements an array of these dimensions has, if
// there can be one.
func CheckDims(dims ...Dim) (int, error) {
	if len(dims) > MaxDims {
		return 0, tooManyDims(len(dims))
	}
	n := min(len(dims), 1)
	for _, d := range dims {
		if d.Len < 0 || d.Len > MaxElements || n*d.Len > MaxElements {
			return 0, ErrArraySize
		}
		if n *= d.Len; d.Lower < math.MinInt32 || d.Upper() >= math.MaxInt32 {
			return 0, pgerr.New(pgerr.ProgramLimitExceeded, "array lower bound is too large: %d", d.Lower)
		}
	}
	return n, nil
}

func tooManyDims(n int) error {
	return pgerr.New(pgerr.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", n, MaxDims)
}

// The widths of elements that have no fixed one.
const (
	terminated = -1
	prefixed   = -2
)

func elementWidth(kind Kind) int {
	switch class := Of(kind).Class(); {
	case kind == OID || kind == XID || class == FloatClass:
		return 8
	case class == IntegerClass || class == IntervalClass || kind == UUID:
		return int(Of(kind).Size())
	case kind.IsString() || kind == Enum:
		return terminated
	}
	return prefixed
}

// Array reads an array in place. The values that it gives share its bytes.
type Array struct {
	elements, dims string
	elem           Kind
	class          Class
	width          int
}

// ReadArray returns a reader of an array with elements of a kind. Bytes that are
// no array, such as those under a NULL, read as some array.
func ReadArray(s string, elem Kind) Array {
	a := Array{elem: elem, class: Of(elem).Class(), width: elementWidth(elem)}
	a.Reset(s)
	return a
}

// Reset makes a the reader of another array with the same kind of elements.
func (a *Array) Reset(s string) {
	a.elements, a.dims = "", ""
	if last := len(s) - 1; last > 0 && s[last] <= MaxDims && last > 1+8*int(s[last]) {
		start := last - 8*int(s[last])
		a.elements, a.dims = s[:start-2], s[start:last]
	}
}

// Elem returns the kind of the elements.
func (a Array) Elem() Kind { return a.elem }

// Dims returns the number of dimensions, which is zero for an empty array.
func (a Array) Dims() int { return len(a.dims) / 8 }

// Dim returns a dimension, counted from zero.
func (a Array) Dim(i int) Dim {
	return Dim{Len: int(signedAt(a.dims[4*i:], 4)), Lower: int(signedAt(a.dims[4*(a.Dims()+i):], 4))}
}

// AppendDims appends the dimensions to dst.
func (a Array) AppendDims(dst []Dim) []Dim {
	for i := range a.Dims() {
		dst = append(dst, a.Dim(i))
	}
	return dst
}

// Len returns the number of elements in all dimensions.
func (a Array) Len() int {
	n := min(a.Dims(), 1)
	for i := range a.Dims() {
		n *= a.Dim(i).Len
	}
	return n
}

// At returns an element, counted from zero in row-major order. Where elements
// vary in width it passes over those before.
func (a Array) At(i int) Value {
	if a.width > 0 {
		a.elements, i = a.elements[min(i*(1+a.width), len(a.elements)):], 0
	}
	for range i {
		a.cut()
	}
	v, _ := a.Next()
	return v
}

// All yields the elements in row-major order, with their places from zero.
func (a Array) All() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, rest := 0, a; ; i++ {
			if v, ok := rest.Next(); !ok || !yield(i, v) {
				return
			}
		}
	}
}

// Next takes the first element off the reader, whose dimensions stay as they are.
func (a *Array) Next() (v Value, ok bool) {
	s, tag := a.cut()
	if tag != valueTag {
		return Value{}, tag == nullTag
	}
	switch a.class {
	case IntegerClass:
		return IntValue(signedAt(s, a.width)), true
	case FloatClass:
		return Value{class: FloatClass, lo: uint64(signedAt(s, 8))}, true
	case IntervalClass:
		return SpanValue(Span{Micros: signedAt(s, 8), Days: int32(signedAt(s[8:], 4)), Months: int32(signedAt(s[12:], 4))}), true
	case DecimalClass:
		d, _ := ParseDecimal(s)
		return DecimalValue(d), true
	}
	return TextValue(s), true
}

// NextText is Next for an element that is held as text, and is not NULL. It takes no other.
func (a *Array) NextText() (text string, ok bool) {
	if a.class != TextClass || a.elements == "" || a.elements[0] != valueTag {
		return "", false
	}
	text, tag := a.cut()
	return text, tag == valueTag
}

func (a *Array) cut() (element string, tag byte) {
	if a.elements == "" {
		return "", endTag
	}
	tag, s := a.elements[0], a.elements[1:]
	from, to, after := 0, a.width, 0
	switch {
	case a.width > 0:
	case tag == nullTag:
		to = 0
	case a.width == terminated:
		to, after = strings.IndexByte(s, 0), 1
	default:
		length, n := binary.Uvarint([]byte(s[:min(len(s), binary.MaxVarintLen32)]))
		from, to = n, n+int(length)
	}
	if from < 0 || to < 0 || to > len(s) {
		a.elements = ""
		return "", endTag
	}
	a.elements = s[to+after:]
	return s[from:to], tag
}

func signedAt(s string, width int) int64 {
	n := int64(int8(s[0] ^ 0x80))
	for _, c := range []byte(s[1:width]) {
		n = n<<8 | int64(c)
	}
	return n
}

// appendSigned appends bytes that compare as the integers do.
func appendSigned(dst []byte, n int64, width int) []byte {
	at := len(dst)
	dst = wire.AppendUint64(dst, uint64(n)<<(64-8*width)^1<<63)
	return dst[:at+width]
}
