package parse

import (
	"math/big"
	"strings"
)

// signedNumber reads a minus sign and a number as one literal, where the sign
// can only be a prefix of just that number. Rows of either sign then share a
// fingerprint, and -2147483648 is an integer.
func (l *lexer) signedNumber() bool {
	if !l.is(l.start+1, digit) || !l.expectsOperand() {
		return false
	}
	if l.number(l.start+1) == tokenLiteral {
		if l.text[l.start+1] == '0' && strings.Trim(l.value, "-0.") == "" {
			l.value = strings.TrimPrefix(l.value, "-") // Read as a float, it would keep its sign.
		}
		// A cast binds tighter than the sign, and a comment could hide one.
		rest := l.text[l.span(l.pos, space):]
		return !strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "--")
	}
	return false
}

func (l *lexer) expectsOperand() bool {
	switch l.last {
	case '(', ',', tokenOperator:
		return true
	case tokenWord:
		if strings.HasSuffix(strings.TrimRight(l.text[:l.lastStart], " \t\r\n"), ".") {
			return false
		}
		for _, word := range [...]string{"select", "and", "then", "else", "default"} {
			if strings.EqualFold(l.text[l.lastStart:l.lastEnd], word) {
				return true
			}
		}
	}
	return false
}

// number reads the literal whose first digit or point is at i.
func (l *lexer) number(i int) tokenKind {
	if l.text[i] == '0' && l.is(i+1, letter) {
		if base := basePrefix(l.text[i+1]); base != 0 {
			return l.basedNumber(i, base)
		}
	}
	end, grouped := l.digits(i, false)
	whole := end
	if l.at(end) == '.' {
		end, grouped = l.digits(end+1, grouped)
	}
	if l.at(end)|0x20 == 'e' {
		exponent := end + 1
		if c := l.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if l.is(exponent, digit) {
			end, grouped = l.digits(exponent, grouped)
		}
	}
	if l.pos = end; l.is(end, letter) {
		return l.junk("numeric literal")
	}
	if l.value = l.raw(); grouped {
		l.value = strings.ReplaceAll(l.value, "_", "")
	}
	if l.class = Numeric; end == whole {
		l.class = integerClass(l.value)
	}
	return tokenLiteral
}

// digits passes digits, which single underscores may group, and notes if they do.
func (l *lexer) digits(i int, grouped bool) (int, bool) {
	end := l.span(i, digit)
	for end > i && l.at(end) == '_' && l.is(end+1, digit) {
		end, grouped = l.span(end+1, digit), true
	}
	return end, grouped
}

func basePrefix(c byte) int {
	switch c | 0x20 {
	case 'x':
		return 16
	case 'o':
		return 8
	case 'b':
		return 2
	}
	return 0
}

func (l *lexer) basedNumber(i, base int) tokenKind {
	// Changing the base takes more than linear time.
	const maxLength = 1 << 16
	if l.pos = l.span(i, letter|digit); l.pos-i > maxLength {
		return l.malformed("numeric literal too long")
	}
	n, ok := new(big.Int).SetString(l.raw(), 0)
	switch {
	case ok:
		l.value = n.String()
		l.class = integerClass(l.value)
		return tokenLiteral
	case l.pos == i+2:
		return l.malformed("invalid " + map[int]string{16: "hexadecimal", 8: "octal", 2: "binary"}[base] + " integer")
	}
	return l.junk("numeric literal")
}

func (l *lexer) junk(after string) tokenKind {
	l.pos = l.span(l.pos, letter|digit|dollar)
	return l.malformed("trailing junk after " + after)
}

func integerClass(text string) Class {
	if len(text) < len("2147483647") {
		return Int4
	}
	narrow, wide := "2147483647", "9223372036854775807"
	if text[0] == '-' {
		text, narrow, wide = text[1:], "2147483648", "9223372036854775808"
	}
	text = strings.TrimLeft(text, "0")
	fits := func(limit string) bool {
		return len(text) < len(limit) || len(text) == len(limit) && text <= limit
	}
	switch {
	case fits(narrow):
		return Int4
	case fits(wide):
		return Int8
	}
	return Numeric
}
