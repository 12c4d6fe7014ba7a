package function

import (
	"math/big"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// divisorFunctions are about whole divisors and multiples.
func divisorFunctions() (all []*Function) {
	for _, kind := range kinds(types.Int4, types.Int8) {
		shape := intShape(kind)
		all = append(all,
			partial2("gcd", shape, shape, shape, func(a, b int64) (int64, error) { return narrow(types.Int128From(gcd(a, b)).Abs(), kind) }),
			partial2("lcm", shape, shape, shape, func(a, b int64) (int64, error) {
				if a == 0 || b == 0 {
					return 0, nil
				}
				return narrow(types.Mul64(a/gcd(a, b), b).Abs(), kind)
			}),
		)
	}
	return append(all,
		partial2("div", numeric, numeric, numeric, wholeQuotient),
		binary("gcd", numeric, numeric, numeric, decimalGCD),
		binary("lcm", numeric, numeric, numeric, decimalLCM),
		partial("factorial", intShape(types.Int8), numeric, factorial),
	)
}

// gcd may be negative.
func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func wholeQuotient(a, b types.Decimal) (types.Decimal, error) {
	rest, err := a.Mod(b)
	if err == nil && a.IsFinite() && b.IsFinite() {
		a, err = a.Sub(rest)
	}
	if err != nil {
		return a, err
	}
	q, err := a.Div(b)
	return q.Trunc(0), err
}

func decimalGCD(c *call, a, b types.Decimal) (_ types.Decimal, err error) {
	if !a.IsFinite() || !b.IsFinite() {
		return types.DecimalNaN, nil
	}
	scale := max(a.DisplayScale(), b.DisplayScale())
	for b.Sign() != 0 && err == nil {
		if a.Wide != "" {
			c.env.CheckCancel()
		}
		a, err = a.Mod(b)
		a, b = b, a
	}
	return a.Abs().Round(int32(scale)), err
}

func decimalLCM(c *call, a, b types.Decimal) (types.Decimal, error) {
	d, err := decimalGCD(c, a, b)
	if err != nil || d.IsNaN() || d.Sign() == 0 {
		return d, err
	}
	if a, err = wholeQuotient(a, d); err == nil {
		a, err = a.Mul(b)
	}
	return a.Abs().Round(int32(d.DisplayScale())), err
}

func factorial(n int64) (types.Decimal, error) {
	// Beyond this the result has more digits than a numeric.
	const most = 32177
	switch {
	case n < 0:
		return types.Decimal{}, pgerr.New(pgerr.NumericValueOutOfRange, "factorial of a negative number is undefined")
	case n > most:
		return types.Decimal{}, pgerr.New(pgerr.NumericValueOutOfRange, "value overflows numeric format")
	}
	product, fits := types.Int128From(1), true
	for i := int64(2); i <= n && fits; i++ {
		product, fits = product.Mul(types.Int128From(i))
	}
	if fits {
		return types.Decimal{Coef: product}, nil
	}
	return types.ParseDecimal(new(big.Int).MulRange(1, n).String())
}
