package aggregate

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func (s *exactSum) export(out *vector.Vector, from, to int) error {
	if !s.isWide {
		vector.Wrap(out, s.narrow.Items()[from:to])
	}
	if !s.isWide || s.excess == nil && show(out, s.wide.Items()[from:to]) {
		out.SetScale(s.scale)
		if s.isMixed {
			copy(out.MakeDisplay(), s.display.Items()[from:to])
		}
		s.setNulls(out, from, to)
		return nil
	}
	out.Reset()
	for id := from; id < to; id++ {
		sum := decimalOf(s.wide.Items()[id], s.scale)
		if s.isMixed {
			sum = sum.Trunc(int32(s.display.Items()[id]))
		}
		if excess, ok := s.excess[uint32(id)]; ok {
			var err error
			if sum, err = sum.Add(excess); err != nil {
				return err
			}
		}
		out.AppendDecimal(sum)
	}
	s.setNulls(out, from, to)
	return nil
}

// show gives out some coefficients, in 64 bits if it can, unless one nears 38 digits.
func show(out *vector.Vector, wide []types.Int128) bool {
	narrow, allFit := vector.Make[int64](out, len(wide)), true
	for i, sum := range wide {
		if !isModest(sum) {
			return false
		}
		small, fits := sum.Int64()
		narrow[i], allFit = small, allFit && fits
	}
	if !allFit {
		vector.Wrap(out, wide)
	}
	return true
}

// decimalOf returns a coefficient of any size as a numeric.
func decimalOf(coef types.Int128, scale int32) types.Decimal {
	if coef.Fits() {
		return types.Decimal{Coef: coef, Scale: scale}
	}
	half := coef.DivPow10(1)
	half, _ = half.Mul(types.Int128From(5))
	sum, _ := types.Decimal{Coef: half, Scale: scale}.Add(types.Decimal{Coef: coef.Sub(half), Scale: scale})
	return sum
}
