package types

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	towardNegative
	towardPositive
)

// step returns what to add to a quotient that was cut toward zero, given the
// sign of the remainder and how twice its magnitude compares with the divisor.
func (r rounding) step(sign, half int) int64 {
	if r == halfAway && half >= 0 || r == towardNegative && sign < 0 || r == towardPositive && sign > 0 {
		return int64(sign)
	}
	return 0
}

// DisplayScale returns the number of digits shown after the point.
func (d Decimal) DisplayScale() int {
	_, fraction, _ := strings.Cut(d.Wide, ".")
	return int(d.Scale) + len(fraction)
}

// Round returns d at exactly scale, with ties away from zero. A negative scale
// rounds to tens, hundreds and so on. NaN and the infinities stay as they are.
func (d Decimal) Round(scale int32) Decimal { return d.rescale(scale, halfAway) }

// Trunc is like Round, but toward zero.
func (d Decimal) Trunc(scale int32) Decimal { return d.rescale(scale, towardZero) }

// Floor is like Round, but toward negative infinity.
func (d Decimal) Floor(scale int32) Decimal { return d.rescale(scale, towardNegative) }

// Ceil is like Round, but toward positive infinity.
func (d Decimal) Ceil(scale int32) Decimal { return d.rescale(scale, towardPositive) }

func (d Decimal) rescale(scale int32, mode rounding) Decimal {
	if d.Wide == "" && 0 <= scale && scale <= MaxDigits {
		if scale < d.Scale {
			unit := widePow10[d.Scale-scale]
			q, r := d.Coef.quoRem(unit)
			step := mode.step(r.Sign(), r.Abs().Cmp(unit.Sub(r.Abs())))
			return Decimal{Coef: q.Add(Int128From(step)), Scale: scale}
		}
		if coef, ok := d.Coef.MulPow10(int(scale - d.Scale)); ok {
			return Decimal{Coef: coef, Scale: scale}
		}
	}
	if !d.IsFinite() {
		return d
	}
	target := min(max(int(scale), -maxWholeDigits-1), maxScale)
	return d.big().rescale(target, mode).rescale(max(target, 0), mode).decimal()
}

// Trim drops trailing zeros after the point, so that equal numbers are ==.
func (d Decimal) Trim() Decimal {
	if whole, fraction, ok := strings.Cut(d.Wide, "."); ok {
		fraction = strings.TrimRight(fraction, "0")
		// What is sure to stay wide is only cut, as math/big would take far longer.
		if len(whole) > MaxDigits+1 || len(fraction) > MaxDigits {
			return Decimal{Wide: strings.TrimSuffix(d.Wide[:len(whole)+1+len(fraction)], ".")}
		}
		return bigFromDigits(whole, fraction).decimal()
	}
	for d.Scale > 0 && d.Coef.Lo&1 == 0 {
		q, r := d.Coef.quoRem(widePow10[1])
		if r.Lo != 0 {
			break
		}
		d.Coef, d.Scale = q, d.Scale-1
	}
	return d
}

// Int64 returns d rounded to an integer, and whether that fits an int64.
func (d Decimal) Int64() (int64, bool) {
	d = d.Round(0)
	i, ok := d.Coef.Int64()
	return i, ok && d.Wide == ""
}

// FitDecimal rounds d to the scale of t and checks it against t's precision.
func FitDecimal(d Decimal, t Type) (Decimal, error) {
	precision, scale, ok := t.PrecisionScale()
	if !ok {
		return d, nil
	}
	if zeros := scale - int(d.Scale); d.Wide == "" && 0 <= zeros && zeros <= precision && precision < len(Pow10) && scale <= MaxDigits {
		if c, small := d.Coef.Int64(); small && -Pow10[precision-zeros] < c && c < Pow10[precision-zeros] {
			return Decimal{Coef: Int128From(c * Pow10[zeros]), Scale: int32(scale)}, nil
		}
	}
	return d.Round(int32(scale)).within(precision, scale)
}

// within checks a numeric that has been rounded to scale.
func (d Decimal) within(precision, scale int) (Decimal, error) {
	whole := precision - scale
	if d.IsNaN() || d.IsFinite() && (d.wholeDigits() <= whole || d.Sign() == 0) {
		return d, nil
	}
	err := pgerr.New(pgerr.NumericValueOutOfRange, "numeric field overflow")
	const field = "A field with precision %d, scale %d "
	switch {
	case !d.IsFinite():
		return d, err.WithDetail(field+"cannot hold an infinite value.", precision, scale)
	case whole == 0:
		return d, err.WithDetail(field+"must round to an absolute value less than 1.", precision, scale)
	}
	return d, err.WithDetail(field+"must round to an absolute value less than 10^%d.", precision, scale, whole)
}

// wholeDigits returns the least n for which a finite d, unless it is zero, has
// a magnitude below ten to the power of n.
func (d Decimal) wholeDigits() int {
	if d.Wide == "" {
		return d.Coef.digits() - int(d.Scale)
	}
	b := d.big()
	return len(b.digits()) - b.scale
}
