package regex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

// charSet is the characters that one step of a pattern takes.
type charSet struct {
	runes   []rune
	classes []class
	negated bool
}

type class func(rune) bool

func (c class) not(r rune) bool { return !c(r) }

func (s *charSet) has(r rune) bool {
	return s.negated != (slices.Contains(s.runes, r) || slices.ContainsFunc(s.classes, func(c class) bool { return c(r) }))
}

// single returns the one character of s, which may be nil, if it has no more.
func (s *charSet) single() (rune, bool) {
	if s == nil || s.negated || s.classes != nil || len(s.runes) != 1 {
		return 0, false
	}
	return s.runes[0], true
}

func (s *charSet) add(r rune, folded bool) {
	if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); folded && lower != upper {
		s.runes = append(s.runes, lower, upper)
	} else {
		s.runes = append(s.runes, r)
	}
}

func (s *charSet) addRange(lo, hi rune, folded bool) {
	s.classes = append(s.classes, func(r rune) bool {
		for other := unicode.SimpleFold(r); folded && other != r; other = unicode.SimpleFold(other) {
			if lo <= other && other <= hi && (unicode.ToLower(other) == r || unicode.ToUpper(other) == r) {
				return true
			}
		}
		return lo <= r && r <= hi
	})
}

func isAlpha(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_Alphabetic) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsAlphanumeric reports whether r is in the class [[:alnum:]].
func IsAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return isDigit(r) || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return isAlpha(r)
}

func isWord(r rune) bool { return r == '_' || IsAlphanumeric(r) }

func isGraphic(r rune) bool {
	return !unicode.IsSpace(r) && (unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co))
}

func within(tables ...*unicode.RangeTable) class {
	return func(r rune) bool { return unicode.In(r, tables...) }
}

// namedClasses are those of the locale C.UTF-8.
var namedClasses = map[string]class{
	"alnum": IsAlphanumeric, "alpha": isAlpha, "digit": isDigit, "word": isWord, "graph": isGraphic,
	"space": unicode.IsSpace, "cntrl": unicode.IsControl, "xdigit": within(unicode.ASCII_Hex_Digit),
	"lower": within(unicode.Ll, unicode.Other_Lowercase), "upper": within(unicode.Lu, unicode.Other_Uppercase),
	"ascii": func(r rune) bool { return r < utf8.RuneSelf },
	"blank": func(r rune) bool { return r == ' ' || r == '\t' },
	"print": func(r rune) bool { return isGraphic(r) || unicode.Is(unicode.Zs, r) },
	"punct": func(r rune) bool { return !isAlpha(r) && unicode.In(r, unicode.P, unicode.S) },
}

var (
	errBrackets = invalid("brackets [] not balanced")
	errRange    = invalid("invalid character range")
)

func (p *parser) complement(s *charSet) *charSet {
	if s.negated = true; p.flags&stopAtLines != 0 {
		s.runes = append(s.runes, '\n')
	}
	return s
}

// bracket reads what follows an opening bracket.
func (p *parser) bracket() *charSet {
	s, negated, folded := new(charSet), p.take("^"), p.flags&foldCase != 0
	for first := true; first || !p.take("]"); first = false {
		if !first && p.seesRange() {
			panic(errRange)
		}
		lo, members := p.member()
		switch {
		case members != nil:
			s.classes = append(s.classes, members)
		case p.seesRange():
			p.next()
			hi, members := p.member()
			if members != nil || hi < lo {
				panic(errRange)
			}
			s.addRange(lo, hi, folded)
		default:
			s.add(lo, folded)
		}
	}
	if negated {
		return p.complement(s)
	}
	return s
}

func (p *parser) seesRange() bool {
	return strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]")
}

// member reads a character or a class within brackets.
func (p *parser) member() (rune, class) {
	switch {
	case p.rest == "":
		panic(errBrackets)
	case p.take("[."):
		return p.collatingElement(".]"), nil
	case p.take("[="):
		equivalents := new(charSet)
		equivalents.add(p.collatingElement("=]"), p.flags&foldCase != 0)
		return 0, equivalents.has
	case p.take("[:"):
		name := p.until(":]")
		if p.flags&foldCase != 0 && (name == "lower" || name == "upper") {
			name = "alpha"
		}
		if namedClasses[name] == nil {
			panic(invalid("invalid character class"))
		}
		return 0, namedClasses[name]
	case !p.take(`\`):
		return p.next(), nil
	}
	if members := p.escapedClass(); members != nil {
		return 0, members
	}
	if p.referenceNumber() != 0 {
		panic(errEscape)
	}
	return p.escapedCharacter(), nil
}

func (p *parser) until(end string) string {
	name, rest, ok := strings.Cut(p.rest, end)
	if p.rest = rest; !ok || rest == "" {
		panic(errBrackets)
	}
	return name
}

func (p *parser) collatingElement(end string) rune {
	name := p.until(end)
	r, size := utf8.DecodeRuneInString(name)
	switch {
	case name == "":
		panic(invalid("invalid collating element"))
	case size < len(name):
		panic(pgerr.Unsupported("a collating element given by its name"))
	}
	return r
}
