package regex

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

var errEscape = invalid(`invalid escape \ sequence`)

var (
	escapedChecks     = map[byte]check{'A': textStart, 'Z': textEnd, 'm': wordStart, 'M': wordEnd, 'y': wordEdge, 'Y': notWordEdge}
	escapedCharacters = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	escapedClasses    = map[byte]class{
		'd': isDigit, 's': unicode.IsSpace, 'w': isWord, 'D': class(isDigit).not, 'S': class(unicode.IsSpace).not, 'W': class(isWord).not,
	}
)

// escaped reads what follows a backslash outside brackets.
func (p *parser) escaped() *node {
	if members := p.escapedClass(); members != nil {
		return oneOf(&charSet{classes: []class{members}})
	}
	if c, ok := escapedChecks[p.rest[0]]; ok {
		p.next()
		return constrain(c)
	}
	index := p.referenceNumber()
	if index == 0 {
		return p.character(p.escapedCharacter())
	}
	if p.looking || index > len(p.groups) || p.groups[index-1] == nil {
		panic(invalid("invalid backreference number"))
	}
	target := p.groups[index-1]
	return &node{op: reference, traits: refers, index: index, parts: []*node{target}, size: target.size}
}

// escapedClass takes the letter of a class after a backslash, if one is there.
func (p *parser) escapedClass() class {
	if p.rest == "" {
		panic(errEscape)
	}
	class := escapedClasses[p.rest[0]]
	if class != nil {
		p.next()
	}
	return class
}

// referenceNumber takes the digits of a back reference, or returns zero. Several
// digits that name no group are a character in octal.
func (p *parser) referenceNumber() int {
	rest := strings.TrimLeftFunc(p.rest, isDigit)
	digits := p.rest[:len(p.rest)-len(rest)]
	n, err := strconv.Atoi(digits)
	if err != nil || digits[0] == '0' || len(digits) > 1 && n > len(p.groups) {
		return 0
	}
	p.rest = rest
	return n
}

func (p *parser) escapedCharacter() rune {
	if p.seesDigit() {
		if p.rest[0] > '3' {
			return p.code(8, 1, 2)
		}
		return p.code(8, 1, 3)
	}
	switch r := p.next(); {
	case r > unicode.MaxASCII || !isAlpha(r):
		return r
	case r == 'c' && p.rest != "":
		return p.next() & 0x1f
	case r == 'u':
		return p.code(16, 4, 4)
	case r == 'U':
		return p.code(16, 8, 8)
	case r == 'x':
		return p.code(16, 1, maxCount)
	case escapedCharacters[r] != 0:
		return escapedCharacters[r]
	}
	panic(errEscape)
}

// code reads a character's number, of least to most digits.
func (p *parser) code(base, least, most int) rune {
	n := 0
	for ; n < min(most, len(p.rest)); n++ {
		if _, err := strconv.ParseUint(p.rest[n:n+1], base, 8); err != nil {
			break
		}
	}
	code, err := strconv.ParseInt(p.rest[:n], base, 32)
	if err != nil || n < least || code == math.MaxInt32 {
		panic(errEscape)
	}
	p.rest = p.rest[n:]
	return rune(code)
}
