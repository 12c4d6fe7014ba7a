package types

import (
	"cmp"
	"math"
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
)

// The numerics that are not finite.
var (
	DecimalNaN         = Decimal{Wide: "NaN"}
	DecimalInfinity    = Decimal{Wide: "Infinity"}
	DecimalNegInfinity = Decimal{Wide: "-Infinity"}
)

// ErrDivisionByZero is the error of every division by zero.
var ErrDivisionByZero error = pgerr.New(pgerr.DivisionByZero, "division by zero")

// DecimalFrom returns i as a numeric of scale zero.
func DecimalFrom(i int64) Decimal { return Decimal{Coef: Int128From(i)} }

// IsNaN reports whether d is NaN.
func (d Decimal) IsNaN() bool { return d.Wide == DecimalNaN.Wide }

// IsFinite reports whether d is neither NaN nor infinite.
func (d Decimal) IsFinite() bool { return d.Wide == "" || isDigit(d.Wide[len(d.Wide)-1]) }

// Sign returns -1, 0 or 1. NaN, which sorts last, counts as positive.
func (d Decimal) Sign() int {
	switch {
	case d.Wide == "":
		return d.Coef.Sign()
	case d.Wide[0] == '-':
		return -1
	case d.Wide[0] == '0':
		return d.big().coef.Sign()
	}
	return 1
}

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	switch {
	case d.Wide == "":
		d.Coef = d.Coef.Neg()
	case d.Wide[0] == '-':
		d.Wide = d.Wide[1:]
	case !d.IsNaN() && d.Sign() != 0:
		d.Wide = "-" + d.Wide
	}
	return d
}

// Abs returns the magnitude of d.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// standIn returns a float that behaves as d does against NaN and infinities.
func (d Decimal) standIn() float64 {
	if d.IsFinite() {
		return float64(d.Sign())
	}
	return d.Float64()
}

// fromStandIn returns the numeric for a result that is NaN, infinite or zero.
func fromStandIn(f float64) Decimal {
	switch {
	case math.IsNaN(f):
		return DecimalNaN
	case f > 0:
		return DecimalInfinity
	case f < 0:
		return DecimalNegInfinity
	}
	return Decimal{}
}

// align returns the coefficients of d and e at the larger of their scales.
func align(d, e Decimal) (a, b Int128, ok bool) {
	switch {
	case d.Wide != "" || e.Wide != "":
		return a, b, false
	case d.Scale == e.Scale:
		return d.Coef, e.Coef, true
	case d.Scale < e.Scale:
		a, ok = d.Coef.MulPow10(int(e.Scale - d.Scale))
		return a, e.Coef, ok
	}
	b, ok = e.Coef.MulPow10(int(d.Scale - e.Scale))
	return d.Coef, b, ok
}

// Cmp compares by value, whatever the scales. NaN is last and equals itself.
func (d Decimal) Cmp(e Decimal) int {
	if a, b, ok := align(d, e); ok {
		return a.Cmp(b)
	}
	if !d.IsFinite() || !e.IsFinite() {
		return CompareFloats(d.standIn(), e.standIn())
	}
	if order := cmp.Compare(d.Sign(), e.Sign()); order != 0 {
		return order
	}
	a, b := alignBig(d, e)
	return a.coef.Cmp(b.coef)
}

// Add returns d+e at the larger of their scales.
func (d Decimal) Add(e Decimal) (Decimal, error) {
	// A sum that wraps still has more than MaxDigits digits.
	if a, b, ok := align(d, e); ok && a.Add(b).Fits() {
		return Decimal{Coef: a.Add(b), Scale: max(d.Scale, e.Scale)}, nil
	}
	if !d.IsFinite() || !e.IsFinite() {
		return fromStandIn(d.standIn() + e.standIn()), nil
	}
	a, b := alignBig(d, e)
	a.coef.Add(a.coef, b.coef)
	return a.checked()
}

// Sub returns d-e at the larger of their scales.
func (d Decimal) Sub(e Decimal) (Decimal, error) { return d.Add(e.Neg()) }

// Mul returns d*e at the sum of their scales.
func (d Decimal) Mul(e Decimal) (Decimal, error) {
	if d.Wide == "" && e.Wide == "" && d.Scale+e.Scale <= MaxDigits {
		if product, ok := d.Coef.Mul(e.Coef); ok {
			return Decimal{Coef: product, Scale: d.Scale + e.Scale}, nil
		}
	}
	if !d.IsFinite() || !e.IsFinite() {
		return fromStandIn(d.standIn() * e.standIn()), nil
	}
	a, b := d.big(), e.big()
	a.coef.Mul(a.coef, b.coef)
	a.scale += b.scale
	return a.rescale(min(a.scale, maxScale), halfAway).checked()
}

// Div returns d/e, rounded at the scale that PostgreSQL picks: enough for
// sixteen significant digits, and no less than that of either operand.
func (d Decimal) Div(e Decimal) (Decimal, error) {
	if e.Sign() == 0 && !d.IsNaN() {
		return Decimal{}, ErrDivisionByZero
	}
	if !d.IsFinite() || !e.IsFinite() {
		return fromStandIn(d.standIn() / e.standIn()), nil
	}
	dWeight, dFirst := d.leadingGroup()
	eWeight, eFirst := e.leadingGroup()
	weight := dWeight - eWeight
	if dFirst <= eFirst {
		weight--
	}
	scale := resultScale(weight*groupDigits, d, e)
	if d.Wide == "" && e.Wide == "" && scale <= MaxDigits {
		if q, ok := divideScaled(d.Coef.Abs(), e.Coef.Abs(), scale+int(e.Scale-d.Scale)); ok {
			return Decimal{Coef: q.negIf(d.Coef.Hi^e.Coef.Hi < 0), Scale: int32(scale)}, nil
		}
	}
	return d.big().divide(e.big(), scale).checked()
}

// divideScaled returns a times ten to the power of n, over b, rounded. It is
// long division that brings down as many digits at a time as fit.
func divideScaled(a, b Int128, n int) (Int128, bool) {
	var q Int128
	for rest := a; ; {
		step := min(n, MaxDigits-rest.digits())
		shifted, ok := q.MulPow10(step)
		if !ok || step == 0 && n > 0 {
			return q, false
		}
		rest, _ = rest.MulPow10(step)
		q, rest = divideUnsigned(rest, b)
		q = q.Add(shifted)
		if n -= step; n == 0 {
			if !rest.below(b.Sub(rest)) {
				q = q.Add(Int128From(1))
			}
			return q, q.Fits()
		}
	}
}

// leadingGroup returns the position and value of the first digit of d in base
// 10000, in which PostgreSQL works out the scale of a result.
func (d Decimal) leadingGroup() (weight, first int) {
	if d.Wide != "" {
		return d.big().leadingGroup()
	}
	digits := d.Coef.digits()
	if digits == 0 {
		return 0, 0
	}
	weight = (digits - int(d.Scale) - 1) >> 2
	shift := weight*groupDigits + int(d.Scale)
	if shift < 0 {
		return weight, int(d.Coef.Abs().Lo) * int(Pow10[-shift])
	}
	return weight, int(d.Coef.Abs().DivPow10(shift).Lo)
}

// Mod returns the remainder of d/e, with the sign of d.
func (d Decimal) Mod(e Decimal) (Decimal, error) {
	switch {
	case e.Sign() == 0 && !d.IsNaN():
		return Decimal{}, ErrDivisionByZero
	case !d.IsFinite() || e.IsNaN():
		return DecimalNaN, nil
	case !e.IsFinite():
		return d, nil
	}
	if a, b, ok := align(d, e); ok {
		_, r := a.quoRem(b)
		return Decimal{Coef: r, Scale: max(d.Scale, e.Scale)}, nil
	}
	a, b := alignBig(d, e)
	a.coef.Rem(a.coef, b.coef)
	return a.checked()
}

// Float64 returns the nearest float, which is infinite if d is too large.
func (d Decimal) Float64() float64 {
	// One division of exact operands rounds correctly.
	if c, ok := d.Coef.Int64(); ok && d.Wide == "" && -1<<53 <= c && c <= 1<<53 && int(d.Scale) < len(Pow10) {
		return float64(c) / float64(Pow10[d.Scale])
	}
	var buf [48]byte
	f, _ := strconv.ParseFloat(string(d.Append(buf[:0])), 64)
	return f
}
