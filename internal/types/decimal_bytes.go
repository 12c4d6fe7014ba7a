package types

import (
	"math/big"
	"strconv"
)

// DecimalFromBytes returns the numeric with a coefficient in two's complement, of at
// least one byte and with the highest first, at any scale.
func DecimalFromBytes(coefficient []byte, scale int) (Decimal, error) {
	if len(coefficient) <= 16 && 0 <= scale && scale <= MaxDigits {
		n := Int128From(int64(int8(coefficient[0])))
		for _, low := range coefficient[1:] {
			n = Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(low)}
		}
		if n.Fits() {
			return Decimal{Coef: n, Scale: int32(scale)}, nil
		}
	}
	n := new(big.Int).SetBytes(coefficient)
	if int8(coefficient[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(coefficient))))
	}
	return ParseDecimal(n.String() + "e" + strconv.Itoa(-scale))
}
