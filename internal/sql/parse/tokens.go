package parse

import (
	"strings"
	"unicode/utf8"
)

// maxName is the most bytes of a name that count, as in PostgreSQL.
const maxName = 63

type token struct {
	kind  tokenKind
	class Class
	// opensQuery is set on a parenthesis that holds a query and nothing else.
	opensQuery bool
	// index is a literal's place among the literals, and for an opening
	// parenthesis that of the token that closes it.
	index      int32
	start, end int
	// text is a word in lower case, or the value of a name or literal.
	text string
}

// tokenize reads the tokens of one statement, and adds a tokenEnd.
func (p *parser) tokenize(text string, start int) {
	p.text = text
	l := lexer{text: text, pos: start}
	var literals int32
	for tokens := 0; ; tokens++ {
		t := token{kind: l.next()}
		t.start, t.end = l.start, l.pos
		if p.poll(tokens); tokens >= MaxTokens && t.kind != tokenEnd && t.kind != ';' {
			panic(tooManyTokens(t.start))
		}
		switch t.kind {
		case tokenError:
			panic(l.err)
		case tokenHint:
			p.addHint(l.raw())
			continue
		case tokenEnd, ';':
			t.kind = tokenEnd
			p.tokens = matchParentheses(append(p.tokens, t))
			return
		case tokenLiteral:
			t.text, t.class, t.index = l.value, l.class, literals
			literals++
		case tokenWord:
			t.text = checkedName(lower(l.raw()), t.start)
		case tokenQuoted:
			t.text = checkedName(strings.ReplaceAll(l.value, `""`, `"`), t.start)
		default:
			t.text = l.raw()
		}
		p.tokens = append(p.tokens, t)
	}
}

func (p *parser) addHint(comment string) {
	hint := strings.Clone(strings.ToValidUTF8(comment[len("/*+"):len(comment)-len("*/")], "?"))
	at := len(p.tokens)
	if at == 0 || !p.tokens[at-1].is("select") {
		p.hints = append(p.hints, hint)
		return
	}
	if p.selectHints == nil {
		p.selectHints = map[int][]string{}
	}
	p.selectHints[at] = append(p.selectHints[at], hint)
}

func lower(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return word
	}
	return string(appendLower(make([]byte, 0, maxName), word))
}

// checkedName returns a copy, since a name may outlive a large text.
func checkedName(name string, offset int) string {
	if err := checkEncoding(name); err != nil {
		panic(err.At(offset))
	}
	return strings.Clone(clip(name, maxName))
}

// DerivedName returns the name that PostgreSQL gives to a part of a table, such
// as orders_id_key. It shortens the longer of table and columns, which may be
// empty, until all fits.
func DerivedName(table, columns, label string) string {
	if columns == "" {
		return clip(table, maxName-len(label)-1) + "_" + label
	}
	room := maxName - len(label) - 2
	kept := max((room+1)/2, room-len(columns))
	return clip(table, kept) + "_" + clip(columns, room-min(kept, len(table))) + "_" + label
}

func clip(name string, length int) string {
	end := min(len(name), length)
	for end < len(name) && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end]
}

// matchParentheses settles in one pass what would otherwise take backtracking:
// ((SELECT 1) UNION SELECT 2) holds a query, and ((SELECT 1) + 2) does not.
func matchParentheses(tokens []token) []token {
	last := int32(len(tokens) - 1)
	var closers []int32
	for i := last; i >= 0; i-- {
		switch t := &tokens[i]; t.kind {
		case ')':
			closers = append(closers, i)
		case '(':
			t.index = last
			if n := len(closers); n > 0 {
				t.index, closers = closers[n-1], closers[:n-1]
			}
			inner := &tokens[i+1]
			if inner.opensQuery {
				after := &tokens[min(inner.index+1, last)]
				t.opensQuery = after.kind == ')' ||
					after.is("union", "intersect", "except", "order", "limit", "offset", "fetch", "for")
			} else {
				t.opensQuery = inner.is("select", "with", "table") || inner.is("values") && tokens[i+2].kind == '('
			}
		}
	}
	return tokens
}

// is reports whether t is one of some keywords.
func (t *token) is(words ...string) bool {
	if t.kind == tokenWord {
		for _, word := range words {
			if t.text == word {
				return true
			}
		}
	}
	return false
}

// isName reports whether t is a name, given the keywords that cannot be one.
func (t *token) isName(excluded keyword) bool {
	return t.kind == tokenQuoted || t.kind == tokenWord && keywords[t.text]&excluded == 0
}

func (t *token) isString() bool { return t.kind == tokenLiteral && t.class == String }

func (t *token) isOperator(name string) bool { return t.kind == tokenOperator && t.text == name }
