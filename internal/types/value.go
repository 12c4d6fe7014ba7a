package types

import "math"

// Int128 is a signed integer in two's complement.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Decimal is a numeric: Coef times ten to the power of -Scale, shown with
// Scale digits after the point. Coef has at most MaxDigits digits, and Scale
// is from 0 to MaxDigits. Any other numeric, NaN and the infinities included,
// is held in Wide as its text form.
type Decimal struct {
	Coef  Int128
	Scale int32
	Wide  string
}

// MaxDigits is the most digits that a Decimal holds as an integer.
const MaxDigits = 38

// Span is the value of an interval.
type Span struct {
	Micros int64
	Days   int32
	Months int32
}

// Value is one SQL value, whose type is known from elsewhere. The zero Value
// is NULL. Values that are == are the same in every way, text form included.
type Value struct {
	class Class
	scale int32
	lo    uint64
	hi    int64
	text  string
}

// IntValue returns a value of IntegerClass.
func IntValue(i int64) Value { return Value{class: IntegerClass, hi: i} }

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return IntValue(1)
	}
	return IntValue(0)
}

// FloatValue returns a value of FloatClass.
func FloatValue(f float64) Value { return Value{class: FloatClass, lo: math.Float64bits(f)} }

// DecimalValue returns a numeric.
func DecimalValue(d Decimal) Value {
	return Value{class: DecimalClass, scale: d.Scale, lo: d.Coef.Lo, hi: d.Coef.Hi, text: d.Wide}
}

// TextValue returns a value of TextClass.
func TextValue(s string) Value { return Value{class: TextClass, text: s} }

// SpanValue returns an interval.
func SpanValue(s Span) Value {
	return Value{class: IntervalClass, scale: s.Months, lo: uint64(s.Days), hi: s.Micros}
}

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.class == 0 }

// Class returns the class of v, or zero for NULL.
func (v Value) Class() Class { return v.class }

// Int returns a value of IntegerClass.
func (v Value) Int() int64 { return v.hi }

// Bool reports whether a boolean is true; NULL is not.
func (v Value) Bool() bool { return v.hi != 0 }

// Float returns a value of FloatClass.
func (v Value) Float() float64 { return math.Float64frombits(v.lo) }

// Decimal returns a numeric.
func (v Value) Decimal() Decimal {
	return Decimal{Coef: Int128{Lo: v.lo, Hi: v.hi}, Scale: v.scale, Wide: v.text}
}

// Text returns a value of TextClass.
func (v Value) Text() string { return v.text }

// Span returns an interval.
func (v Value) Span() Span { return Span{Micros: v.hi, Days: int32(v.lo), Months: v.scale} }
