package types

import "math"

// SqrtAt returns the square root of d, which is finite and not negative, rounded at a scale.
func (d Decimal) SqrtAt(scale int) (Decimal, error) {
	if shift := 2*scale - int(d.Scale); d.Wide == "" && shift >= 0 && scale <= MaxDigits {
		if square, fits := d.Coef.MulPow10(shift); fits && square.Hi < 1<<60 {
			return Decimal{Coef: Int128From(nearestRoot(square)), Scale: int32(scale)}, nil
		}
	}
	b := d.big().rescale(2*(scale+1), towardZero)
	return bigDecimal{b.coef.Sqrt(b.coef), scale + 1}.rescale(scale, halfAway).checked()
}

// nearestRoot starts from the root in floating point, and takes one of Newton's steps.
func nearestRoot(square Int128) int64 {
	approximate := func(a Int128) float64 {
		magnitude := a.Abs()
		return math.Copysign(float64(magnitude.Hi)*(1<<64)+float64(magnitude.Lo), float64(a.Hi))
	}
	root := int64(math.Sqrt(approximate(square)))
	if root == 0 {
		return 0
	}
	root += int64(approximate(square.Sub(Mul64(root, root))) / float64(root) / 2)
	for Mul64(root, root+1).Cmp(square) < 0 {
		root++
	}
	for Mul64(root, root-1).Cmp(square) >= 0 {
		root--
	}
	return root
}
