package vector

import (
	"math"
	"strings"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// longDecimal is a length of text beyond which a numeric has no coefficient, and need not be parsed.
const longDecimal = 4 * types.MaxDigits

// Scale returns the scale of a decimal vector's coefficients.
func (v *Vector) Scale() int32 { return v.scale }

// SetScale sets the scale of a decimal vector's coefficients.
func (v *Vector) SetScale(scale int32) { v.scale = scale }

// Display returns each row's own scale, which is at most Scale and hides only
// zeros, or nil if all rows have Scale. The Views layout has neither.
func (v *Vector) Display() []uint8 { return v.display }

// MakeDisplay gives v a scale for each row, for the caller to fill.
func (v *Vector) MakeDisplay() []uint8 {
	v.display = v.own.display.Make(v.arena, v.rows)
	return v.display
}

// Coefficient returns a row's coefficient at Scale, in any layout but Views.
func (v *Vector) Coefficient(row int) types.Int128 {
	if v.layout == Int128 {
		return Data[types.Int128](v)[row]
	}
	return types.Int128From(v.Int(row))
}

// Decimal returns a row of a decimal vector.
func (v *Vector) Decimal(row int) types.Decimal {
	if v.layout == Views {
		if text := v.Text(row); len(text) > longDecimal {
			return types.Decimal{Wide: strings.Clone(text)}
		}
		d, err := types.ParseDecimal(v.Text(row))
		if err != nil {
			panic(pgerr.Internal("a vector holds a bad numeric: %w", err))
		}
		return d
	}
	d := types.Decimal{Coef: v.Coefficient(row), Scale: v.scale}
	if v.display != nil && int32(v.display[row]) < v.scale {
		d.Scale = int32(v.display[row])
		d.Coef = d.Coef.DivPow10(int(v.scale - d.Scale))
	}
	return d
}

// comparand is Borrowed for a value that is only compared, and copies no long numeric.
func (v *Vector) comparand(row int) types.Value {
	if v.class == types.DecimalClass && v.layout == Views && len(v.Text(row)) > longDecimal {
		return types.DecimalValue(types.Decimal{Wide: v.Text(row)})
	}
	return v.Borrowed(row)
}

// AppendDecimal appends d. The vector's scale and layout widen to hold it.
func (v *Vector) AppendDecimal(d types.Decimal) {
	if v.rows == 0 {
		v.scale = d.Scale
	}
	coef, fits := v.admit(d)
	if !fits {
		v.spell()
		var text [64]byte
		v.AppendText(Borrow(d.Append(text[:0])))
		return
	}
	if small, ok := coef.Int64(); ok && v.layout.IsInt() {
		v.AppendInt(small)
	} else {
		v.widen(Int128)
		row := v.grow(1)
		Data[types.Int128](v)[row] = coef
	}
	if d.Scale != v.scale || v.display != nil {
		v.ownDisplay()[v.rows-1] = uint8(d.Scale)
	}
}

// admit raises v's scale to that of d, and returns d's coefficient at v's scale.
func (v *Vector) admit(d types.Decimal) (coef types.Int128, fits bool) {
	switch {
	case d.Wide != "" || v.layout == Views:
		return coef, false
	case d.Scale == v.scale:
		return d.Coef, true
	case d.Scale < v.scale:
		return d.Coef.MulPow10(int(v.scale - d.Scale))
	default:
		return d.Coef, v.rescale(d.Scale)
	}
}

// rescale raises the scale of an owned vector, if all coefficients then fit.
func (v *Vector) rescale(scale int32) bool {
	digits := int(scale - v.scale)
	layout := max(v.layout, Int64)
	for row := range v.rows {
		coef, fits := v.Coefficient(row).MulPow10(digits)
		if !fits {
			return false
		}
		if _, small := coef.Int64(); !small {
			layout = Int128
		}
	}
	v.ownDisplay()
	v.widen(layout)
	for row := range v.rows {
		if coef, _ := v.Coefficient(row).MulPow10(digits); layout == Int128 {
			Data[types.Int128](v)[row] = coef
		} else {
			Data[int64](v)[row] = int64(coef.Lo)
		}
	}
	v.scale, v.bounded = scale, false
	return true
}

// ScalesTo reports whether the coefficients are of at most 64 bits, and still
// would be at a higher scale.
func (v *Vector) ScalesTo(scale int32) bool {
	digits := int(scale - v.scale)
	if !v.layout.IsInt() || digits >= len(types.Pow10) {
		return false
	}
	lo, hi := v.lo, v.hi
	if !v.bounded {
		lo, hi = v.TightBounds()
	}
	limit := math.MaxInt64 / types.Pow10[digits]
	return lo >= -limit && hi <= limit
}

// ScaleInto copies the coefficients to dst, at a scale that ScalesTo allows.
func (v *Vector) ScaleInto(dst []int64, scale int32) {
	CopyInts(dst, v)
	if factor := types.Pow10[scale-v.scale]; factor != 1 {
		for i := range dst {
			dst[i] *= factor
		}
	}
}

// appendScaled appends the rows of src, which has a lower scale.
func (v *Vector) appendScaled(src *Vector) {
	v.widen(Int64)
	first := v.grow(src.rows)
	src.ScaleInto(Data[int64](v)[first:], v.scale)
	display := v.ownDisplay()[first:]
	Repeat(display, uint8(src.scale))
	copy(display, src.display)
}

// ownDisplay returns the scales of an owned vector's rows, made if need be.
func (v *Vector) ownDisplay() []uint8 {
	if v.display == nil {
		Repeat(v.MakeDisplay(), uint8(v.scale))
	}
	return v.display
}

// spell turns an owned decimal vector to the Views layout.
func (v *Vector) spell() {
	if v.layout == Views {
		return
	}
	spelled := New(v.class, v.arena)
	spelled.layout = Views
	var text []byte
	for row := range v.rows {
		text = v.Decimal(row).Append(text[:0])
		spelled.AppendText(Borrow(text))
	}
	spelled.AddNulls(v.nulls)
	v.Free()
	*v = *spelled
}

func widenTo128(dst []byte, src *Vector) {
	wide := memory.Cast[types.Int128](dst)
	for row := range src.rows {
		wide[row] = types.Int128From(src.Int(row))
	}
}
