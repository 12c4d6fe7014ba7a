package parse

import "strings"

func (p *parser) createView(replace, temporary bool) *CreateView {
	s := &CreateView{Replace: replace, Temporary: temporary, Name: p.tableName(), Columns: p.optionalIdents()}
	if p.take("with") {
		s.Options = parenthesized(p, p.tableOption)
	}
	p.need("as")
	const spaces = " \t\n\r\f\v"
	rest := strings.TrimLeft(p.text[p.end():], spaces)
	s.Start, s.Query = Pos(len(p.text)-len(rest)), p.query()
	p.refuse("a view ", "with check option", "with local check option", "with cascaded check option")
	s.Text = strings.Clone(strings.TrimRight(p.text[s.Start:p.pos()], spaces))
	if err := checkEncoding(s.Text); err != nil {
		panic(err)
	}
	return s
}

// Extent says how large a text is.
type Extent struct{ Tokens, Depth int }

func (p *parser) extent() Extent { return Extent{Tokens: len(p.tokens), Depth: p.deepest} }

// ViewQuery returns the syntax tree of a view's text.
func ViewQuery(text string) (q *Query, size Extent, err error) {
	q, err = run(text, func(p *parser) *Query {
		q := p.query()
		q.Hints, size = p.hints, p.extent()
		return q
	})
	return q, size, err
}

// Condition returns the syntax tree of a policy's text.
func Condition(text string) (e Expr, size Extent, err error) {
	e, err = run(text, func(p *parser) Expr {
		e := p.expr()
		size = p.extent()
		return e
	})
	return e, size, err
}
