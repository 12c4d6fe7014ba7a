package types

import (
	"encoding/binary"
	"slices"
)

// ArrayBuilder builds arrays, one after another in the same buffer.
type ArrayBuilder struct {
	buf   []byte
	width int
	n     int
}

// Reset begins an array with elements of a kind.
func (b *ArrayBuilder) Reset(elem Kind) { b.buf, b.width, b.n = b.buf[:0], elementWidth(elem), 0 }

// Len returns the number of elements so far.
func (b *ArrayBuilder) Len() int { return b.n }

// Size returns the bytes that the elements so far take.
func (b *ArrayBuilder) Size() int { return len(b.buf) }

// Append adds an element, which may be NULL.
func (b *ArrayBuilder) Append(v Value) {
	if b.n++; v.IsNull() {
		b.buf = appendRepeated(append(b.buf, nullTag), 0, b.width)
		return
	}
	b.buf = append(b.buf, valueTag)
	switch v.class {
	case IntegerClass:
		b.buf = appendSigned(b.buf, v.hi, b.width)
	case FloatClass:
		b.buf = appendSigned(b.buf, int64(v.lo), 8)
	case IntervalClass:
		s := v.Span()
		b.buf = appendSigned(appendSigned(appendSigned(b.buf, s.Micros, 8), int64(s.Days), 4), int64(s.Months), 4)
	case DecimalClass:
		var buf [48]byte
		text := v.Decimal().Append(buf[:0])
		b.buf = append(binary.AppendUvarint(b.buf, uint64(len(text))), text...)
	default:
		if b.width == prefixed {
			b.buf = binary.AppendUvarint(b.buf, uint64(len(v.text)))
		}
		if b.buf = append(b.buf, v.text...); b.width == terminated {
			b.buf = append(b.buf, 0)
		}
	}
}

// Grow makes room for so many more elements, if they have a fixed width.
func (b *ArrayBuilder) Grow(elements int) {
	const trailer = 2 + 8*MaxDims
	b.buf = slices.Grow(b.buf, elements*(1+max(b.width, 0))+trailer)
}

// AppendInts adds elements of IntegerClass.
func (b *ArrayBuilder) AppendInts(values []int64) {
	buf, width := b.buf, b.width
	for _, n := range values {
		buf = appendSigned(append(buf, valueTag), n, width)
	}
	b.buf, b.n = buf, b.n+len(values)
}

// AppendAll adds the elements of an array of the same kind.
func (b *ArrayBuilder) AppendAll(a Array) { b.buf, b.n = append(b.buf, a.elements...), b.n+a.Len() }

// Finish returns the array, which is valid until the next Reset. The dimensions
// must hold exactly its elements; with none, it is a list that counts from one.
func (b *ArrayBuilder) Finish(dims ...Dim) []byte {
	switch {
	case b.n == 0:
		dims = nil
	case len(dims) == 0:
		dims = []Dim{{Lower: 1, Len: b.n}}
	}
	b.buf = append(b.buf, endTag, byte(len(dims)))
	for _, d := range dims {
		b.buf = appendSigned(b.buf, int64(d.Len), 4)
	}
	for _, d := range dims {
		b.buf = appendSigned(b.buf, int64(d.Lower), 4)
	}
	b.buf = append(b.buf, byte(len(dims)))
	return b.buf
}

// ArrayValue returns a list of values of a kind.
func ArrayValue(elem Kind, values ...Value) Value {
	var b ArrayBuilder
	b.Reset(elem)
	for _, v := range values {
		b.Append(v)
	}
	return TextValue(string(b.Finish()))
}
