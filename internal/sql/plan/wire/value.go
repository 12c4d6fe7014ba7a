package wire

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// The fields of a value. NULL has none.
const (
	classField = iota + 1
	// highField has an integer, an interval's microseconds, or the upper half of a coefficient.
	highField
	// lowField has the bits of a float, an interval's days, or the lower half.
	lowField
	// scaleField has a numeric's scale, or an interval's months.
	scaleField
	textField
)

// plainValue is a value taken apart into those fields.
type plainValue struct {
	high, scale int64
	low         uint64
	text        string
}

// AppendValue appends the message of a value.
func AppendValue(dst []byte, v types.Value) []byte {
	var p plainValue
	switch v.Class() {
	case types.IntegerClass:
		p.high = v.Int()
	case types.FloatClass:
		p.low = math.Float64bits(v.Float())
	case types.DecimalClass:
		d := v.Decimal()
		p = plainValue{high: d.Coef.Hi, low: d.Coef.Lo, scale: int64(d.Scale), text: d.Wide}
	case types.TextClass:
		p.text = v.Text()
	case types.IntervalClass:
		s := v.Span()
		p = plainValue{high: s.Micros, low: uint64(uint32(s.Days)), scale: int64(s.Months)}
	}
	for number, n := range [...]uint64{
		classField: uint64(v.Class()), highField: protowire.EncodeZigZag(p.high), lowField: p.low, scaleField: protowire.EncodeZigZag(p.scale),
	} {
		if n != 0 {
			dst = appendVarint(dst, protowire.Number(number), n)
		}
	}
	if p.text != "" {
		dst = protowire.AppendString(protowire.AppendTag(dst, textField, protowire.BytesType), p.text)
	}
	return dst
}

// ReadValue returns the value whose message b is.
func ReadValue(b []byte) (types.Value, error) {
	var class uint64
	var p plainValue
	err := eachItem(b, func(it item) error {
		switch it.number {
		case classField:
			class = it.bits
		case highField:
			p.high = protowire.DecodeZigZag(it.bits)
		case lowField:
			p.low = it.bits
		case scaleField:
			p.scale = protowire.DecodeZigZag(it.bits)
		case textField:
			p.text = string(it.bytes)
		}
		return nil
	})
	if err != nil || class == 0 {
		return types.Value{}, err
	}
	switch types.Class(min(class, math.MaxUint8)) {
	case types.IntegerClass:
		return types.IntValue(p.high), nil
	case types.FloatClass:
		return types.FloatValue(math.Float64frombits(p.low)), nil
	case types.DecimalClass:
		return p.decimal()
	case types.TextClass:
		return types.TextValue(p.text), nil
	case types.IntervalClass:
		return types.SpanValue(types.Span{Micros: p.high, Days: int32(p.low), Months: int32(p.scale)}), nil
	}
	return types.Value{}, unknown("class of values %d", class)
}

func (p plainValue) decimal() (types.Value, error) {
	if p.text != "" {
		return types.Parse(p.text, types.Of(types.Numeric), nil)
	}
	if p.scale < 0 || p.scale > types.MaxDigits {
		return types.Value{}, malformed("a numeric has the scale %d", p.scale)
	}
	return types.DecimalValue(types.Decimal{Coef: types.Int128{Lo: p.low, Hi: p.high}, Scale: int32(p.scale)}), nil
}

// slotField is the one field of a list of values.
const slotField = 1

// AppendSlots appends the wire form of the values of a fragment's slots.
func AppendSlots(dst []byte, values []types.Value) []byte {
	for _, v := range values {
		dst = protowire.AppendTag(dst, slotField, protowire.BytesType)
		dst = prefixLength(AppendValue(dst, v), len(dst))
	}
	return dst
}

// DecodeSlots returns the values of the slots of a decoded fragment, in the
// space of an earlier list. It allocates only for text.
func DecodeSlots(space []types.Value, b []byte, q *plan.Query) ([]types.Value, error) {
	values := space[:0]
	err := eachItem(b, func(it item) error {
		if it.number != slotField {
			return nil
		}
		v, err := ReadValue(it.bytes)
		values = append(values, v)
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(values) != len(q.Slots.List) {
		return nil, malformed("%d values for %d slots", len(values), len(q.Slots.List))
	}
	for i, v := range values {
		if t := q.Slots.List[i].Type; !v.IsNull() && v.Class() != t.Class() {
			return nil, malformed("the value of slot %d is no %s", i, t.Kind)
		}
	}
	return values, nil
}
