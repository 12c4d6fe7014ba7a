package parse

import (
	"regexp"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// tokenKind is one of the constants below, or a punctuation character.
type tokenKind byte

const (
	tokenEnd tokenKind = iota + 128
	tokenError
	tokenWord
	tokenQuoted
	tokenLiteral
	tokenParam
	tokenOperator
	tokenCast
	tokenHint
)

// lexer reads one token at a time. The current one is text[start:pos].
type lexer struct {
	text       string
	start, pos int
	// value is that of a literal or of a quoted name.
	value string
	class Class
	err   *pgerr.Error
	// last and lastStart describe the token before, which decides whether a
	// minus sign belongs to a number.
	last               tokenKind
	lastStart, lastEnd int
	rows               rowState
}

type charClass uint8

const (
	space charClass = 1 << iota
	digit
	letter
	dollar
	symbol
	punctuation
)

var charClasses = func() (classes [256]charClass) {
	for class, chars := range map[charClass]string{
		space:       " \t\n\r\f\v",
		digit:       "0123456789",
		letter:      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
		dollar:      "$",
		symbol:      "+-*/<>=~!@#%^&|`?",
		punctuation: "(),;[]",
	} {
		for _, c := range chars {
			classes[c] = class
		}
	}
	for c := 128; c < len(classes); c++ {
		classes[c] = letter
	}
	return classes
}()

func (l *lexer) raw() string { return l.text[l.start:l.pos] }

// at returns the byte at i, or zero past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *lexer) is(i int, class charClass) bool { return charClasses[l.at(i)]&class != 0 }

// span returns the end of the run of characters of a class that begins at i.
func (l *lexer) span(i int, class charClass) int {
	text := l.text
	for i < len(text) && charClasses[text[i]]&class != 0 {
		i++
	}
	return i
}

func (l *lexer) next() tokenKind {
	l.start = l.span(l.pos, space)
	l.pos = l.start + 1
	kind, inRows := tokenKind(l.at(l.start)), l.rows.open
	if charClasses[kind] != punctuation {
		if kind = l.scan(); kind == tokenHint {
			return kind
		}
	}
	if inRows {
		l.rows.track(kind)
	}
	l.last, l.lastStart, l.lastEnd = kind, l.start, l.pos
	return kind
}

func (l *lexer) scan() tokenKind {
	for l.pos = l.start; l.start < len(l.text); l.pos = l.start {
		switch c := l.text[l.start]; {
		case c == '-' && l.at(l.start+1) == '-':
			l.pos = l.lineEnd(l.start)
		case c == '/' && l.at(l.start+1) == '*':
			if !l.blockComment() {
				return l.unterminated("/* comment")
			}
			if l.text[l.start+2] == '+' {
				return tokenHint
			}
		default:
			return l.token(c)
		}
		l.start = l.span(l.pos, space)
	}
	return tokenEnd
}

func (l *lexer) token(c byte) tokenKind {
	switch charClasses[c] {
	case digit:
		return l.number(l.start)
	case letter:
		return l.word()
	case dollar:
		return l.dollar()
	case symbol:
		if c == '-' && l.signedNumber() {
			return tokenLiteral
		}
		return l.operator()
	}
	l.pos++
	switch {
	case c == '\'':
		return l.quotedString(false)
	case c == '"':
		return l.quotedName()
	case c == '.' && l.is(l.pos, digit):
		return l.number(l.start)
	case c == ':' && l.at(l.pos) == ':':
		l.pos++
		return tokenCast
	case c == '.' || c == ':' || charClasses[c] == punctuation:
		return tokenKind(c)
	}
	return l.malformed("syntax error")
}

func (l *lexer) word() tokenKind {
	l.pos = l.span(l.start, letter|digit|dollar)
	if l.pos > l.start+1 {
		return l.trackWord()
	}
	prefix, c := l.text[l.start]|0x20, l.at(l.pos)
	switch {
	case c == '\'' && prefix == 'e':
		l.pos++
		return l.quotedString(true)
	case c == '\'' && (prefix == 'b' || prefix == 'x'):
		return l.fail(pgerr.Unsupported("a bit string"))
	case c == '\'' && prefix == 'n':
		return l.fail(pgerr.Unsupported("a national character string"))
	case c == '&' && prefix == 'u' && (l.at(l.pos+1) == '\'' || l.at(l.pos+1) == '"'):
		return l.fail(pgerr.Unsupported("U& quoting"))
	}
	return tokenWord
}

// operator follows PostgreSQL's rule, by which a<-1 has two operators: a name
// ends in + or - only if it has a character that SQL's own operators lack.
func (l *lexer) operator() tokenKind {
	const maxLength = 63
	end, standard := l.start, true
	for l.is(end, symbol) && end-l.start <= maxLength {
		if rest := l.text[end:]; strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "/*") {
			break
		}
		standard = standard && strings.IndexByte("+-*/<>=", l.text[end]) >= 0
		end++
	}
	for standard && end > l.start+1 && (l.text[end-1] == '+' || l.text[end-1] == '-') {
		end--
	}
	if l.pos = end; end-l.start > maxLength {
		return l.malformed("operator too long")
	}
	return tokenOperator
}

func (l *lexer) lineEnd(i int) int {
	if n := strings.IndexAny(l.text[i:], "\n\r"); n >= 0 {
		return i + n
	}
	return len(l.text)
}

// blockComment passes a comment, which may nest, and reports whether it ends.
func (l *lexer) blockComment() bool {
	for depth := 0; l.pos+1 < len(l.text); l.pos++ {
		switch l.text[l.pos : l.pos+2] {
		case "/*":
			depth++
			l.pos++
		case "*/":
			l.pos++
			if depth--; depth == 0 {
				l.pos++
				return true
			}
		}
	}
	return false
}

func (l *lexer) fail(err *pgerr.Error) tokenKind {
	l.err = err.At(l.start)
	return tokenError
}

func (l *lexer) malformed(problem string) tokenKind {
	return l.fail(errorNear(problem, l.raw()))
}

func (l *lexer) unterminated(what string) tokenKind {
	l.pos = len(l.text)
	return l.malformed("unterminated " + what)
}

// secret matches the rest of a URL or of a connection string, from where it may hold a password.
var secret = regexp.MustCompile(`(?is)(://|\bpassword\b[ =]).+`)

func errorNear(problem, text string) *pgerr.Error {
	text = secret.ReplaceAllString(text, "$1...")
	return pgerr.New(pgerr.SyntaxError, `%s at or near "%s"`, problem, strings.ToValidUTF8(text, "?"))
}
