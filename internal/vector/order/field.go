package order

import (
	"math/bits"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const signBit = 1 << 63

type fieldKind uint8

const (
	nullField fieldKind = iota
	integerField
	floatField
	highField // of a 128-bit coefficient, or of an interval's length
	lowField
	textField
	opaqueField // has no bits, and can only be compared
)

// field is a part of a key that reads as an unsigned integer, or a text.
type field struct {
	kind     fieldKind
	key      int
	values   *vector.Vector
	reversed bool
	bits     int
	base     int64
}

// describe lists the fields of the keys, but for those that cannot differ.
func (s *Sorter) describe() {
	s.fields = s.fields[:0]
	for i, key := range s.keys {
		v := key.Values
		if v.IsConstant() {
			continue
		}
		if v.Nulls().Any() {
			s.fields = append(s.fields, field{kind: nullField, key: i, values: v, reversed: key.NullsFirst, bits: 1})
		}
		f := field{key: i, values: v, reversed: key.Descending, bits: 64}
		switch dict := v.Dictionary(); {
		case v.Class() == types.TextClass && (dict == nil || !dict.Sorted):
			f.kind = textField
		case v.Layout().IsInt():
			lo, hi := v.TightBounds()
			f.kind, f.base, f.bits = integerField, lo, bits.Len64(uint64(hi-lo))
		case v.Layout() == vector.Float64:
			f.kind = floatField
		case v.Layout() == vector.Views:
			f.kind = opaqueField
		default:
			f.kind = highField
			s.fields = append(s.fields, f)
			f.kind = lowField
		}
		if f.bits > 0 {
			s.fields = append(s.fields, f)
		}
	}
}

// load sets dst to the field of each row, in ascending order of its values.
func (f *field) load(dst []uint64, rows []uint32) {
	switch f.kind {
	case nullField:
		nulls := f.values.Nulls()
		for i, row := range rows {
			dst[i] = nulls[row/64] >> (row % 64) & 1
		}
	case integerField:
		f.loadIntegers(dst, rows)
	case floatField:
		floats := vector.Data[float64](f.values)
		for i, row := range rows {
			dst[i] = uint64(vector.FloatOrder(floats[row])) ^ signBit
		}
	case highField:
		for i, row := range rows {
			dst[i] = uint64(f.wide(row).Hi) ^ signBit
		}
	default:
		for i, row := range rows {
			dst[i] = f.wide(row).Lo
		}
	}
}

func (f *field) loadIntegers(dst []uint64, rows []uint32) {
	switch v := f.values; v.Layout() {
	case vector.Int8:
		loadOffsets(dst, vector.Data[int8](v), rows, f.base)
	case vector.Int16:
		loadOffsets(dst, vector.Data[int16](v), rows, f.base)
	case vector.Int32:
		loadOffsets(dst, vector.Data[int32](v), rows, f.base)
	default:
		loadOffsets(dst, vector.Data[int64](v), rows, f.base)
	}
}

func loadOffsets[T kernel.Integer](dst []uint64, values []T, rows []uint32, base int64) {
	for i, row := range rows {
		dst[i] = uint64(int64(values[row]) - base)
	}
}

func (f *field) wide(row uint32) types.Int128 {
	if f.values.Layout() == vector.Spans {
		return f.values.Span(int(row)).Total()
	}
	return f.values.Coefficient(int(row))
}

// hideNulls makes all NULLs equal, whatever lies under them.
func (f *field) hideNulls(values []uint64, rows []uint32) {
	if nulls := f.values.Nulls(); nulls != nil && f.kind != nullField {
		for i, row := range rows {
			values[i] &= nulls[row/64]>>(row%64)&1 - 1
		}
	}
}
