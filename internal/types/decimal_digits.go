package types

import (
	"bytes"
	"cmp"
	"strings"
)

// Wide numerics are compared and added digit by digit, which takes linear time
// where converting them for math/big does not.

// magnitude is the digits of a finite numeric before and after its point.
type magnitude struct{ whole, fraction string }

func digitsOf(d Decimal) magnitude {
	text := d.Wide
	if text == "" {
		text = d.String()
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return magnitude{whole, fraction}
}

func (m magnitude) cmp(n magnitude) int {
	return cmp.Or(cmp.Compare(len(m.whole), len(n.whole)), strings.Compare(m.whole, n.whole),
		strings.Compare(strings.TrimRight(m.fraction, "0"), strings.TrimRight(n.fraction, "0")))
}

// aligned returns the digits with zeros around them, to fill so many places.
func (m magnitude) aligned(whole, scale int) []byte {
	digits := bytes.Repeat([]byte{'0'}, whole+scale)
	copy(digits[whole-len(m.whole):], m.whole)
	copy(digits[whole:], m.fraction)
	return digits
}

func addDigits(d, e Decimal) (Decimal, error) {
	larger, smaller, negative := digitsOf(d), digitsOf(e), d.Sign() < 0
	if larger.cmp(smaller) < 0 {
		larger, smaller, negative = smaller, larger, e.Sign() < 0
	}
	direction := 1
	if d.Sign()*e.Sign() < 0 {
		direction = -1
	}
	whole, scale := len(larger.whole)+1, max(len(larger.fraction), len(smaller.fraction))
	sum, term := larger.aligned(whole, scale), smaller.aligned(whole, scale)
	for i, carry := len(sum)-1, 0; i >= 0; i-- {
		digit := int(sum[i]-'0') + direction*int(term[i]-'0') + carry
		if carry = 0; digit < 0 || digit > 9 {
			digit, carry = digit-10*direction, direction
		}
		sum[i] = '0' + byte(digit)
	}
	return ParseDecimal(string(appendScaled(nil, negative, sum[len(sum)-max(len(bytes.TrimLeft(sum, "0")), 1):], scale)))
}
