package types

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Append appends the text form of d.
func (d Decimal) Append(dst []byte) []byte {
	if d.Wide != "" {
		return append(dst, d.Wide...)
	}
	if coef, ok := d.Coef.Int64(); ok {
		return AppendShortDecimal(dst, coef, d.Scale)
	}
	var buf [MaxDigits + 2]byte
	return appendScaled(dst, d.Coef.Hi < 0, d.Coef.appendMagnitude(buf[:0]), int(d.Scale))
}

// AppendShortDecimal appends the text form of a coefficient at a scale.
func AppendShortDecimal(dst []byte, coef int64, scale int32) []byte {
	magnitude := uint64(coef)
	if coef < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	if dst = appendDigits(dst, magnitude, int(scale)+1); scale == 0 {
		return dst
	}
	dst = append(dst, 0)
	point := len(dst) - 1 - int(scale)
	for i := len(dst) - 1; i > point; i-- {
		dst[i] = dst[i-1]
	}
	dst[point] = '.'
	return dst
}

// String returns the text form of d.
func (d Decimal) String() string { return string(d.Append(nil)) }

// appendScaled appends digits with a point before the last scale of them.
func appendScaled(dst []byte, negative bool, digits []byte, scale int) []byte {
	if negative {
		dst = append(dst, '-')
	}
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	return append(appendRepeated(append(dst, "0."...), '0', -whole), digits...)
}

// ParseDecimal reads a numeric, keeping the scale that it is written with.
func ParseDecimal(text string) (Decimal, error) {
	if coef, scale, ok := parsePlainDecimal(text); ok {
		return Decimal{Coef: coef, Scale: scale}, nil
	}
	if isWideForm(text) {
		return Decimal{Wide: strings.Clone(text)}, nil
	}
	return parseAnyDecimal(text)
}

// isWideForm reports whether text is how a numeric prints, and too long for any that has a coefficient.
func isWideForm(text string) bool {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return (len(whole) > MaxDigits || len(fraction) > MaxDigits) && len(whole) <= maxWholeDigits && len(fraction) <= maxScale &&
		whole != "" && (whole[0] != '0' || whole == "0" && strings.Trim(fraction, "0") != "") && hasPoint == (fraction != "") &&
		countDigits(whole) == len(whole) && countDigits(fraction) == len(fraction)
}

func parseAnyDecimal(text string) (Decimal, error) {
	s := trimSpace(text)
	body, negative := cutSign(s)
	var b bigDecimal
	var ok bool
	switch base := basePrefix(body); {
	case strings.EqualFold(s, "nan"):
		return DecimalNaN, nil
	case strings.EqualFold(body, "infinity") || strings.EqualFold(body, "inf"):
		if negative {
			return DecimalNegInfinity, nil
		}
		return DecimalInfinity, nil
	case base != 10:
		if len(body) > 4*maxWholeDigits {
			return Decimal{}, errDecimalOverflow
		}
		b.coef, ok = new(big.Int).SetString(body, 0)
	default:
		var err error
		if b, ok, err = parseScientific(body); err != nil {
			return Decimal{}, err
		}
	}
	if !ok {
		return Decimal{}, invalidSyntax(Numeric, text)
	}
	if negative {
		b.coef.Neg(b.coef)
	}
	return b.checked()
}

// parsePlainDecimal reads a sign, up to MaxDigits digits and a point.
func parsePlainDecimal(text string) (coef Int128, scale int32, ok bool) {
	s, negative := cutSign(text)
	var low int64
	digits := len(s)
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			low = low*10 + int64(c-'0')
		case c == '.' && digits == len(s):
			digits, scale = digits-1, int32(digits-1-i)
		default:
			return coef, 0, false
		}
	}
	if digits < len(Pow10) || digits > MaxDigits {
		return Int128From(low).negIf(negative), scale, 0 < digits && digits <= MaxDigits
	}
	for i := range len(s) {
		if isDigit(s[i]) {
			coef, _ = coef.MulPow10(1)
			coef = coef.Add(Int128From(int64(s[i] - '0')))
		}
	}
	return coef.negIf(negative), scale, true
}

// parseScientific reads unsigned digits with a point, exponent and underscores.
func parseScientific(s string) (b bigDecimal, ok bool, err error) {
	exponent := 0
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		power, negative := cutSign(s[i+1:])
		if power, ok = ungroup(power); !ok || power == "" {
			return b, false, nil
		}
		if exponent, err = strconv.Atoi(power); err != nil || exponent > math.MaxInt32/2 {
			return b, true, errDecimalOverflow
		}
		if s = s[:i]; negative {
			exponent = -exponent
		}
	}
	whole, fraction, _ := strings.Cut(s, ".")
	whole, wholeOK := ungroup(whole)
	fraction, fractionOK := ungroup(fraction)
	if !wholeOK || !fractionOK || len(whole)+len(fraction) == 0 {
		return b, false, nil
	}
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-exponent
	if digits == "" {
		scale = max(scale, 0)
	}
	if scale > maxScale || len(digits)-scale > maxWholeDigits {
		return b, true, errDecimalOverflow
	}
	b = bigFromDigits("0"+digits, "")
	b.scale = scale
	return b.rescale(max(scale, 0), halfAway), true, nil
}

// ungroup removes single underscores between digits, and reports whether only
// digits remain.
func ungroup(s string) (string, bool) {
	if strings.HasPrefix(s, "_") || strings.HasSuffix(s, "_") || strings.Contains(s, "__") {
		return "", false
	}
	s = strings.ReplaceAll(s, "_", "")
	return s, countDigits(s) == len(s)
}
