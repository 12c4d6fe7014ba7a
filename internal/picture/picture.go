// Package picture owns the templates of to_char, to_date, to_timestamp and to_number,
// such as YYYY-MM-DD and FM9,990.00. Names and symbols are those of the C locale.
package picture

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the length of the longest template that may be compiled.
const MaxBytes = 1 << 20

// cutLiteral takes from a template one character that is no pattern, or else a quoted text.
func cutLiteral(template string) (literal, rest string, quoted bool) {
	if rest, quoted = strings.CutPrefix(template, `"`); !quoted {
		if strings.HasPrefix(template, `\"`) {
			template = template[1:]
		}
		_, size := utf8.DecodeRuneInString(template)
		return template[:size], template[size:], false
	}
	var text []byte
	for ; rest != "" && rest[0] != '"'; rest = rest[1:] {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		text = append(text, rest[0])
	}
	return string(text), strings.TrimPrefix(rest, `"`), true
}

// longestKey returns the longest key of patterns that a template begins with, or "".
func longestKey[P any](patterns map[string]P, template string) string {
	const longest = len("MONTH")
	for n := min(longest, len(template)); n > 0; n-- {
		if _, ok := patterns[template[:n]]; ok {
			return template[:n]
		}
	}
	return ""
}

// letterCase is how a pattern is spelled, and so how its words are.
type letterCase uint8

const (
	upperCase letterCase = iota
	capitalized
	lowerCase
)

func caseOf(spelling string) letterCase {
	switch spelling {
	case strings.ToUpper(spelling):
		return upperCase
	case strings.ToLower(spelling):
		return lowerCase
	}
	return capitalized
}

// append appends a word of ASCII. A capitalized one is taken as it is.
func (c letterCase) append(dst []byte, word string) []byte {
	start := len(dst)
	dst = append(dst, word...)
	for i := start; i < len(dst) && c != capitalized; i++ {
		if isLetter(dst[i]) {
			dst[i] = dst[i]&^0x20 | byte(c)<<4
		}
	}
	return dst
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func skipCharacter(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[size:]
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func appendCopies(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

// appendInt appends n with zeros before its digits, up to a width that counts the sign.
func appendInt(dst []byte, n int64, width int) []byte {
	switch {
	case width == 2 && uint64(n) < 100:
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	case width == 4 && uint64(n) < 10000:
		return append(dst, byte('0'+n/1000), byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	case n < 0:
		dst, n, width = append(dst, '-'), -n, width-1
	}
	for rest := n / 10; rest > 0; rest /= 10 {
		width--
	}
	return strconv.AppendInt(appendCopies(dst, '0', width-1), n, 10)
}

// ordinalSuffix returns what follows a number that ends in a digit, as in 1st.
func ordinalSuffix(number []byte) string {
	n := len(number)
	if last := number[n-1] - '1'; last < 3 && (n == 1 || number[n-2] != '1') {
		return [...]string{"st", "nd", "rd"}[last]
	}
	return "th"
}
