package spelling

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// maxExponentDigits is enough for any float, and bounds what an exponent expands to.
const maxExponentDigits = 3

// otherGroupMarks stand between thousands whatever the decimal mark is.
var otherGroupMarks = []string{"\u00a0", "\u202f", "\u2009", "'", "\u2019", " "}

// numeral is a number as it is written.
type numeral struct {
	negative bool
	// plus and accounting mark a leading plus, and brackets or a trailing minus.
	plus, accounting bool
	// whole still has group between its thousands.
	whole, group string
	marked       bool
	fraction     string
	// exponent keeps its sign.
	exponent string
}

func isPlainNumber(field string, point bool) bool {
	whole, rest := cutDigits(strings.TrimPrefix(field, "-"))
	if point && rest != "" && rest[0] == '.' {
		_, rest = cutDigits(rest[1:])
	}
	return whole != "" && rest == ""
}

// readNumeral reads text with a decimal mark, which is Point or Comma.
func readNumeral(text string, mark Mark) (n numeral, ok bool) {
	decimal, group := ".", ","
	if mark == Comma {
		decimal, group = group, decimal
	}
	text = n.cutWhole(n.cutSign(text), group)
	if text, n.marked = strings.CutPrefix(text, decimal); n.marked {
		n.fraction, text = cutDigits(text)
	}
	if len(text) > 1 && text[0]|0x20 == 'e' {
		digits := text[1:]
		if digits[0] == '+' || digits[0] == '-' {
			digits = digits[1:]
		}
		if digits, rest := cutDigits(digits); digits != "" && len(digits) <= maxExponentDigits {
			n.exponent, text = text[1:len(text)-len(rest)], rest
		}
	}
	return n, text == "" && (n.whole != "" || n.fraction != "")
}

func (n *numeral) cutSign(text string) string {
	for _, minus := range [...]string{"-", "\u2212"} {
		if text, n.negative = strings.CutPrefix(text, minus); n.negative {
			return text
		}
	}
	switch last := len(text) - 1; {
	case last < 1:
	case text[0] == '+':
		n.plus, text = true, text[1:]
	case text[0] == '(' && text[last] == ')':
		n.negative, n.accounting, text = true, true, text[1:last]
	case text[last] == '-':
		n.negative, n.accounting, text = true, true, text[:last]
	}
	return text
}

// cutWhole takes the digits before the decimal mark, with one kind of mark
// between thousands: in threes, or as in India in twos before the last three.
func (n *numeral) cutWhole(text, group string) string {
	first, rest := cutDigits(text)
	n.whole = first
	if rest == "" || first == "" || len(first) > 3 || first[0] == '0' {
		return rest
	}
	for i := 0; !strings.HasPrefix(rest, group); i++ {
		if i == len(otherGroupMarks) {
			return rest
		}
		group = otherGroupMarks[i]
	}
	after, twos := rest, false
	for strings.HasPrefix(after, group) {
		var digits string
		switch digits, after = cutDigits(after[len(group):]); {
		case len(digits) == 2 && group == "," && n.group == "" && len(first) <= 2:
			twos = true
		case len(digits) == 3:
			if n.whole, n.group, rest = text[:len(text)-len(after)], group, after; twos {
				return rest
			}
		default:
			return rest
		}
	}
	return rest
}

func (s Spelling) appendNumber(dst []byte, field string) ([]byte, error) {
	point, isPoint := readNumeral(field, Point)
	comma, isComma := readNumeral(field, Comma)
	switch {
	case !isPoint && !isComma:
		return append(dst, field...), nil
	case s.Mark == AnyMark && isPoint && isComma && point != comma:
		return nil, ambiguousNumber(field)
	case s.Mark == Point && !isPoint, s.Mark == Comma && !isComma:
		return nil, pgerr.New(pgerr.InvalidTextRepresentation, `"%s" is not a number with a decimal %s`, field, s.Mark).
			WithHint("A column has one decimal mark. Correct the value, or set the option decimal to point or comma.")
	case s.Mark == Comma || !isPoint:
		return comma.append(dst, s.Kind == Whole), nil
	}
	return point.append(dst, s.Kind == Whole), nil
}

// ambiguousNumber is the error for a field such as 1.234.
func ambiguousNumber(field string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidTextRepresentation,
		`the number "%s" is ambiguous: its mark may be a decimal mark or stand between thousands`, field).
		WithHint("Set the option decimal to point or comma.")
}

// append writes the number in full if it is wanted whole and is so.
func (n *numeral) append(dst []byte, whole bool) []byte {
	if n.negative {
		dst = append(dst, '-')
	}
	for i := range len(n.whole) {
		if isDigit(n.whole[i]) {
			dst = append(dst, n.whole[i])
		}
	}
	if n.whole == "" {
		dst = append(dst, '0')
	}
	if whole && !strings.HasPrefix(n.exponent, "-") {
		fraction := strings.TrimRight(n.fraction, "0")
		if zeros := valueOf(strings.TrimPrefix(n.exponent, "+")) - len(fraction); zeros >= 0 {
			dst = append(dst, fraction...)
			for range zeros {
				dst = append(dst, '0')
			}
			return dst
		}
	}
	if n.fraction != "" {
		dst = append(append(dst, '.'), n.fraction...)
	}
	if n.exponent != "" {
		dst = append(append(dst, 'e'), n.exponent...)
	}
	return dst
}
