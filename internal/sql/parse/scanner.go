// Package parse owns SQL text: it splits it into statements, fingerprints each
// for the plan cache, and turns it into a syntax tree. It accepts PostgreSQL's
// dialect, and refuses by name what Terrace does not have.
//
// No tree is deeper than MaxDepth, so its readers may recurse.
package parse

import "context"

// Scanner splits text into statements. It is meant to be reused: once its
// buffers have grown, it allocates only for a literal that has escapes.
//
// Statements with equal fingerprints have the same syntax tree, but for
// positions and for the Text of their literals.
type Scanner struct {
	// Start and End bound the current statement, without its semicolon.
	Start, End int
	// Fingerprint holds the statement's tokens and hint comments, with each
	// literal replaced by its class. It is valid until the next call of Next.
	Fingerprint []byte
	// Head is where the first token stands in Fingerprint, after any hints.
	Head int
	// Literals holds the statement's literals, and is valid for as long.
	Literals []Literal

	lexer lexer
}

// Reset starts the scanner on new text.
func (s *Scanner) Reset(text string) { s.lexer = lexer{text: text, rows: s.lexer.rows} }

// Next moves to the next statement that is not empty, and reports whether there
// is one. It fails only on a token that is malformed, or past MaxTokens.
func (s *Scanner) Next() (bool, error) {
	s.Head = 0
	l := &s.lexer
	l.rows = rowState{classes: l.rows.classes[:0]}
	fingerprint, literals := s.Fingerprint[:0], s.Literals[:0]
	empty := true
	for tokens := 0; ; tokens++ {
		kind := l.next()
		if len(fingerprint) == 0 {
			s.Start = l.start
		}
		if tokens >= MaxTokens && kind != tokenEnd && kind != ';' {
			return false, tooManyTokens(l.start)
		}
		switch kind {
		case tokenError:
			return false, l.err
		case tokenEnd, ';':
			if empty && kind == ';' {
				fingerprint, s.Head, tokens = fingerprint[:0], 0, -1
				continue
			}
			s.End, s.Fingerprint, s.Literals = l.start, fingerprint, literals
			return !empty, nil
		case tokenLiteral:
			fingerprint = append(fingerprint, byte(l.class))
			literals = append(literals, Literal{Pos: Pos(l.start), Text: l.value, Class: l.class})
		case tokenWord:
			fingerprint = append(appendLower(fingerprint, l.raw()), ' ')
		case tokenHint:
			if fingerprint = append(fingerprint, l.raw()...); empty {
				s.Head = len(fingerprint)
			}
			continue
		case tokenQuoted, tokenOperator, tokenParam, tokenCast:
			fingerprint = append(append(fingerprint, l.raw()...), ' ')
		default:
			fingerprint = append(fingerprint, byte(kind))
		}
		empty = false
	}
}

// Parse returns the syntax tree of the current statement.
func (s *Scanner) Parse() (Statement, error) {
	return Parse(s.lexer.text, s.Start)
}

// Parse returns the syntax tree of the statement that begins at an offset of
// text, and runs to a semicolon or to the end.
func Parse(text string, start int) (Statement, error) {
	return ParseContext(context.Background(), text, start)
}

// ParseContext is Parse that stops once ctx is done.
func ParseContext(ctx context.Context, text string, start int) (Statement, error) { //nolint:revive // The standard library's name for such a twin.
	return runAt(ctx, text, start, (*parser).statement)
}

// Expression returns the syntax tree of text that holds one expression.
func Expression(text string) (Expr, error) {
	return run(text, (*parser).expr)
}

// Names returns the names in a list with commas, such as a sort key.
func Names(text string) ([]Ident, error) {
	return run(text, func(p *parser) []Ident { return list(p, p.ident) })
}

func appendLower(b []byte, word string) []byte {
	for i := range len(word) {
		c := word[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		b = append(b, c)
	}
	return b
}
