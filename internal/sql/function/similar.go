package function

import (
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

var (
	errEscapeLength error = pgerr.New(pgerr.InvalidEscapeSequence, "invalid escape string").
			WithHint("Escape string must be empty or one character.")
	errSeparators error = pgerr.New(pgerr.InvalidUseOfEscapeCharacter,
		"SQL regular expression may not contain more than two escape-double-quote separators")
)

// similarSpellings has what the characters of SIMILAR TO become outside brackets.
var similarSpellings = [utf8.RuneSelf]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}

// similarToRegexp rewrites a pattern of SIMILAR TO. What stands between its two
// separators becomes the one group, which gets as much of the text as it can.
func similarToRegexp(c *call, pattern, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errEscapeLength
	}
	separators := []string{"){1,1}?(", "){1,1}(?:"}
	var b brackets
	escaped := false
	c.buf = append(c.buf[:0], "^(?:"...)
	for i, r := range pattern {
		switch {
		case escaped && r == '"' && b.depth == 0:
			if len(separators) == 0 {
				return "", errSeparators
			}
			c.buf, separators, escaped = append(c.buf, separators[0]...), separators[1:], false
		case escaped:
			c.buf, b.filled, escaped = utf8.AppendRune(append(c.buf, '\\'), r), true, false
		case escape != "" && strings.HasPrefix(pattern[i:], escape):
			escaped = true
		case r < utf8.RuneSelf && similarSpellings[r] != "" && (b.depth == 0 || r == '\\'):
			c.buf, b.filled = append(c.buf, similarSpellings[r]...), true
		default:
			c.buf = utf8.AppendRune(c.buf, r)
			b.pass(r)
		}
	}
	c.buf = append(c.buf, ")$"...)
	return vector.Borrow(c.buf), nil
}

// brackets follows a pattern into and out of bracket expressions.
type brackets struct {
	depth int
	// filled says that the outermost has a member, so that ] closes it.
	negated, filled bool
}

func (b *brackets) pass(r rune) {
	switch {
	case r == '[' && b.depth == 0:
		*b = brackets{depth: 1}
	case r == '[':
		b.depth, b.filled = b.depth+1, true
	case r == ']' && b.filled && b.depth > 0:
		b.depth--
	case r == '^' && !b.negated:
		b.negated = true
	default:
		b.filled = true
	}
}
