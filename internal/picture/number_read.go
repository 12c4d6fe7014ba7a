package picture

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// numberReader copies a text's number to digits, whose first byte is the sign or a space.
type numberReader struct {
	*Number
	rest           string
	read, decimals int
	pastPoint      bool
}

// Read reads a number. A pattern that finds nothing of its own mostly passes over one character.
func (n *Number) Read(text string) (types.Decimal, error) {
	if n.uses(exponent) {
		return types.Decimal{}, pgerr.New(pgerr.FeatureNotSupported, `"EEEE" not supported for input`)
	}
	n.digits = append(n.digits[:0], ' ')
	r := numberReader{Number: n, rest: text}
	before := n.before + n.shift
	for i := 0; i < len(n.steps) && r.rest != ""; i++ {
		if n.steps[i].symbol != roman {
			r.step(&n.steps[i])
		} else if before = len("3999"); !r.roman() {
			return types.Decimal{}, pgerr.New(pgerr.InvalidTextRepresentation, "invalid Roman numeral")
		}
	}
	if r.digits[0] == ' ' && r.read > 0 {
		r.digits[0] = '+'
	}
	d, err := types.ParseDecimal(strings.TrimSuffix(vector.Borrow(n.digits), "."))
	if err == nil {
		d, err = types.FitDecimal(d, types.NumericType(before+r.decimals, r.decimals))
	}
	if err != nil || !n.uses(shifted) {
		return d, err
	}
	factor, err := types.DecimalFrom(10).Pow(types.DecimalFrom(int64(-n.shift)))
	if err != nil {
		return d, err
	}
	return d.Mul(factor)
}

func (r *numberReader) step(s *numberStep) {
	switch s.symbol {
	case 0:
		r.rest = r.rest[types.CharOffset(r.rest, utf8.RuneCountInString(s.text)):]
	case nine, zero, point:
		r.place(s.symbol)
		r.rest = r.rest[min(1, len(r.rest)):]
	case comma:
		if !r.uses(fillMode) {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case currency:
		r.skipOther()
	case ordinal:
		if !r.uses(roman | point) {
			r.skipOther()
			r.skipOther()
		}
	case minus, plus, minus | plus:
		if c := r.rest[0]; c == '-' && s.symbol&minus != 0 || c == '+' && s.symbol&plus != 0 {
			r.digits[0], r.rest = c, r.rest[1:]
		} else {
			r.skipOther()
		}
	}
}

// skipOther passes over a character, unless it could be part of a number.
func (r *numberReader) skipOther() {
	if r.rest != "" && strings.IndexByte("0123456789.,+-", r.rest[0]) < 0 {
		r.rest = skipCharacter(r.rest)
	}
}

// takeSign notes the sign that s begins with, if it does.
func (r *numberReader) takeSign(s string) bool {
	ok := s != "" && (s[0] == '-' || s[0] == '+')
	if ok {
		r.digits[0] = s[0]
	}
	return ok
}

// place reads a digit or the point with any sign next to it, and stays on its last byte.
func (r *numberReader) place(symbol symbols) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if r.digits[0] == ' ' && symbol != point && r.read == 0 {
		if r.uses(brackets) && strings.HasPrefix(r.rest, "<") && r.takeSign("-") || r.takeSign(r.rest) {
			r.rest = r.rest[1:]
		}
	}
	taken := true
	switch {
	case r.rest == "" || isDigit(r.rest[0]) && r.pastPoint && r.decimals == r.after:
		return
	case isDigit(r.rest[0]):
		if r.digits, r.read = append(r.digits, r.rest[0]), r.read+1; r.pastPoint {
			r.decimals++
		}
	case r.rest[0] == '.' && r.uses(point) && !r.pastPoint:
		r.digits, r.pastPoint = append(r.digits, '.'), true
	default:
		taken = false
	}
	switch {
	case r.digits[0] != ' ' || r.read == 0:
	case taken && r.uses(anchoredSign) && r.takeSign(r.rest[1:]):
		r.rest = r.rest[1:]
	case !taken && r.uses(plus|minus):
		r.takeSign(r.rest)
	}
}

// roman reads a numeral, which must be in its standard form.
func (r *numberReader) roman() bool {
	source := trimSpace(r.rest)
	length := min(len(source)-len(strings.TrimLeft(source, "IVXLCDMivxlcdm")), romanWidth)
	var value int64
	rest := source[:length]
	for _, numeral := range romanNumerals {
		for ; hasPrefixFold(rest, numeral.letters); rest = rest[len(numeral.letters):] {
			value += numeral.value
		}
	}
	r.rest, r.digits = source[length:], strconv.AppendInt(r.digits, value, 10)
	var standard [romanWidth]byte
	return bytes.EqualFold(appendRoman(standard[:0], value), vector.BytesOf(source[:length]))
}
