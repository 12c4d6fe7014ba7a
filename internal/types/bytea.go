package types

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

// UUIDBytes is the length of a uuid.
const UUIDBytes = 16

func appendHex(dst []byte, s string) []byte { return hex.AppendEncode(dst, []byte(s)) }

func hexDigit(c byte) (byte, bool) {
	if isDigit(c) {
		return c - '0', true
	}
	return c | 0x20 - 'a' + 10, c|0x20-'a' < 6
}

// parseUUID reads 32 digits, perhaps in braces and with a hyphen after any four.
func parseUUID(text string) (string, error) {
	s := text
	if len(s) > 1 && s[0] == '{' && s[len(s)-1] == '}' {
		s = s[1 : len(s)-1]
	}
	var id [UUIDBytes]byte
	for i := range id {
		if i > 0 && i%2 == 0 {
			s = strings.TrimPrefix(s, "-")
		}
		high, highOK := hexDigit(byteAt(s, 0))
		low, lowOK := hexDigit(byteAt(s, 1))
		if !highOK || !lowOK {
			return "", invalidSyntax(UUID, text)
		}
		id[i], s = high<<4|low, s[2:]
	}
	if s != "" {
		return "", invalidSyntax(UUID, text)
	}
	return string(id[:]), nil
}

func appendUUID(dst []byte, s string) []byte {
	var id [UUIDBytes]byte
	copy(id[:], s)
	dst = hex.AppendEncode(dst, id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		dst = hex.AppendEncode(append(dst, '-'), group)
	}
	return dst
}

func parseBytea(text string) (string, error) {
	decode := AppendUnescaped
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		decode, text = AppendUnhexed, digits
	}
	decoded, err := decode(make([]byte, 0, len(text)), text)
	return string(decoded), err
}

// AppendUnhexed appends the bytes that pairs of hexadecimal digits stand for.
func AppendUnhexed(dst []byte, s string) ([]byte, error) {
	for s = strings.TrimLeft(s, " \t\r\n"); s != ""; s = strings.TrimLeft(s[2:], " \t\r\n") {
		var b byte
		for i := range 2 {
			if i == len(s) {
				return dst, pgerr.New(pgerr.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
			}
			digit, ok := hexDigit(s[i])
			if !ok {
				r, _ := utf8.DecodeRuneInString(s[i:])
				return dst, pgerr.New(pgerr.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
			}
			b = b<<4 | digit
		}
		dst = append(dst, b)
	}
	return dst, nil
}

// AppendUnescaped appends the bytes of a bytea in the format named escape.
func AppendUnescaped(dst []byte, s string) ([]byte, error) {
	for {
		plain, rest, found := strings.Cut(s, `\`)
		dst = append(dst, plain...)
		switch b, isOctal := octalByte(rest); {
		case !found:
			return dst, nil
		case isOctal:
			dst, s = append(dst, b), rest[3:]
		case byteAt(rest, 0) == '\\':
			dst, s = append(dst, '\\'), rest[1:]
		default:
			return dst, pgerr.New(pgerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
	}
}

// octalByte reads three octal digits at the start of s.
func octalByte(s string) (byte, bool) {
	a, b, c := byteAt(s, 0)-'0', byteAt(s, 1)-'0', byteAt(s, 2)-'0'
	return a<<6 | b<<3 | c, a < 4 && b < 8 && c < 8
}

// internalChars holds each "char" as its text form, which is how it is held.
var internalChars = func() (forms [256]string) {
	for c := 1; c < len(forms); c++ {
		if forms[c] = string(rune(c)); c >= utf8.RuneSelf {
			forms[c] = fmt.Sprintf(`\%03o`, c)
		}
	}
	return forms
}()

// InternalCharOf returns the "char" that stands for a byte.
func InternalCharOf(c byte) string { return internalChars[c] }

// InternalCharByte returns the byte that a text stands for as a "char".
func InternalCharByte(s string) byte {
	if len(s) == 4 && s[0] == '\\' {
		if b, ok := octalByte(s[1:]); ok {
			return b
		}
	}
	return byteAt(s, 0)
}
