package function

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// roundLoop is the shortcut for giving small numerics one scale. Before it divides by a
// unit, it adds to a magnitude the bias that goes with its sign.
func roundLoop(bias func(unit int64) (negative, positive int64)) func(types.Type) shortcut {
	return func(types.Type) shortcut {
		var scratch []int64
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
			v, scale := args[0], int64(0)
			if len(args) > 1 {
				if scale = args[1].Int(0); !uniform(args[1]) || scale < 0 || scale > types.MaxDigits {
					return false
				}
			}
			switch dropped := int(v.Scale()) - int(scale); {
			case dropped <= 0 && v.ScalesTo(int32(scale)):
				v.ScaleInto(vector.Make[int64](out, v.Len()), int32(scale))
			case dropped > 0 && dropped < len(types.Pow10) && v.Layout().IsInt() && boundsOf(v.Bounds()).within(bounds{-1 << 62, 1 << 62}):
				unit, dst := types.Pow10[dropped], vector.Make[int64](out, v.Len())
				negative, positive := bias(unit)
				for i, n := range v.Int64s(&scratch) {
					dst[i] = (n + positive - (positive+negative)&(n>>63)) / unit
				}
			default:
				return false
			}
			out.SetScale(int32(scale))
			return true
		}
	}
}

// coefficientLoop returns a shortcut that computes each row within 128 bits, where f can. A
// scale below zero stands for NULL.
func coefficientLoop(f func(args []*vector.Vector, row int) (_ types.Int128, scale int, ok bool)) func(types.Type) shortcut {
	return func(types.Type) shortcut {
		var coefficients []types.Int128
		var scales []uint8
		var mask vector.Mask
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
			rows := args[0].Len()
			if rows > vector.BlockRows || slices.ContainsFunc(args, func(v *vector.Vector) bool { return v.Layout() == vector.Views }) {
				return false
			}
			coefficients, scales = slices.Grow(coefficients[:0], rows)[:rows], slices.Grow(scales[:0], rows)[:rows]
			nulls := mask.Zero(rows)
			for row := range rows {
				coefficient, scale, ok := f(args, row)
				if coefficients[row], scales[row] = coefficient, uint8(max(scale, 0)); !ok {
					return false
				}
				if scale < 0 {
					nulls.Set(row)
				}
			}
			if !setDecimals(out, coefficients, scales) {
				return false
			}
			if nulls.Any() {
				out.AddNulls(nulls)
			}
			return true
		}
	}
}

// quotientLoop divides numerics, or a numeric by an integer. Where the dividend is NULL, so is the quotient.
var quotientLoop = coefficientLoop(func(args []*vector.Vector, row int) (types.Int128, int, bool) {
	if args[0].IsNull(row) {
		return types.Int128{}, -1, true
	}
	x, xScale := shown(args[0], row)
	y, yScale := shown(args[1], row)
	return types.DivideCoefficients(x, xScale, y, yScale)
})

// shown returns a row's coefficient at the row's own scale, and that scale.
func shown(v *vector.Vector, row int) (types.Int128, int) {
	scale := displayScale(v, row)
	if scale < v.Scale() {
		return v.Coefficient(row).DivPow10(int(v.Scale() - scale)), int(scale)
	}
	return v.Coefficient(row), int(scale)
}

// setDecimals makes out hold coefficients that each have their own scale, if they fit the greatest.
func setDecimals(out *vector.Vector, coefficients []types.Int128, scales []uint8) (ok bool) {
	most, mixed, small := slices.Max(scales), false, true
	for row, scale := range scales {
		if scale < most {
			if coefficients[row], ok = coefficients[row].MulPow10(int(most - scale)); !ok {
				return false
			}
			mixed = true
		}
		_, fits := coefficients[row].Int64()
		small = small && fits
	}
	if small {
		dst := vector.Make[int64](out, len(scales))
		for row := range dst {
			dst[row] = int64(coefficients[row].Lo)
		}
	} else {
		copy(vector.Make[types.Int128](out, len(scales)), coefficients)
	}
	if out.SetScale(int32(most)); mixed {
		copy(out.MakeDisplay(), scales)
	}
	return true
}

// signLoop is the shortcut for negating the numerics that are below zero, or all of them.
func signLoop(all bool) func(types.Type) shortcut {
	return func(types.Type) shortcut {
		var scratch []int64
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
			v := args[0]
			switch {
			case v.Layout() == vector.Int128:
				dst := vector.Make[types.Int128](out, v.Len())
				for i, n := range vector.Data[types.Int128](v) {
					if dst[i] = n.Abs(); all {
						dst[i] = n.Neg()
					}
				}
			case v.Layout().IsInt() && boundsOf(v.Bounds()).lo > math.MinInt64:
				dst := vector.Make[int64](out, v.Len())
				for i, n := range v.Int64s(&scratch) {
					if dst[i] = max(n, -n); all {
						dst[i] = -n
					}
				}
			default:
				return false
			}
			if out.SetScale(v.Scale()); v.Display() != nil {
				copy(out.MakeDisplay(), v.Display())
			}
			return true
		}
	}
}
