package types

import (
	"bytes"
	"math"

	"github.com/terrace/terrace/internal/jsondoc"
)

// Comparable reports whether values of the kind have an equality and an order.
func (k Kind) Comparable() bool { return k&^arrayBit != JSON && k&^arrayBit != JSONPath && k != Void }

// Comparable reports whether values of the type have an equality and an order.
func (t Type) Comparable() bool { return t.Kind.Comparable() }

// HasKey reports whether values of t are ordered by their keys, and not as
// their class is.
func (t Type) HasKey() bool {
	return t.Kind&^arrayBit == Enum || t.HasEqualityKey()
}

// HasEqualityKey reports whether values of t are also told apart by their keys,
// since equal ones may be held as different bytes. An enum needs none for that.
func (t Type) HasEqualityKey() bool {
	if t.HoldsPadding() {
		return true
	}
	if !t.Kind.IsArray() {
		return t.Kind == JSONB || t.Kind == Record || t.Kind.IsReg()
	}
	elem := t.Elem()
	return elementWidth(elem.Kind) == prefixed || elem.Class() == FloatClass || elem.Class() == IntervalClass
}

// AppendKey appends bytes that compare as v, which is not NULL, does with other
// values of its type. No key is a prefix of another.
func AppendKey(dst []byte, v Value, t Type) []byte {
	switch t.Class() {
	case IntegerClass:
		return appendSigned(dst, v.hi, 8)
	case FloatClass:
		return appendFloatKey(dst, v.Float())
	case DecimalClass:
		return appendDecimalKey(dst, v.Decimal())
	case IntervalClass:
		total := v.Span().Total()
		return wire.AppendUint64(appendSigned(dst, total.Hi, 8), total.Lo)
	}
	if t.Kind.IsArray() {
		return appendArrayKey(dst, v.text, t.Elem())
	}
	switch t.Kind {
	case RegClass, RegType, RegNamespace, RegRole, RegProcedure, RegProc:
		return wire.AppendUint32(dst, RegOID(v.text))
	case JSONB:
		return jsondoc.Job{}.AppendKey(dst, v.text)
	case Record:
		return appendRecordKey(dst, v.text)
	case Char:
		return appendBytesKey(dst, TruncateText(v.text, Unpadded))
	case Enum:
		ordinal, _ := t.Enum.Ordinal(v.text)
		return appendSigned(dst, int64(ordinal), 4)
	default:
		return appendBytesKey(dst, v.text)
	}
}

func appendBytesKey(dst []byte, s string) []byte {
	for _, c := range []byte(s) {
		if dst = append(dst, c); c == 0 {
			dst = append(dst, 0xff)
		}
	}
	return append(dst, 0, 0)
}

func appendFloatKey(dst []byte, f float64) []byte {
	bits := int64(math.Float64bits(math.Abs(f)))
	switch {
	case math.IsNaN(f):
		bits = math.MaxInt64
	case f < 0:
		bits = -bits
	}
	return appendSigned(dst, bits, 8)
}

// appendDecimalKey appends a rank by sign, and then the place of the point and
// the significant digits, both inverted for a negative number.
func appendDecimalKey(dst []byte, d Decimal) []byte {
	const zeroRank = 2
	switch {
	case d.IsNaN():
		return append(dst, zeroRank+3)
	case !d.IsFinite() || d.Sign() == 0:
		return append(dst, byte(zeroRank+2*d.Sign()))
	}
	var buf [48]byte
	whole, fraction, _ := bytes.Cut(d.Abs().Append(buf[:0]), []byte{'.'})
	digits := bytes.TrimLeft(append(whole, fraction...), "0")
	dst = append(dst, byte(zeroRank+d.Sign()))
	start := len(dst)
	dst = appendSigned(dst, int64(len(digits)-len(fraction)), 4)
	if dst = append(append(dst, bytes.TrimRight(digits, "0")...), 0); d.Sign() < 0 {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}

func appendArrayKey(dst []byte, s string, elem Type) []byte {
	a := ReadArray(s, elem.Kind)
	for _, v := range a.All() {
		if v.IsNull() {
			dst = append(dst, nullTag)
		} else {
			dst = AppendKey(append(dst, valueTag), v, elem)
		}
	}
	return append(append(dst, endTag, byte(a.Dims())), a.dims...)
}
