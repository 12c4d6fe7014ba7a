package parquetio

import (
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// layout is how a column is written. Where Parquet has no type that holds all of
// its values, it is spelled: written as their text forms, which any program can read.
type layout struct {
	Field
	list bool
	// element describes the values, or the elements of a list.
	element format.SchemaElement
	spelled bool
}

func chooseLayout(field Field, v *vector.Vector, aim Aim) layout {
	l := layout{Field: field, list: field.Type.Kind.IsArray() && holdsLists(v, field.Type)}
	t := l.valueType()
	// Finding the values is only worth it where they have a say.
	values := func() *vector.Vector { return l.flatten(v).values }
	var ok bool
	switch t.Kind {
	case types.Timestamp, types.TimestampTZ:
		// The format asks for the converted type even on a local time, which that cannot express.
		logical := &format.TimestampType{IsAdjustedToUTC: t.Kind == types.TimestampTZ, Unit: microseconds}
		l.element, ok = annotated(plain(format.Int64), logical, deprecated.TimestampMicros), timestamps.holds(values())
	case types.Interval:
		l.element, ok = annotated(fixed(intervalBytes), nil, deprecated.Interval), holdsIntervals(values())
	case types.Numeric:
		l.element, ok = decimalElement(t, values(), aim)
	default:
		l.element, ok = simpleElement(t, aim)
	}
	if !ok {
		l.element, l.spelled = textElement(), true
	}
	return l
}

// valueType returns the type of the column's values, or of the elements of its lists.
func (l *layout) valueType() types.Type {
	if l.list {
		return l.Type.Elem()
	}
	return l.Type
}

// Spelled reports whether a leaf that was written from a type with the aim Exact holds its text forms.
func Spelled(leaf Leaf, t types.Type) bool {
	return leaf.Type.Kind == types.Text && !t.Kind.HeldAsText()
}

func simpleElement(t types.Type, aim Aim) (_ format.SchemaElement, ok bool) {
	switch t.Kind {
	case types.Bool:
		return plain(format.Boolean), true
	case types.Int2:
		return annotated(plain(format.Int32), &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16), true
	case types.Int4:
		return plain(format.Int32), true
	case types.Int8, types.OID, types.XID:
		return plain(format.Int64), true
	case types.Float4:
		return plain(format.Float), true
	case types.Float8:
		return plain(format.Double), true
	case types.Date:
		return annotated(plain(format.Int32), &format.DateType{}, deprecated.Date), true
	case types.Time:
		return annotated(plain(format.Int64), &format.TimeType{Unit: microseconds}, deprecated.TimeMicros), true
	case types.UUID:
		element := fixed(types.UUIDBytes)
		element.LogicalType.Value = &format.UUIDType{}
		return element, true
	case types.JSON, types.JSONB:
		return annotated(plain(format.ByteArray), &format.JsonType{}, deprecated.Json), true
	case types.Char:
		// Its text form has the padding.
		return textElement(), aim == Exact
	}
	if t.Kind.HeldAsText() {
		return textElement(), true
	}
	// The text form of a name such as a regclass does not give back its oid.
	return plain(format.ByteArray), t.Kind == types.Bytea || aim == Exact && (!t.Kind.IsArray() || t.Kind.Elem().IsReg())
}

func decimalElement(t types.Type, v *vector.Vector, aim Aim) (_ format.SchemaElement, ok bool) {
	precision, scale, declared := t.PrecisionScale()
	declared = declared && scale >= 0 && scale <= precision && precision <= types.MaxDigits
	mixed := slices.ContainsFunc(v.Display(), func(shown uint8) bool { return int32(shown) != v.Scale() })
	switch {
	case v.Layout() == vector.Views, mixed && aim != Complete, v.Len() == 0 && !declared && aim == Partial:
		return format.SchemaElement{}, false
	case !declared || v.Len() > 0 && (int(v.Scale()) != scale || !withinDigits(v, precision)):
		precision, scale = types.MaxDigits, int(v.Scale())
	}
	if aim == Exact && precision > int64Digits && scale <= int64Digits && withinDigits(v, int64Digits) {
		precision = int64Digits
	}
	element := plain(format.Int64)
	if precision > int64Digits {
		element = fixed(int128Bytes)
	}
	element.Precision.Set(int32(precision))
	element.Scale.Set(int32(scale))
	return annotated(element, &format.DecimalType{Precision: int32(precision), Scale: int32(scale)}, deprecated.Decimal), true
}

// withinDigits reports whether no coefficient has more than so many digits.
func withinDigits(v *vector.Vector, digits int) bool {
	if digits >= types.MaxDigits || digits > int64Digits && v.Layout().IsInt() {
		return true
	}
	if v.Layout().IsInt() {
		lo, hi := v.TightBounds()
		return -types.Pow10[digits] < lo && hi < types.Pow10[digits]
	}
	limit, _ := types.Int128From(1).MulPow10(digits)
	return !slices.ContainsFunc(vector.Data[types.Int128](v), func(c types.Int128) bool { return c.Abs().Cmp(limit) >= 0 })
}

// holdsIntervals reports whether all are unsigned months, days and milliseconds.
func holdsIntervals(v *vector.Vector) bool {
	return !slices.ContainsFunc(vector.Data[types.Span](v), func(s types.Span) bool {
		return s.Months < 0 || s.Days < 0 || s.Micros < 0 || s.Micros%1000 != 0 || s.Micros/1000 > math.MaxUint32
	})
}

// holdsLists reports whether all arrays have at most one dimension, which counts from one.
func holdsLists(v *vector.Vector, t types.Type) bool {
	for row := range v.Len() {
		if v.IsNull(row) {
			continue
		}
		if a := types.ReadArray(v.Text(row), t.Kind.Elem()); a.Dims() > 1 || a.Dims() == 1 && a.Dim(0).Lower != 1 {
			return false
		}
	}
	return t.Kind == t.Kind.Array()
}

// schema returns the column's elements: one, or the three of a list.
func (l *layout) schema() []format.SchemaElement {
	elements := []format.SchemaElement{l.element}
	elements[0].RepetitionType.Set(format.Optional)
	if l.list {
		one := thrift.New[int32](1)
		list := format.SchemaElement{RepetitionType: thrift.New(format.Optional), NumChildren: one}
		items := format.SchemaElement{RepetitionType: thrift.New(format.Repeated), NumChildren: one}
		elements = []format.SchemaElement{annotated(list, &format.ListType{}, deprecated.List), items, elements[0]}
	}
	for i, name := range l.path() {
		elements[i].Name = name
	}
	elements[0].FieldID = int32(l.ID)
	return elements
}

func (l *layout) path() []string {
	if l.list {
		return []string{l.Name, "list", "element"}
	}
	return []string{l.Name}
}

func plain(physical format.Type) format.SchemaElement {
	return format.SchemaElement{Type: thrift.New(physical)}
}

func fixed(bytes int32) format.SchemaElement {
	element := plain(format.FixedLenByteArray)
	element.TypeLength.Set(bytes)
	return element
}

func annotated(element format.SchemaElement, logical format.LogicalTypeValue, converted deprecated.ConvertedType) format.SchemaElement {
	element.LogicalType.Value = logical
	element.ConvertedType.Set(converted)
	return element
}

func textElement() format.SchemaElement {
	return annotated(plain(format.ByteArray), &format.StringType{}, deprecated.UTF8)
}
