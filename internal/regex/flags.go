package regex

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Flags change how a pattern is read. The zero value is PostgreSQL's default.
type Flags uint8

const (
	foldCase Flags = 1 << iota
	// stopAtLines keeps . and [^…] from matching a newline.
	stopAtLines
	// anchorAtLines lets ^ and $ match at one.
	anchorAtLines
	expanded
	quoted
	// older asks for the syntax of POSIX's basic or extended expressions.
	older

	byLines = stopAtLines | anchorAtLines
)

// options gives what each option's letter clears, and then sets.
var options = map[rune]struct{ off, on Flags }{
	'b': {quoted, older}, 'e': {quoted, older}, 'q': {older, quoted},
	'c': {foldCase, 0}, 'i': {0, foldCase}, 't': {expanded, 0}, 'x': {0, expanded},
	'm': {0, byLines}, 'n': {0, byLines}, 'p': {byLines, stopAtLines}, 'w': {byLines, anchorAtLines}, 's': {byLines, 0},
}

// ParseFlags reads a function's flags, among which g asks for every match.
func ParseFlags(letters string) (flags Flags, global bool, err error) {
	for _, letter := range letters {
		option, ok := options[letter]
		if !ok && letter != 'g' {
			return 0, false, pgerr.New(pgerr.InvalidParameterValue, `invalid regular expression option: "%c"`, letter)
		}
		flags, global = flags&^option.off|option.on, global || !ok
	}
	return flags, global, nil
}

// prefixes reads what the start of a pattern may say about the rest.
func (p *parser) prefixes() {
	switch {
	case p.flags&quoted != 0:
		if p.flags&(expanded|byLines) != 0 {
			panic(invalid("invalid argument to regex function"))
		}
		return
	case p.take("***="):
		p.flags = p.flags&foldCase | quoted
		return
	case p.take("***:"):
		p.flags &^= older
	case p.take("***?"):
		panic(invalid("invalid regexp (reg version 0.8)"))
	}
	if rest, ok := strings.CutPrefix(p.rest, "(?"); ok && p.flags&older == 0 && strings.IndexFunc(rest, isAlpha) == 0 {
		letters, rest, closed := strings.Cut(rest, ")")
		for _, letter := range letters {
			option, ok := options[letter]
			if !ok || !closed {
				panic(invalid("invalid embedded option"))
			}
			p.flags = p.flags&^option.off | option.on
		}
		p.rest = rest
	}
	if p.flags&older != 0 {
		panic(pgerr.Unsupported("a basic or extended regular expression (option b or e)"))
	}
}
