package parse

import (
	"context"
	"strings"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
)

// parser reports an error by panicking with a *pgerr.Error, which run returns.
type parser struct {
	ctx    context.Context
	text   string
	tokens []token
	at     int
	// hints holds the statement's hints, and selectHints those that follow a
	// SELECT, by the place of the next token.
	hints       []string
	selectHints map[int][]string
	// depth is the level being parsed, and deepest the lowest one that the
	// innermost open construct has reached.
	depth, deepest int
	// heights gives, by name, the most levels that an entry of a WITH has had.
	heights map[string]int
	// locks says that a locking clause has been read.
	locks bool
	// into is where a SELECT INTO goes, and intoAt the place of the one SELECT that may have that.
	into   *CreateTable
	intoAt int
}

// parsers saves growing a list of tokens for each large statement.
var parsers = sync.Pool{New: func() any { return new(parser) }}

const maxPooledTokens = 1 << 18

// run parses a text that is no statement of a client's, and so is not cancelled.
func run[T any](text string, rule func(*parser) T) (T, error) {
	return runAt(context.Background(), text, 0, rule)
}

func runAt[T any](ctx context.Context, text string, start int, rule func(*parser) T) (result T, err error) {
	defer pgerr.Recover(&err)
	p := parsers.Get().(*parser)
	p.ctx = ctx
	p.tokenize(text, start)
	tree := rule(p)
	p.expect(tokenEnd)
	clear(p.tokens)
	if *p = (parser{tokens: p.tokens[:0]}); cap(p.tokens) <= maxPooledTokens {
		parsers.Put(p)
	}
	return tree, nil
}

func (p *parser) peek() *token { return &p.tokens[p.at] }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) pos() Pos { return Pos(p.peek().start) }

// end returns the offset just past the last token that was read.
func (p *parser) end() Pos { return Pos(p.tokens[p.at-1].end) }

func (p *parser) next() *token {
	t := p.peek()
	if t.kind != tokenEnd {
		p.at++
		p.poll(p.at)
	}
	return t
}

func (p *parser) accept(kind tokenKind) bool {
	if p.peek().kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind) {
	if !p.accept(kind) {
		panic(p.unexpected())
	}
}

func (p *parser) acceptOperator(name string) bool {
	return p.peek().isOperator(name) && p.accept(tokenOperator)
}

// sees reports whether some keywords come next, in order.
func (p *parser) sees(words ...string) bool {
	for i, word := range words {
		if !p.ahead(i).is(word) {
			return false
		}
	}
	return true
}

// take passes some keywords if they all come next.
func (p *parser) take(words ...string) bool {
	if !p.sees(words...) {
		return false
	}
	p.at += len(words)
	return true
}

// takeAny passes one of some keywords and returns it, or else returns "".
func (p *parser) takeAny(words ...string) string {
	if !p.peek().is(words...) {
		return ""
	}
	return p.next().text
}

func (p *parser) need(words ...string) {
	for _, word := range words {
		p.needAny(word)
	}
}

func (p *parser) needAny(words ...string) string {
	if !p.peek().is(words...) {
		panic(p.unexpected())
	}
	return p.next().text
}

// needPhrase passes the first of some phrases that comes next, and returns it.
func (p *parser) needPhrase(phrases ...string) string {
	for _, phrase := range phrases {
		if p.take(strings.Fields(phrase)...) {
			return phrase
		}
	}
	panic(p.unexpected())
}

func (p *parser) unexpected() *pgerr.Error {
	t := p.peek()
	if t.start == t.end {
		return syntaxError(p.pos(), "syntax error at end of input")
	}
	return errorNear("syntax error", p.text[t.start:t.end]).At(t.start)
}

func syntaxError(at Pos, format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.SyntaxError, format, args...).At(at.Offset())
}

func (p *parser) unsupported(feature string) *pgerr.Error {
	return pgerr.Unsupported(feature).At(p.peek().start)
}

// refuse fails if one of some phrases comes next. It names the feature by the
// phrase, after a prefix.
func (p *parser) refuse(prefix string, phrases ...string) {
	t := p.peek()
	if t.kind != tokenWord {
		return
	}
	for _, phrase := range phrases {
		if strings.HasPrefix(phrase, t.text) && p.sees(strings.Fields(phrase)...) {
			panic(p.unsupported(prefix + strings.ToUpper(phrase)))
		}
	}
}

func (p *parser) name(excluded keyword) string {
	if !p.peek().isName(excluded) {
		panic(p.unexpected())
	}
	return p.next().text
}

// label reads a name in a place where any keyword is one.
func (p *parser) label() string { return p.name(0) }

func (p *parser) objectName() string { return p.name(notColumn) }

func (p *parser) ident() Ident { return Ident{Pos: p.pos(), Name: p.objectName()} }

func (p *parser) idents() []Ident { return parenthesized(p, p.ident) }

func (p *parser) optionalIdents() []Ident {
	if p.peek().kind != '(' {
		return nil
	}
	return p.idents()
}

func (p *parser) stringValue() string {
	if !p.peek().isString() {
		panic(p.unexpected())
	}
	return p.next().text
}

func (p *parser) tableName() TableName { return qualified(p.pos(), p.dottedName()) }

func (p *parser) dottedName() []string {
	parts := []string{p.objectName()}
	for p.accept('.') {
		parts = append(parts, p.label())
	}
	return parts
}

func qualified(at Pos, parts []string) TableName {
	var full [3]string
	if len(parts) > len(full) {
		panic(syntaxError(at, "improper qualified name (too many dotted names): %s", strings.Join(parts, ".")))
	}
	copy(full[len(full)-len(parts):], parts)
	return TableName{Pos: at, Database: full[0], Schema: full[1], Name: full[2]}
}

// list reads one or more items with commas between them.
func list[T any](p *parser, item func() T) []T { return appendList(nil, p, item) }

func appendList[T any](items []T, p *parser, item func() T) []T {
	items = append(items, item())
	for p.accept(',') {
		items = append(items, item())
	}
	return items
}

func parenthesized[T any](p *parser, item func() T) []T {
	p.expect('(')
	items := list(p, item)
	p.expect(')')
	return items
}
