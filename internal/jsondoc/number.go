package jsondoc

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// A number in normal form is a numeric, and has no more digits than one.
const (
	maxWholeDigits = 131072
	maxScale       = 16383
)

var errNumberOverflow = pgerr.New(pgerr.NumericValueOutOfRange, "value overflows numeric format")

// digits are those of a number, on both sides of its point.
type digits struct{ whole, fraction string }

func digitsOf(number string) (d digits, negative bool) {
	number, negative = strings.CutPrefix(number, "-")
	d.whole, d.fraction, _ = strings.Cut(number, ".")
	return d, negative
}

func (d digits) len() int { return len(d.whole) + len(d.fraction) }

// at returns a digit by its place from the first. Zeros lie beyond both ends.
func (d digits) at(i int) byte {
	switch {
	case i < 0 || i >= d.len():
		return '0'
	case i < len(d.whole):
		return d.whole[i]
	}
	return d.fraction[i-len(d.whole)]
}

// first returns the place of the first digit that is not zero, or the length.
func (d digits) first() int {
	i := 0
	for i < d.len() && d.at(i) == '0' {
		i++
	}
	return i
}

// appendNumber appends a number as the numeric that it stands for is shown.
func appendNumber(dst []byte, number string) ([]byte, error) {
	exponent := 0
	if e := max(strings.IndexByte(number, 'e'), strings.IndexByte(number, 'E')); e >= 0 {
		var err error
		if exponent, err = strconv.Atoi(number[e+1:]); err != nil || exponent > math.MaxInt32/2 || exponent < -maxScale {
			return dst, errNumberOverflow
		}
		number = number[:e]
	} else if len(number) <= maxScale && !strings.HasPrefix(number, "-0") {
		return append(dst, number...), nil
	}
	d, negative := digitsOf(number)
	first, point := d.first(), len(d.whole)+exponent
	if first == d.len() {
		negative, point = false, min(point, first)
	}
	if d.len()-point > maxScale || point-first > maxWholeDigits {
		return dst, errNumberOverflow
	}
	if negative {
		dst = append(dst, '-')
	}
	for i := min(first, point-1); i < max(point, d.len()); i++ {
		if i == point {
			dst = append(dst, '.')
		}
		dst = append(dst, d.at(i))
	}
	return dst, nil
}

// trimNumber drops the zeros that end a fraction, so that equal numbers in normal
// form have equal text.
func trimNumber(number string) string {
	if strings.IndexByte(number, '.') < 0 {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// appendNumberKey appends bytes that order as numbers in normal form do.
func appendNumberKey(dst []byte, number string) []byte {
	d, negative := digitsOf(number)
	first, end, start := d.first(), d.len(), len(dst)
	if first == end {
		return append(dst, 0x80)
	}
	for d.at(end-1) == '0' {
		end--
	}
	dst = binary.BigEndian.AppendUint32(dst, 0xC000_0000+uint32(len(d.whole)-first))
	for i := first; i < end; i++ {
		dst = append(dst, d.at(i))
	}
	dst = append(dst, 0)
	for i := start; negative && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}
