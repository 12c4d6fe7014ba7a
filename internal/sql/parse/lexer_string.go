package parse

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

// quotedString reads a string whose opening quote is just before pos.
func (l *lexer) quotedString(escapes bool) tokenKind {
	// pieces stays nil while the value is a plain slice of the text.
	var pieces []byte
	for {
		rest := l.text[l.pos:]
		var n int
		if escapes {
			n = strings.IndexAny(rest, `'\`)
		} else {
			n = strings.IndexByte(rest, '\'')
		}
		if n < 0 || rest[n:] == `\` {
			return l.unterminated("quoted string")
		}
		l.pos += n + 1
		switch {
		case rest[n] == '\\':
			var err *pgerr.Error
			if pieces, err = l.escape(append(pieces, rest[:n]...)); err != nil {
				return l.fail(err)
			}
		case l.at(l.pos) == '\'':
			pieces = append(pieces, rest[:n+1]...)
			l.pos++
		case l.continuation():
			pieces = append(pieces, rest[:n]...)
		case pieces == nil:
			return l.stringLiteral(rest[:n])
		default:
			return l.stringLiteral(string(append(pieces, rest[:n]...)))
		}
	}
}

// continuation passes the opening quote of a string on a later line, which SQL
// joins to the one that has just ended.
func (l *lexer) continuation() bool {
	i := l.span(l.pos, space)
	for strings.HasPrefix(l.text[i:], "--") {
		i = l.span(l.lineEnd(i), space)
	}
	if l.at(i) != '\'' || !strings.ContainsAny(l.text[l.pos:i], "\n\r") {
		return false
	}
	l.pos = i + 1
	return true
}

func (l *lexer) stringLiteral(value string) tokenKind {
	if err := checkEncoding(value); err != nil {
		return l.fail(err)
	}
	l.value, l.class = value, String
	return tokenLiteral
}

func checkEncoding(text string) *pgerr.Error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			return pgerr.New(pgerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x%02x`, text[0])
		}
		text = text[size:]
	}
}

// escape appends what the text after a backslash stands for.
func (l *lexer) escape(b []byte) ([]byte, *pgerr.Error) {
	c := l.text[l.pos]
	if c == 'u' || c == 'U' {
		r, err := l.unicodeEscape()
		return utf8.AppendRune(b, r), err
	}
	if value, n := l.escapeDigits(8, 3); n > 0 {
		return append(b, byte(value)), nil
	}
	l.pos++
	if c == 'x' {
		if value, n := l.escapeDigits(16, 2); n > 0 {
			return append(b, byte(value)), nil
		}
	}
	if i := strings.IndexByte("bfnrtv", c); i >= 0 {
		c = "\b\f\n\r\t\v"[i]
	}
	return append(b, c), nil
}

// escapeDigits reads up to limit digits, and returns their value and number.
func (l *lexer) escapeDigits(base, limit int) (value uint64, n int) {
	for ; n < limit && l.pos < len(l.text); n++ {
		d, err := strconv.ParseUint(l.text[l.pos:l.pos+1], base, 8)
		if err != nil {
			break
		}
		value = value*uint64(base) + d
		l.pos++
	}
	return value, n
}

func (l *lexer) unicodeEscape() (rune, *pgerr.Error) {
	start := l.pos - 1
	r, err := l.codePoint()
	if err != nil {
		return 0, err
	}
	if utf16.IsSurrogate(r) {
		var low rune
		if l.at(l.pos) == '\\' && l.at(l.pos+1)|0x20 == 'u' {
			l.pos++
			if low, err = l.codePoint(); err != nil {
				return 0, err
			}
		}
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return 0, errorNear("invalid Unicode surrogate pair", l.text[start:l.pos]).At(start)
		}
	}
	if r == 0 || !utf8.ValidRune(r) {
		return 0, errorNear("invalid Unicode escape value", l.text[start:l.pos]).At(start)
	}
	return r, nil
}

func (l *lexer) codePoint() (rune, *pgerr.Error) {
	start, width := l.pos-1, 4
	if l.text[l.pos] == 'U' {
		width = 8
	}
	l.pos++
	value, n := l.escapeDigits(16, width)
	if n < width {
		return 0, pgerr.New(pgerr.InvalidEscapeSequence, "invalid Unicode escape").
			WithHint(`Unicode escapes must be \uXXXX or \UXXXXXXXX.`).At(start)
	}
	return rune(value), nil
}

func (l *lexer) quotedName() tokenKind {
	for {
		n := strings.IndexByte(l.text[l.pos:], '"')
		if n < 0 {
			return l.unterminated("quoted identifier")
		}
		if l.pos += n + 1; l.at(l.pos) != '"' {
			break
		}
		l.pos++
	}
	if l.value = l.text[l.start+1 : l.pos-1]; l.value == "" {
		return l.malformed("zero-length delimited identifier")
	}
	return tokenQuoted
}

// dollar reads a parameter or a dollar-quoted string.
func (l *lexer) dollar() tokenKind {
	if l.pos++; l.is(l.pos, digit) {
		if l.pos = l.span(l.pos, digit); l.is(l.pos, letter) {
			return l.junk("parameter")
		}
		return tokenParam
	}
	end := l.span(l.pos, letter|digit)
	if l.at(end) != '$' {
		return l.malformed("syntax error")
	}
	tag := l.text[l.start : end+1]
	value, _, found := strings.Cut(l.text[end+1:], tag)
	if !found {
		return l.unterminated("dollar-quoted string")
	}
	l.pos = l.start + len(value) + 2*len(tag)
	return l.stringLiteral(value)
}
