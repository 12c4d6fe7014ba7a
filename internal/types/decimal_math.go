package types

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/terrace/terrace/internal/pgerr"
)

// Errors for arguments outside a function's domain, of floats as of numerics.
var (
	ErrNegativeRoot error = pgerr.New(pgerr.InvalidArgumentForPower, "cannot take square root of a negative number")
	ErrZeroPower    error = pgerr.New(pgerr.InvalidArgumentForPower, "zero raised to a negative power is undefined")
	ErrComplexPower error = pgerr.New(pgerr.InvalidArgumentForPower,
		"a negative number raised to a non-integer power yields a complex result")
	ErrZeroLog     error = pgerr.New(pgerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	ErrNegativeLog error = pgerr.New(pgerr.InvalidArgumentForLogarithm, "cannot take logarithm of a negative number")
)

// resultScale returns the scale at which a result whose first digit has the
// given power of ten is shown.
func resultScale(weight int, operands ...Decimal) int {
	scale := max(minSignificant-weight, 0)
	for _, d := range operands {
		scale = max(scale, d.DisplayScale())
	}
	return min(scale, maxResultScale)
}

// Sqrt returns the square root of d.
func (d Decimal) Sqrt() (Decimal, error) {
	switch {
	case d.Sign() < 0:
		return d, ErrNegativeRoot
	case !d.IsFinite():
		return d, nil
	}
	groups, _ := d.leadingGroup()
	scale := resultScale(groups*groupDigits/2+1, d)
	b := d.big().rescale(2*(scale+1), towardZero)
	return bigDecimal{b.coef.Sqrt(b.coef), scale + 1}.rescale(scale, halfAway).checked()
}

// Exp returns e to the power of d.
func (d Decimal) Exp() (Decimal, error) {
	x := d.Float64()
	switch {
	case !d.IsFinite():
		return fromStandIn(math.Exp(x)), nil
	case x >= 6000:
		return d, errDecimalOverflow
	case x*math.Log10E < -maxResultScale-1:
		return Decimal{}.Round(maxResultScale), nil
	}
	weight := int(x * math.Log10E)
	return approximate(weight, resultScale(weight, d), func(e *apd.ErrDecimal, z *apd.Decimal) { exp(e, z, d.apd()) })
}

// Ln returns the natural logarithm of d.
func (d Decimal) Ln() (Decimal, error) {
	if err := d.checkLog(); err != nil || !d.IsFinite() {
		return d, err
	}
	weight := d.lnWeight()
	return approximate(weight, resultScale(weight, d), func(e *apd.ErrDecimal, z *apd.Decimal) { e.Ln(z, d.apd()) })
}

// Log returns the logarithm of x to the base d.
func (d Decimal) Log(x Decimal) (Decimal, error) {
	switch {
	case d.IsNaN() || x.IsNaN():
		return DecimalNaN, nil
	case d.checkLog() != nil:
		return d, d.checkLog()
	case x.checkLog() != nil:
		return d, x.checkLog()
	case !d.IsFinite() || !x.IsFinite():
		return fromStandIn(x.standIn() / d.standIn()), nil
	case d.Cmp(DecimalFrom(1)) == 0:
		return d, ErrDivisionByZero
	}
	weight := x.lnWeight() - d.lnWeight()
	return approximate(weight, resultScale(weight, d, x), func(e *apd.ErrDecimal, z *apd.Decimal) {
		e.Quo(z, e.Ln(z, x.apd()), e.Ln(new(apd.Decimal), d.apd()))
	})
}

func (d Decimal) checkLog() error {
	return [...]error{ErrNegativeLog, ErrZeroLog, nil}[d.Sign()+1]
}

// log10 estimates the logarithm of the magnitude of d, which is finite and not zero.
func (d Decimal) log10() float64 {
	b, weight := d.Abs().big(), d.wholeDigits()-1
	b.scale += weight
	return math.Log10(b.decimal().Float64()) + float64(weight)
}

// lnWeight estimates the power of ten of the first digit of d's logarithm.
func (d Decimal) lnWeight() int {
	excess, _ := d.Sub(DecimalFrom(1))
	switch {
	case excess.Sign() == 0:
		return 0
	case excess.Abs().Cmp(Decimal{Coef: Int128From(1), Scale: 1}) <= 0:
		return excess.wholeDigits() - 1
	}
	return int(math.Log10(math.Abs(d.log10() * math.Ln10)))
}

// Pow returns d to the power of y.
func (d Decimal) Pow(y Decimal) (Decimal, error) {
	whole := y.Trunc(0)
	switch {
	case d.IsNaN() || y.IsNaN():
		return d.powNotFinite(y), nil
	case d.Sign() == 0 && y.Sign() < 0:
		return d, ErrZeroPower
	case d.Sign() < 0 && whole.Cmp(y) != 0:
		return d, ErrComplexPower
	case !d.IsFinite() || !y.IsFinite():
		return d.powNotFinite(y), nil
	}
	n, small := whole.Int64()
	small = small && whole.Cmp(y) == 0 && n == int64(int32(n))
	switch {
	case y.Sign() == 0:
		return DecimalFrom(1).Round(int32(resultScale(0, d, y))), nil
	case d.Sign() == 0 && small:
		return d.Round(int32(resultScale(0, d, y))), nil
	case d.Sign() == 0:
		return d.Round(minSignificant), nil
	}
	weight := d.powWeight(y)
	switch {
	case weight > maxWholeDigits || !small && weight >= 6000*math.Log10E:
		return d, errDecimalOverflow
	case weight+1 < -maxResultScale:
		return Decimal{}.Round(maxResultScale), nil
	}
	result, err := approximate(int(weight), resultScale(int(weight), d, y), func(e *apd.ErrDecimal, z *apd.Decimal) {
		if small {
			e.Pow(z, d.Abs().apd(), whole.apd())
		} else {
			exp(e, z, e.Mul(z, e.Ln(z, d.Abs().apd()), y.apd()))
		}
	})
	if d.Sign() < 0 && y.isOdd() {
		result = result.Neg()
	}
	return result, err
}

// powWeight estimates the logarithm of the magnitude of d to the power of y.
func (d Decimal) powWeight(y Decimal) float64 {
	excess, _ := d.Abs().Sub(DecimalFrom(1))
	if excess.Sign() == 0 || excess.wholeDigits() < -8 {
		product, err := excess.Mul(y)
		if err == nil {
			return product.Float64() * math.Log10E
		}
	}
	return d.log10() * y.Float64()
}

func (d Decimal) isOdd() bool {
	rest, _ := d.Mod(DecimalFrom(2))
	return rest.IsFinite() && rest.Sign() != 0
}

// powNotFinite follows floats, in which only how each operand compares with
// zero and one matters, and whether the exponent is odd.
func (d Decimal) powNotFinite(y Decimal) Decimal {
	base, exponent := d.standIn(), y.standIn()
	if d.IsFinite() {
		base = math.Ldexp(base, d.Abs().Cmp(DecimalFrom(1)))
	}
	if !y.isOdd() {
		exponent *= 2
	}
	result := math.Pow(base, exponent)
	if result == 1 {
		return DecimalFrom(1)
	}
	return fromStandIn(result)
}

func (d Decimal) apd() *apd.Decimal {
	b := d.big()
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(b.coef), int32(-b.scale))
}

// exp halves x until apd's series for it is short, and squares the result back.
func exp(e *apd.ErrDecimal, z, x *apd.Decimal) {
	const halvings = 20
	e.Exp(z, e.Quo(z, x, apd.New(1<<halvings, 0)))
	for range halvings {
		e.Mul(z, z, z)
	}
}

// approximate rounds to scale what compute leaves in z, given ample precision
// for a result whose first digit has about the given power of ten.
func approximate(weight, scale int, compute func(e *apd.ErrDecimal, z *apd.Decimal)) (Decimal, error) {
	const guardDigits = 24
	var z apd.Decimal
	e := apd.MakeErrDecimal(apd.BaseContext.WithPrecision(uint32(max(weight+scale, 0) + guardDigits)))
	if compute(&e, &z); e.Err() != nil {
		return Decimal{}, pgerr.New(pgerr.ProgramLimitExceeded, "too many digits for a power or logarithm: %w", e.Err())
	}
	b := bigDecimal{z.Coeff.MathBigInt(), int(-z.Exponent)}
	if z.Negative {
		b.coef.Neg(b.coef)
	}
	return b.rescale(scale, halfAway).checked()
}
