package vector

import (
	"cmp"
	"math"
	"strings"

	"github.com/terrace/terrace/internal/types"
)

// Float returns a row of a float vector.
func (v *Vector) Float(row int) float64 { return Data[float64](v)[row] }

// FloatOrder maps floats to integers that compare as SQL's floats do: the two
// zeros are equal, and so are all NaNs, which come last.
func FloatOrder(f float64) int64 {
	const nan = 0x7FF0000000000001
	bits := int64(math.Float64bits(f))
	magnitude, sign := bits&math.MaxInt64, bits>>63
	if magnitude >= nan {
		return nan
	}
	return (magnitude ^ sign) - sign
}

// Span returns a row of an interval vector.
func (v *Vector) Span(row int) types.Span { return Data[types.Span](v)[row] }

// Value returns a copy of a row.
func (v *Vector) Value(row int) types.Value {
	value := v.Borrowed(row)
	if value.Class() == types.TextClass {
		return types.TextValue(strings.Clone(value.Text()))
	}
	return value
}

// Borrowed returns a row, valid only as long as v is.
func (v *Vector) Borrowed(row int) types.Value {
	if v.IsNull(row) {
		return types.Value{}
	}
	switch v.class {
	case types.IntegerClass:
		return types.IntValue(v.Int(row))
	case types.FloatClass:
		return types.FloatValue(v.Float(row))
	case types.DecimalClass:
		return types.DecimalValue(v.Decimal(row))
	case types.TextClass:
		return types.TextValue(v.Text(row))
	default:
		return types.SpanValue(v.Span(row))
	}
}

// Compare orders row i of a and row j of b, which are of one class. NULL is
// equal to NULL, and greater than all else.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if a.nulls != nil || b.nulls != nil {
		if order, decided := compareNulls(a.IsNull(i), b.IsNull(j)); decided {
			return order
		}
	}
	switch {
	case a.layout.IsInt() && b.layout.IsInt() && a.scale == b.scale && a.dict == nil:
		return cmp.Compare(a.Int(i), b.Int(j))
	case a.class == types.TextClass:
		return a.View(i).Compare(a.Bytes(), b.View(j), b.Bytes())
	case a.layout == Int128 && b.layout == Int128 && a.scale == b.scale:
		return Data[types.Int128](a)[i].Cmp(Data[types.Int128](b)[j])
	case a.layout == Float64:
		return cmp.Compare(FloatOrder(Data[float64](a)[i]), FloatOrder(Data[float64](b)[j]))
	case a.layout == Spans:
		return Data[types.Span](a)[i].Total().Cmp(Data[types.Span](b)[j].Total())
	default:
		return types.Compare(a.comparand(i), b.comparand(j))
	}
}

// CompareValue orders a row of v and a value of its class, as Compare does.
func CompareValue(v *Vector, row int, value types.Value) int {
	if order, decided := compareNulls(v.IsNull(row), value.IsNull()); decided {
		return order
	}
	if v.class == types.IntegerClass {
		return cmp.Compare(v.Int(row), value.Int())
	}
	return types.Compare(v.comparand(row), value)
}

func compareNulls(a, b bool) (order int, decided bool) {
	switch {
	case a && !b:
		return 1, true
	case b && !a:
		return -1, true
	default:
		return 0, a
	}
}
