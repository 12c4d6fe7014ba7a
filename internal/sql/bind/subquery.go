package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (b *binder) withoutSubqueries(clause string, bind func()) {
	b.noSubqueries = clause
	bind()
	b.noSubqueries = ""
}

// subquery binds a query within an expression.
func (b *binder) subquery(s *scope, at place, q *parse.Query) relation {
	if b.noSubqueries != "" {
		panic(errorAt(at, pgerr.FeatureNotSupported, "cannot use subquery in %s", b.noSubqueries))
	}
	b.tally.subqueries++
	mark := len(b.refs)
	r := fenced(b, "a subquery", true, func() relation {
		return lockingAs(b, nil, func() relation { return b.settled(b.query(s, q)) })
	})
	for _, ref := range b.refs[mark:] {
		if ref.level == s.level {
			b.captures[r.node] = append(b.captures[r.node], ref)
		}
	}
	return r
}

func (b *binder) scalarSubquery(s *scope, e *parse.Subquery) plan.Expr {
	r := b.subquery(s, e, e.Query)
	if len(r.fields) != 1 {
		panic(errorAt(e, pgerr.SyntaxError, "subquery must return only one column"))
	}
	b.labels[e] = r.fields[0].name
	return &plan.Subquery{Kind: plan.ScalarSubquery, Input: r.node, Value: r.fields[0].expr}
}

func (b *binder) quantified(s *scope, e *parse.Quantified) plan.Expr {
	r := b.subquery(s, e, e.Query)
	left := b.row(s, e.Arg)
	for _, o := range left {
		o.once()
	}
	right := b.rowOf(e, r, len(left))
	var test plan.Expr
	if op, ok := comparisons[e.Operator]; ok {
		if e.All {
			op = op.Negated()
		}
		test = b.compareRows(e, op, left, right)
	} else {
		if len(left) > 1 {
			panic(unsupported(e, "the operator "+e.Operator+" between rows"))
		}
		test = b.apply(e, e.Operator, left[0].use(), right[0].use())
		if test.Type().Kind != types.Bool {
			panic(errorAt(e, pgerr.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", test.Type().Kind))
		}
		test = negated(e.All, test)
	}
	return negated(e.All, &plan.Subquery{Kind: plan.AnySubquery, Input: r.node, Value: test})
}

// rowOf returns a subquery's columns, for comparison with a row of some width.
func (b *binder) rowOf(at parse.Expr, r relation, width int) (row []*operand) {
	switch {
	case len(r.fields) > width:
		panic(errorAt(at, pgerr.SyntaxError, "subquery has too many columns"))
	case len(r.fields) < width:
		panic(errorAt(at, pgerr.SyntaxError, "subquery has too few columns"))
	}
	for _, f := range r.fields {
		row = append(row, &operand{b: b, syntax: at, expr: f.expr})
	}
	return row
}
