package types

import (
	"cmp"
	"math"
	"strconv"
	"strings"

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
	case d.Wide[0] == '0' && strings.Trim(d.Wide, "0.") == "":
		return 0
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
	return d.Sign() * digitsOf(d).cmp(digitsOf(e))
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
	return addDigits(d, e)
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
	if d.Wide == "" && e.Wide == "" {
		if q, scale, ok := DivideCoefficients(d.Coef, int(d.Scale), e.Coef, int(e.Scale)); ok {
			return Decimal{Coef: q, Scale: int32(scale)}, nil
		}
	}
	dWeight, dFirst := d.leadingGroup()
	eWeight, eFirst := e.leadingGroup()
	return d.big().divide(e.big(), resultScale(quotientWeight(dWeight, dFirst, eWeight, eFirst), d, e)).checked()
}

// quotientWeight estimates the position of a quotient's first digit from its operands' leading groups.
func quotientWeight(dWeight, dFirst, eWeight, eFirst int) int {
	if dFirst <= eFirst {
		dWeight--
	}
	return (dWeight - eWeight) * groupDigits
}

// DivideCoefficients is Div for coefficients with their scales. It gives up if the
// divisor is zero, or if it would need more than MaxDigits digits.
func DivideCoefficients(a Int128, aScale int, b Int128, bScale int) (q Int128, scale int, ok bool) {
	x, y := a.Abs(), b.Abs()
	xWeight, xFirst := leadingGroupOf(x, aScale)
	yWeight, yFirst := leadingGroupOf(y, bScale)
	scale = max(minSignificant-quotientWeight(xWeight, xFirst, yWeight, yFirst), aScale, bScale)
	if scale > MaxDigits || y == (Int128{}) {
		return q, scale, false
	}
	q, ok = divideScaled(x, y, scale+bScale-aScale)
	return q.negIf(a.Hi^b.Hi < 0), scale, ok
}

// divideScaled returns a times ten to the power of n, over b, rounded. It is
// long division that brings down as many digits at a time as fit.
func divideScaled(a, b Int128, n int) (Int128, bool) {
	if uint64(a.Hi|b.Hi)|a.Lo>>63 == 0 && n < len(Pow10) {
		q, _ := divideUnsigned(Mul64(int64(a.Lo), Pow10[n]).Add(Int128{Lo: b.Lo / 2}), b)
		return q, true
	}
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
	return leadingGroupOf(d.Coef.Abs(), int(d.Scale))
}

func leadingGroupOf(magnitude Int128, scale int) (weight, first int) {
	digits := magnitude.digits()
	if digits == 0 {
		return 0, 0
	}
	weight = (digits - scale - 1) >> 2
	switch shift := weight*groupDigits + scale; {
	case shift <= 0:
		return weight, int(magnitude.Lo) * int(Pow10[-shift])
	case magnitude.Hi == 0 && shift < len(Pow10):
		return weight, int(magnitude.Lo / uint64(Pow10[shift]))
	default:
		return weight, int(magnitude.DivPow10(shift).Lo)
	}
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
	f, _ := strconv.ParseFloat(string(d.forFloat().Append(buf[:0])), 64)
	return f
}

// forFloat returns a short numeric that has the same nearest float.
func (d Decimal) forFloat() Decimal {
	// No float, and no point halfway between two, has more digits on either side of its point.
	const wholeDigits, fractionDigits = 309, 1075
	if len(d.Wide) <= wholeDigits {
		return d
	}
	switch m := digitsOf(d); {
	case len(m.whole) > wholeDigits:
		return fromStandIn(float64(d.Sign()))
	case len(m.fraction) > fractionDigits:
		rest := m.fraction[fractionDigits:]
		if d.Wide = d.Wide[:len(d.Wide)-len(rest)]; strings.Count(rest, "0") < len(rest) {
			d.Wide += "1"
		}
	}
	return d
}
