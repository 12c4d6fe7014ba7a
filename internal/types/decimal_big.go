package types

import (
	"encoding/binary"
	"math/big"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// PostgreSQL's limits and constants for numerics.
const (
	maxWholeDigits = 131072
	maxScale       = 16383
	maxResultScale = 1000 // of a division, root, power or logarithm
	minSignificant = 16   // digits of such a result
	groupDigits    = 4
)

var errDecimalOverflow error = pgerr.New(pgerr.NumericValueOutOfRange, "value overflows numeric format")

// bigDecimal is a finite numeric of any size, as the slow paths work on it.
// Its methods may overwrite coef.
type bigDecimal struct {
	coef  *big.Int
	scale int
}

// big unpacks a finite d.
func (d Decimal) big() bigDecimal {
	if d.Wide != "" {
		whole, fraction, _ := strings.Cut(d.Wide, ".")
		return bigFromDigits(whole, fraction)
	}
	coef := big.NewInt(d.Coef.Hi)
	coef.Lsh(coef, 64).Add(coef, new(big.Int).SetUint64(d.Coef.Lo))
	return bigDecimal{coef, int(d.Scale)}
}

// bigFromDigits joins valid digits before and after a point.
func bigFromDigits(whole, fraction string) bigDecimal {
	coef, _ := new(big.Int).SetString(whole+fraction, 10)
	return bigDecimal{coef, len(fraction)}
}

func alignBig(d, e Decimal) (a, b bigDecimal) {
	a, b = d.big(), e.big()
	scale := max(a.scale, b.scale)
	return a.rescale(scale, halfAway), b.rescale(scale, halfAway)
}

func bigPow10(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// digits returns the magnitude of the coefficient in base ten.
func (b bigDecimal) digits() string { return strings.TrimPrefix(b.coef.String(), "-") }

// decimal packs b, whose scale is not negative.
func (b bigDecimal) decimal() Decimal {
	negative := b.coef.Sign() < 0
	if b.scale <= MaxDigits && b.coef.BitLen() < 128 {
		raw := b.coef.FillBytes(make([]byte, 16))
		coef := Int128{Lo: binary.BigEndian.Uint64(raw[8:]), Hi: int64(binary.BigEndian.Uint64(raw))}
		if coef.Fits() {
			return Decimal{Coef: coef.negIf(negative), Scale: int32(b.scale)}
		}
	}
	return Decimal{Wide: string(appendScaled(nil, negative, []byte(b.digits()), b.scale))}
}

// checked packs b, unless it is larger than any numeric.
func (b bigDecimal) checked() (Decimal, error) { return b.decimal().Checked() }

// Checked returns d, unless rounding has carried it past the largest numeric.
func (d Decimal) Checked() (Decimal, error) {
	whole, _, _ := strings.Cut(strings.TrimPrefix(d.Wide, "-"), ".")
	if len(whole) > maxWholeDigits {
		return Decimal{}, errDecimalOverflow
	}
	return d, nil
}

func (b bigDecimal) rescale(scale int, mode rounding) bigDecimal {
	if scale >= b.scale {
		return bigDecimal{b.coef.Mul(b.coef, bigPow10(scale-b.scale)), scale}
	}
	return bigDecimal{divideBig(b.coef, bigPow10(b.scale-scale), mode), scale}
}

// divide returns b/by, rounded at scale.
func (b bigDecimal) divide(by bigDecimal, scale int) bigDecimal {
	shift := scale + by.scale - b.scale
	b.coef.Mul(b.coef, bigPow10(max(shift, 0)))
	by.coef.Mul(by.coef, bigPow10(max(-shift, 0)))
	return bigDecimal{divideBig(b.coef, by.coef, halfAway), scale}
}

func divideBig(a, b *big.Int, mode rounding) *big.Int {
	q, r := new(big.Int).QuoRem(a, b, new(big.Int))
	step := mode.step(r.Sign()*b.Sign(), r.Lsh(r, 1).CmpAbs(b))
	return q.Add(q, big.NewInt(step))
}

func (b bigDecimal) leadingGroup() (weight, first int) {
	if b.coef.Sign() == 0 {
		return 0, 0
	}
	digits := b.digits()
	exponent := len(digits) - b.scale - 1
	first, _ = strconv.Atoi((digits + "000")[:exponent&3+1])
	return exponent >> 2, first
}
