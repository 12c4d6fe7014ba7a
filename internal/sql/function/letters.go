package function

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/regex"
	"github.com/terrace/terrace/internal/vector"
)

// letterFunctions rewrite a text character by character.
func letterFunctions() []*Function {
	return []*Function{
		mapping("lower", toLower), mapping("upper", caseMap{'a', unicode.ToUpper}), mapping("casefold", caseMap{'A', foldCase}),
		unary("initcap", text, text, initcap).infallible(),
		ternary("translate", text, text, text, text, translate).infallible(),
		unary("unistr", text, text, unistr),
		binary("normalize", text, text, text, normalize),
		binary("is_normalized", text, text, boolean, isNormalized).failsBy(1),
	}
}

// caseMap changes the case of texts.
type caseMap struct {
	// first is the first of the 26 letters of ASCII that change.
	first byte
	to    func(rune) rune
}

var toLower = caseMap{'A', unicode.ToLower}

// into returns the mapped text in the space of dst.
func (m caseMap) into(dst []byte, s string) []byte {
	dst = slices.Grow(dst[:0], len(s))[:len(s)]
	if kernel.FlipLetters(dst, s, m.first) {
		return dst
	}
	for at := kernel.LeadingASCII(s); at < len(s); at += kernel.LeadingASCII(s[at:]) {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r = m.to(r); utf8.RuneLen(r) != size {
			dst = dst[:at]
			for _, r := range s[at:] {
				dst = utf8.AppendRune(dst, m.to(r))
			}
			return dst
		}
		at += utf8.EncodeRune(dst[at:], r)
	}
	return dst
}

// mapCase makes c.buf the mapped text.
func (c *call) mapCase(m caseMap, s string) {
	first, rest := c.portion(s)
	if c.buf = m.into(c.buf, first); rest != "" {
		c.buf = slices.Grow(c.buf, len(rest))
	}
	for rest != "" {
		first, rest = c.portion(rest)
		c.form = m.into(c.form, first)
		c.buf = append(c.buf, c.form...)
	}
}

func mapping(name string, m caseMap) *Function {
	return unary(name, text, text, func(c *call, s string) (string, error) {
		c.mapCase(m, s)
		return vector.Borrow(c.buf), nil
	}).infallible()
}

// foldCase is Unicode's simple case folding, which for Cherokee alone goes to capitals.
func foldCase(r rune) rune {
	switch {
	case unicode.SimpleFold(r) == r:
		return r
	case unicode.Is(unicode.Cherokee, r):
		return unicode.ToUpper(r)
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func initcap(c *call, s string) (string, error) {
	c.buf = c.buf[:0]
	inWord := false
	for _, r := range s {
		if c.spend(1); inWord {
			c.buf = utf8.AppendRune(c.buf, unicode.ToLower(r))
		} else {
			c.buf = utf8.AppendRune(c.buf, unicode.ToUpper(r))
		}
		inWord = regex.IsAlphanumeric(r)
	}
	return vector.Borrow(c.buf), nil
}

// translation has what each character becomes: zero for itself, and negative for nothing.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune
	others   map[rune]rune
}

func (t *translation) compile(c *call, from, to string) {
	clear(t.others)
	*t = translation{others: t.others}
	rest := to
	for _, r := range from {
		c.spend(1)
		target, size := utf8.DecodeRuneInString(rest)
		if rest = rest[size:]; size == 0 {
			target = -1
		}
		switch {
		case t.of(r) != 0:
		case r < utf8.RuneSelf:
			t.ascii[r] = target
		default:
			t.others[r] = target
		}
	}
	t.from, t.to = strings.Clone(from), strings.Clone(to)
}

func (t *translation) of(r rune) rune {
	if r < utf8.RuneSelf {
		return t.ascii[r]
	}
	return t.others[r]
}

func translate(c *call, s, from, to string) (string, error) {
	if c.translation == nil {
		c.translation = &translation{others: map[rune]rune{}}
	}
	t := c.translation
	if from != t.from || to != t.to || from == "" {
		t.compile(c, from, to)
	}
	dst := c.buf[:0]
	for s != "" {
		var first string
		first, s = c.portion(s)
		for _, r := range first {
			if r = cmp.Or(t.of(r), r); r > 0 {
				dst = utf8.AppendRune(dst, r)
			}
		}
	}
	c.buf = dst
	return vector.Borrow(dst), nil
}

var errSurrogates error = pgerr.New(pgerr.SyntaxError, "invalid Unicode surrogate pair")

func unistr(c *call, s string) (string, error) {
	c.buf = c.buf[:0]
	var high rune
	for s != "" {
		if c.spend(1); s[0] != '\\' || strings.HasPrefix(s, `\\`) {
			if high != 0 {
				return "", errSurrogates
			}
			c.buf, s = append(c.buf, s[0]), strings.TrimPrefix(s, `\`)[1:]
			continue
		}
		r, rest, err := cutCodePoint(s[1:])
		switch s = rest; {
		case err != nil:
			return "", err
		case (high != 0) != (0xdc00 <= r && r <= 0xdfff):
			return "", errSurrogates
		case high != 0:
			c.buf, high = utf8.AppendRune(c.buf, utf16.DecodeRune(high, r)), 0
		case utf16.IsSurrogate(r):
			high = r
		default:
			c.buf = utf8.AppendRune(c.buf, r)
		}
	}
	if high != 0 {
		return "", errSurrogates
	}
	return vector.Borrow(c.buf), nil
}

// cutCodePoint reads what follows the backslash of an escape.
func cutCodePoint(s string) (r rune, rest string, err error) {
	digits := 4
	if marker := strings.IndexAny(s[:min(1, len(s))], "u+U"); marker == 0 {
		digits, s = 4+2*strings.IndexByte("u+U", s[0]), s[1:]
	}
	code, err := strconv.ParseUint(s[:min(digits, len(s))], 16, 32)
	switch {
	case err != nil || len(s) < digits:
		return 0, "", pgerr.New(pgerr.SyntaxError, "invalid Unicode escape").
			WithHint(`Unicode escapes must be \XXXX, \+XXXXXX, \uXXXX, or \UXXXXXXXX.`)
	case code == 0 || code > unicode.MaxRune:
		return 0, "", pgerr.New(pgerr.InvalidParameterValue, "invalid Unicode code point: %04X", code)
	}
	return rune(code), s[digits:], nil
}
