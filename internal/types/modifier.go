package types

import (
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// headerSize is what PostgreSQL adds to a length or precision in a modifier.
	headerSize      = 4
	maxLength       = 10 << 20
	maxPrecision    = 1000
	maxSecondDigits = 6
	anyPrecision    = 0xffff
)

// IntervalFields is a set of the fields that an interval type is limited to.
// DAY TO MINUTE, for example, is DayField|HourField|MinuteField.
type IntervalFields uint16

// The fields, with PostgreSQL's bits.
const (
	MonthField  IntervalFields = 1 << 1
	YearField   IntervalFields = 1 << 2
	DayField    IntervalFields = 1 << 3
	HourField   IntervalFields = 1 << 10
	MinuteField IntervalFields = 1 << 11
	SecondField IntervalFields = 1 << 12
	AllFields   IntervalFields = 0x7fff
)

var intervalFields = []struct {
	field IntervalFields
	name  string
}{
	{YearField, "year"}, {MonthField, "month"}, {DayField, "day"},
	{HourField, "hour"}, {MinuteField, "minute"}, {SecondField, "second"},
}

// IntervalFieldRange returns the fields from first to last, which are lower
// case keywords, and whether SQL has that range. An empty last means first.
func IntervalFieldRange(first, last string) (IntervalFields, bool) {
	var fields IntervalFields
	for _, f := range intervalFields {
		if f.name == first || fields != 0 {
			fields |= f.field
			if last == "" || f.name == last {
				return fields, last != first && fields&(MonthField|DayField) != MonthField|DayField
			}
		}
	}
	return 0, false
}

// last returns the least significant field.
func (f IntervalFields) last() (last IntervalFields) {
	for _, each := range intervalFields {
		if f&each.field != 0 {
			last = each.field
		}
	}
	return last
}

// suffix returns the fields as they follow the word interval.
func (f IntervalFields) suffix() string {
	var s string
	for _, each := range intervalFields {
		switch {
		case f == AllFields || f&each.field == 0:
		case s == "":
			s = " " + each.name
		case each.field == f.last():
			s += " to " + each.name
		}
	}
	return s
}

func withTypmod(kind Kind, typmod int) Type { return Type{Kind: kind, Mod: int32(typmod) + 1} }

// NumericType returns numeric(precision, scale); the caller has checked both.
func NumericType(precision, scale int) Type {
	return withTypmod(Numeric, precision<<16|scale&0x7ff+headerSize)
}

// IntervalType returns an interval type limited to fields, with precision
// digits after the point of a second. A negative precision means none is given.
func IntervalType(fields IntervalFields, precision int) Type {
	switch {
	case precision >= 0:
		return withTypmod(Interval, int(fields)<<16|min(precision, maxSecondDigits))
	case fields == AllFields:
		return Of(Interval)
	}
	return withTypmod(Interval, int(fields)<<16|anyPrecision)
}

// WithModifiers returns kind with the modifiers written in parentheses after it.
func WithModifiers(kind Kind, modifiers ...int) (Type, error) {
	if len(modifiers) == 0 {
		return Of(kind), nil
	}
	switch n := modifiers[0]; {
	case kind == Numeric:
		return numericWith(modifiers)
	case kind != Varchar && kind != Char && kind != Time && kind != Timestamp && kind != TimestampTZ && kind != Interval:
		return Type{}, pgerr.New(pgerr.SyntaxError, `type modifier is not allowed for type "%s"`, kind.Name())
	case len(modifiers) > 1:
		return badModifier("invalid type modifier")
	case kind == Varchar || kind == Char:
		return textWith(kind, n)
	case n < 0:
		return badModifier("%s(%d) precision must not be negative", strings.ToUpper(kind.Name()), n)
	case kind == Interval:
		return IntervalType(AllFields, n), nil
	default:
		return withTypmod(kind, min(n, maxSecondDigits)), nil
	}
}

func numericWith(modifiers []int) (Type, error) {
	precision, scale := modifiers[0], 0
	if len(modifiers) > 1 {
		scale = modifiers[1]
	}
	switch {
	case len(modifiers) > 2:
		return badModifier("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxPrecision:
		return badModifier("NUMERIC precision %d must be between 1 and %d", precision, maxPrecision)
	case scale < -maxPrecision || scale > maxPrecision:
		return badModifier("NUMERIC scale %d must be between %d and %d", scale, -maxPrecision, maxPrecision)
	}
	return NumericType(precision, scale), nil
}

func textWith(kind Kind, length int) (Type, error) {
	name := strings.TrimPrefix(kind.Name(), "bp")
	switch {
	case length < 1:
		return badModifier("length for type %s must be at least 1", name)
	case length > maxLength:
		return badModifier("length for type %s cannot exceed %d", name, maxLength)
	}
	return withTypmod(kind, length+headerSize), nil
}

func badModifier(format string, args ...any) (Type, error) {
	return Type{}, pgerr.New(pgerr.InvalidParameterValue, format, args...)
}

// WithTypmod returns t with a type modifier of PostgreSQL's, if it takes one.
func (t Type) WithTypmod(typmod int32) Type {
	if _, err := WithModifiers(t.Kind.Elem(), 1); err == nil && typmod >= 0 {
		t.Mod = typmod + 1
	}
	return t
}

// Typmod returns PostgreSQL's type modifier, which is -1 for none.
func (t Type) Typmod() int32 { return t.Mod - 1 }

// PrecisionScale returns those of a numeric, and whether t is one that has them.
func (t Type) PrecisionScale() (precision, scale int, ok bool) {
	if t.Kind != Numeric || t.Mod == 0 {
		return 0, 0, false
	}
	mod := int(t.Typmod()) - headerSize
	return mod >> 16, (mod&0x7ff ^ 0x400) - 0x400, true
}

// Length returns the limit in characters of a varchar or char, and whether t
// is one that has a limit.
func (t Type) Length() (int, bool) {
	if t.Mod == 0 || t == Unpadded || t.Kind != Varchar && t.Kind != Char {
		return 0, false
	}
	return int(t.Typmod()) - headerSize, true
}

// SecondDigits returns the digits after the point that a timestamp or interval keeps.
func (t Type) SecondDigits() int { return min(int(t.Typmod()&anyPrecision), maxSecondDigits) }

// IntervalFields returns the fields that an interval type is limited to.
func (t Type) IntervalFields() IntervalFields { return IntervalFields(t.Typmod()>>16) & AllFields }

// String returns the name of the type as PostgreSQL's format_type gives it.
func (t Type) String() string {
	switch {
	case t.Kind&arrayBit != 0:
		return t.Elem().String() + "[]"
	case t.Enum != nil:
		return t.Enum.Name
	case t.Mod == 0 || t == Unpadded:
		return t.Kind.String()
	}
	if precision, scale, ok := t.PrecisionScale(); ok {
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	}
	if length, ok := t.Length(); ok {
		return fmt.Sprintf("%s(%d)", t.Kind, length)
	}
	var digits string
	if t.Typmod()&anyPrecision != anyPrecision {
		digits = fmt.Sprintf("(%d)", t.SecondDigits())
	}
	if t.Kind == Interval {
		return "interval" + t.IntervalFields().suffix() + digits
	}
	return strings.Replace(t.Kind.String(), " ", digits+" ", 1)
}
