package types

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// floatFormat describes a real or a double precision.
type floatFormat struct {
	size     int // in bits
	mantissa int // bits, the hidden one included
	digits   int // that always survive a round trip
}

func formatOf(kind Kind) floatFormat {
	if kind == Float4 {
		return floatFormat{size: 32, mantissa: 24, digits: 6}
	}
	return floatFormat{size: 64, mantissa: 53, digits: 15}
}

// ParseFloat reads a real or a double precision.
func ParseFloat(text string, kind Kind) (float64, error) {
	s := trimSpace(text)
	body, _ := cutSign(s)
	exponentMarks := "eE"
	if basePrefix(body) == 16 {
		if exponentMarks = "pP"; !strings.ContainsAny(s, exponentMarks) {
			s += "p0"
		}
	}
	f, err := strconv.ParseFloat(s, formatOf(kind).size)
	switch {
	case strings.EqualFold(body, "nan"):
		return math.NaN(), nil
	case err != nil && f == 0 || strings.IndexByte(s, '_') >= 0:
		return 0, invalidSyntax(kind, text)
	case err != nil || f == 0 && hasNonzeroDigit(body, exponentMarks):
		return 0, pgerr.New(pgerr.NumericValueOutOfRange, `"%s" is out of range for type %s`, trimSpace(text), kind)
	}
	return f, nil
}

func hasNonzeroDigit(s, exponentMarks string) bool {
	s = strings.TrimLeft(s, "0.xX")
	return s != "" && strings.IndexByte(exponentMarks, s[0]) < 0
}

// AppendFloat appends the shortest text that reads back as the same real or
// double precision.
func AppendFloat(dst []byte, f float64, kind Kind) []byte {
	format, magnitude := formatOf(kind), math.Abs(f)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fromStandIn(f).Append(dst)
	}
	least := 1e-4
	if kind == Float4 {
		least = float64(float32(1e-4))
	}
	if f == 0 || least <= magnitude && magnitude < float64(Pow10[format.digits]) {
		return strconv.AppendFloat(dst, f, 'f', -1, format.size)
	}
	for precision := -1; ; {
		out := strconv.AppendFloat(dst, f, 'e', precision, format.size)
		digits, halfway := format.halfway(out[len(dst):])
		if !halfway || magnitude < float64(int64(1)<<format.mantissa) {
			return out
		}
		precision = digits
	}
}

// halfway counts the digits of a number in exponent form, and reports whether
// it is an integer exactly between two floats. Go prints such a number where it
// is the shortest, and PostgreSQL never does. It is one if its odd part has one
// bit more than a mantissa.
func (f floatFormat) halfway(text []byte) (digits int, ok bool) {
	var odd uint64
	i := 0
	for ; text[i] != 'e'; i++ {
		if isDigit(text[i]) {
			odd, digits = odd*10+uint64(text[i]-'0'), digits+1
		}
	}
	exponent, _ := strconv.Atoi(string(text[i+1:]))
	fives := exponent - digits + 1
	for odd >>= bits.TrailingZeros64(odd); fives > 0 && odd < 1<<60; fives-- {
		odd *= 5
	}
	return digits, fives == 0 && bits.Len64(odd) == f.mantissa+1
}

// DecimalFromFloat converts a real or a double precision as a cast does,
// keeping only the digits that its type guarantees.
func DecimalFromFloat(f float64, kind Kind) Decimal {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fromStandIn(f)
	}
	var buf [32]byte
	d, _ := ParseDecimal(string(strconv.AppendFloat(buf[:0], f, 'g', formatOf(kind).digits, 64)))
	return d
}
