package types

import (
	"math/bits"
)

// Pow10 holds the powers of ten that fit an int64.
var Pow10 = [19]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

var widePow10 = func() (p [MaxDigits + 1]Int128) {
	p[0].Lo = 1
	for i := 1; i < len(p); i++ {
		hi, lo := bits.Mul64(p[i-1].Lo, 10)
		p[i] = Int128{Lo: lo, Hi: p[i-1].Hi*10 + int64(hi)}
	}
	return p
}()

// Int128From widens i.
func Int128From(i int64) Int128 { return Int128{Lo: uint64(i), Hi: i >> 63} }

// Add returns a+b, wrapping on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int128{Lo: lo, Hi: a.Hi + b.Hi + int64(carry)}
}

// Sub returns a-b, wrapping on overflow.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Int128{Lo: lo, Hi: a.Hi - b.Hi - int64(borrow)}
}

// Neg returns -a.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int128) Abs() Int128 { return a.negIf(a.Hi < 0) }

func (a Int128) negIf(negate bool) Int128 {
	if negate {
		return a.Neg()
	}
	return a
}

// Sign returns -1, 0 or 1.
func (a Int128) Sign() int { return a.Cmp(Int128{}) }

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Cmp(b Int128) int {
	switch {
	case a == b:
		return 0
	case a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo:
		return -1
	}
	return 1
}

// below compares a and b as unsigned numbers.
func (a Int128) below(b Int128) bool {
	return uint64(a.Hi) < uint64(b.Hi) || a.Hi == b.Hi && a.Lo < b.Lo
}

// Int64 returns a and whether it fits an int64.
func (a Int128) Int64() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Fits reports whether a has at most MaxDigits digits.
func (a Int128) Fits() bool { return a.Abs().below(widePow10[MaxDigits]) }

// Mul64 returns the full product of a and b, which always Fits.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{Lo: lo, Hi: int64(hi) - (a>>63)&b - (b>>63)&a}
}

// Mul returns a*b and whether it has at most MaxDigits digits.
func (a Int128) Mul(b Int128) (Int128, bool) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		x, y = y, x
	}
	carry, lo := bits.Mul64(x.Lo, y.Lo)
	over, mid := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, overAgain := bits.Add64(mid, carry, 0)
	product := Int128{Lo: lo, Hi: int64(hi)}
	ok := uint64(y.Hi)|over|overAgain == 0 && product.below(widePow10[MaxDigits])
	return product.negIf(a.Hi^b.Hi < 0), ok
}

// MulPow10 returns a times ten to the power of n, which is not negative, and
// whether that has at most MaxDigits digits.
func (a Int128) MulPow10(n int) (Int128, bool) {
	if n > MaxDigits {
		return Int128{}, a == Int128{}
	}
	return a.Mul(widePow10[n])
}

// DivPow10 divides a by ten to the power of n, toward zero.
func (a Int128) DivPow10(n int) Int128 {
	if n > MaxDigits {
		return Int128{}
	}
	q, _ := a.quoRem(widePow10[n])
	return q
}

// quoRem divides as Go does: toward zero, the remainder having a's sign.
func (a Int128) quoRem(b Int128) (q, r Int128) {
	q, r = divideUnsigned(a.Abs(), b.Abs())
	return q.negIf(a.Hi^b.Hi < 0), r.negIf(a.Hi < 0)
}

func divideUnsigned(a, b Int128) (q, r Int128) {
	if b.Hi == 0 {
		hi := uint64(a.Hi)
		if hi >= b.Lo {
			q.Hi, hi = int64(hi/b.Lo), hi%b.Lo
		}
		q.Lo, r.Lo = bits.Div64(hi, a.Lo, b.Lo)
		return q, r
	}
	// Dividing by the top 64 bits of b gives the quotient or one more.
	shift := uint(bits.LeadingZeros64(uint64(b.Hi)))
	top := uint64(b.Hi)<<shift | b.Lo>>(64-shift)
	q.Lo, _ = bits.Div64(uint64(a.Hi)>>1, uint64(a.Hi)<<63|a.Lo>>1, top)
	q.Lo = max(q.Lo>>(63-shift), 1) - 1
	hi, lo := bits.Mul64(b.Lo, q.Lo)
	r = a.Sub(Int128{Lo: lo, Hi: int64(hi) + b.Hi*int64(q.Lo)})
	if !r.below(b) {
		q.Lo, r = q.Lo+1, r.Sub(b)
	}
	return q, r
}

// digits counts the digits of a, which Fits; zero has none.
func (a Int128) digits() int {
	a = a.Abs()
	length := bits.Len64(a.Lo)
	if a.Hi != 0 {
		length = 64 + bits.Len64(uint64(a.Hi))
	}
	n := length * 1233 >> 12 // 1233/4096 is just under the logarithm of two
	if a.below(widePow10[n]) {
		return n
	}
	return n + 1
}

// appendMagnitude appends the digits of a without its sign.
func (a Int128) appendMagnitude(dst []byte) []byte {
	a = a.Abs()
	if a.Hi == 0 {
		return appendDigits(dst, a.Lo, 1)
	}
	q, r := divideUnsigned(a, widePow10[18])
	return appendDigits(q.appendMagnitude(dst), r.Lo, 18)
}
