package function

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// pattern is a compiled LIKE pattern: the pieces between its percent signs.
// Each matches a fixed number of characters, so taking the first place where
// it matches is never wrong, and nothing is ever tried again.
type pattern struct {
	source string
	pieces []piece
}

// piece is text in which anyChar stands for one character.
type piece struct {
	text string
	wild bool
}

// anyChar is a byte that no text holds.
const anyChar = 0

// compile makes p the pattern of source, unless it already is.
func (p *pattern) compile(source string, folded bool) error {
	if p.pieces != nil && source == p.source {
		return nil
	}
	p.source = strings.Clone(source)
	if folded {
		source = strings.Map(unicode.ToLower, source)
	}
	p.pieces = p.pieces[:0]
	var literal []byte
	for i := 0; i <= len(source); i++ {
		switch {
		case i == len(source) || source[i] == '%':
			if len(literal) > 0 || len(p.pieces) == 0 || i == len(source) {
				p.pieces = append(p.pieces, piece{string(literal), slices.Contains(literal, anyChar)})
			}
			literal = literal[:0]
		case source[i] == '_':
			literal = append(literal, anyChar)
		case source[i] != '\\':
			literal = append(literal, source[i])
		case i+1 == len(source):
			p.pieces = nil
			return pgerr.New(pgerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
		default:
			i++
			literal = append(literal, source[i])
		}
	}
	return nil
}

func (p *pattern) matchAll(env *Env, dst []int8, texts *vector.Vector, negated bool) {
	views, bytes := vector.Data[vector.View](texts), texts.Bytes()
	for row := range dst {
		dst[row] = 0
		if p.match(env, views[row].Text(bytes)) != negated {
			dst[row] = 1
		}
	}
}

func (p *pattern) match(env *Env, s string) bool {
	if len(s) >= stepsPerCheck {
		env.CheckCancel()
	}
	ok, last := true, len(p.pieces)-1
	if first := &p.pieces[0]; first.text != "" {
		s, ok = first.cutPrefix(s)
	}
	if !ok || last == 0 {
		return ok && s == ""
	}
	if final := &p.pieces[last]; final.text != "" {
		s, ok = final.cutSuffix(s)
	}
	for i := 1; ok && i < last; i++ {
		s, ok = p.pieces[i].after(env, s)
	}
	return ok
}

func (p *piece) cutPrefix(s string) (string, bool) {
	if !p.wild {
		return strings.CutPrefix(s, p.text)
	}
	for i := range len(p.text) {
		size := 1
		if p.text[i] == anyChar {
			_, size = utf8.DecodeRuneInString(s)
		}
		if s == "" || p.text[i] != anyChar && p.text[i] != s[0] {
			return "", false
		}
		s = s[size:]
	}
	return s, true
}

func (p *piece) cutSuffix(s string) (string, bool) {
	if !p.wild {
		return strings.CutSuffix(s, p.text)
	}
	start := splitPoint(s, -int64(utf8.RuneCountInString(p.text)), true)
	_, ok := p.cutPrefix(s[start:])
	return s[:start], ok
}

// after returns what follows the first match in s.
func (p *piece) after(env *Env, s string) (string, bool) {
	if !p.wild {
		if at := kernel.Index(s, p.text); at >= 0 {
			return s[at+len(p.text):], true
		}
		return "", false
	}
	steps := 0
	for i := range s {
		if rest, ok := p.cutPrefix(s[i:]); ok {
			return rest, true
		}
		if steps += len(p.text); steps >= stepsPerCheck {
			steps = 0
			env.CheckCancel()
		}
	}
	return "", false
}
