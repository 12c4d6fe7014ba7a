package types

import (
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
)

const maxNameBytes = 63

// Unpadded is the type as which chars are compared. Like a char(n) it holds no
// trailing spaces, but it has no length to put them back.
var Unpadded = withTypmod(Char, headerSize)

// HoldsPadding reports whether t is a char without a length, or an array of such. Its
// values keep their trailing spaces, which comparisons must then ignore.
func (t Type) HoldsPadding() bool { return t.Mod == 0 && t.Kind.Elem() == Char }

// CheckText fails unless s is UTF-8 without a zero byte.
func CheckText(s string) error {
	if utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(s)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		s = s[size:]
	}
	announced := bits.LeadingZeros8(^s[0])
	if announced < 2 || announced > utf8.UTFMax {
		announced = 1
	}
	sequence := fmt.Sprintf("% #x", s[:min(announced, len(s))])
	return pgerr.New(pgerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": %s`, sequence)
}

// FitText returns the prefix of s that a column of type t holds. Only spaces
// may be cut to make it fit, and a char(n) loses all trailing ones.
func FitText(s string, t Type) (string, error) {
	fitted := TruncateText(s, t)
	if len(fitted) < len(s) && strings.TrimLeft(s[len(fitted):], " ") != "" {
		return "", pgerr.New(pgerr.StringDataRightTruncation, "value too long for type %s", t)
	}
	return fitted, nil
}

// TruncateText returns the prefix of s that an explicit cast to t gives.
func TruncateText(s string, t Type) string {
	switch {
	case t.Kind == InternalChar:
		return InternalCharOf(InternalCharByte(s))
	case t.Kind == Name && len(s) > maxNameBytes:
		return strings.ToValidUTF8(s[:maxNameBytes], "")
	}
	if length, ok := t.Length(); ok && len(s) > length {
		s = s[:CharOffset(s, length)]
	}
	for t.Kind == Char && t.Mod != 0 && s != "" && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// CharOffset returns the bytes that the first n characters of s take, or all
// of them if it has fewer.
func CharOffset(s string, n int) int {
	if n >= len(s) {
		return len(s)
	}
	plain := kernel.LeadingASCII(s[:max(n, 0)])
	for i, n := plain, n-plain; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			if n <= 0 {
				return i
			}
			n--
		}
	}
	return len(s)
}

// Padding returns how many spaces follow text in the output of a char(n).
func Padding(text []byte, t Type) int {
	if length, ok := t.Length(); ok && t.Kind == Char {
		return max(length-utf8.RuneCount(text), 0)
	}
	return 0
}

// AppendPadding appends the Padding of text.
func AppendPadding(dst, text []byte, t Type) []byte {
	return appendRepeated(dst, ' ', Padding(text, t))
}
