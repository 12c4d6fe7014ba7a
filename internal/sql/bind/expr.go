package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// expr binds an expression. The result may be a *literal, which must pass
// through settle or a conversion before it stands in a plan.
func (b *binder) expr(s *scope, e parse.Expr) plan.Expr {
	b.poll()
	b.tally.exprs++
	switch e := e.(type) {
	case *parse.Const, *parse.Null:
		return &literal{syntax: e}
	case *parse.Param:
		return b.param(e)
	case *parse.Bool:
		return plan.Bool(e.Value)
	case *parse.ColumnRef:
		if b.stored != nil {
			return b.storedColumn(s, e)
		}
		return b.columnRef(s, e)
	case *parse.Operator:
		return b.operator(s, e)
	case *parse.Call:
		value := b.call(s, e)
		if call := setCall(value); call != nil {
			return b.setValue(s, e, call)
		}
		return value
	case *parse.Field:
		return b.selectField(s, e)
	case *parse.Grouping:
		return b.groupingCall(s, e)
	case *parse.Cast:
		return b.cast(s, e)
	case *parse.Array:
		return b.array(s, e, types.Type{})
	case *parse.ArraySubquery:
		return b.arraySubquery(s, e)
	case *parse.Subscripted:
		return b.subscripted(s, e)
	case *parse.Case:
		return withoutSeries(s, "in CASE", func() plan.Expr { return b.caseExpr(s, e) })
	case *parse.Subquery:
		return b.scalarSubquery(s, e)
	case *parse.Row:
		return b.rowValue(s, e)
	case *parse.Default:
		panic(errorAt(e, pgerr.SyntaxError, "DEFAULT is not allowed in this context"))
	}
	return b.predicate(s, e)
}

func (b *binder) predicate(s *scope, e parse.Expr) plan.Expr {
	switch e := e.(type) {
	case *parse.Logical:
		return b.logical(s, e)
	case *parse.Not:
		return &plan.Not{Input: b.condition(s, "NOT", e.Arg)}
	case *parse.Is:
		return b.is(s, e)
	case *parse.Distinct:
		sides := b.comparands(s, e.Left, e.Right)
		return b.compareRows(e, plan.Distinct, sides[0], sides[1])
	case *parse.Between:
		return b.between(s, e)
	case *parse.In:
		return b.in(s, e)
	case *parse.Quantified:
		return b.quantified(s, e)
	case *parse.QuantifiedArray:
		return b.quantifiedArray(s, e)
	case *parse.Exists:
		return &plan.Subquery{Kind: plan.ExistsSubquery, Input: b.subquery(s, e, e.Query).node}
	}
	panic(pgerr.Internal("cannot bind %T", e))
}

func (b *binder) exprs(s *scope, list []parse.Expr) []plan.Expr {
	bound := make([]plan.Expr, len(list))
	for i, e := range list {
		bound[i] = b.expr(s, e)
	}
	return bound
}

// condition binds the boolean argument of a construct.
func (b *binder) condition(s *scope, construct string, e parse.Expr) plan.Expr {
	return b.argument(construct, b.expr(s, e), types.Bool, e)
}

// argument converts e to the kind that a construct needs.
func (b *binder) argument(construct string, e plan.Expr, kind types.Kind, syntax parse.Expr) plan.Expr {
	converted := b.convert(e, types.Of(kind), function.Assignment)
	if converted == nil {
		panic(errorAt(start(syntax), pgerr.DatatypeMismatch,
			"argument of %s must be type %s, not type %s", construct, kind, e.Type().Kind))
	}
	return converted
}

func (b *binder) logical(s *scope, e *parse.Logical) plan.Expr {
	name, combine := "AND", and
	if e.Or {
		name, combine = "OR", or
	}
	terms := make([]plan.Expr, len(e.Args))
	for i, arg := range e.Args {
		terms[i] = b.condition(s, name, arg)
	}
	return combine(terms...)
}

func and(terms ...plan.Expr) plan.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	flat := make([]plan.Expr, 0, len(terms))
	for _, term := range terms {
		flat = append(flat, conjuncts(term)...)
	}
	return &plan.And{Terms: flat}
}

func or(terms ...plan.Expr) plan.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	return &plan.Or{Terms: terms}
}

func negated(not bool, e plan.Expr) plan.Expr {
	if not {
		return &plan.Not{Input: e}
	}
	return e
}

func (b *binder) is(s *scope, e *parse.Is) plan.Expr {
	if e.Test == parse.IsNull {
		var terms []plan.Expr
		for _, o := range b.row(s, e.Arg) {
			if o.expr.Type().Kind == types.Record && !isRow(e.Arg) {
				return b.recordIsNull(o.use(), e.Not)
			}
			terms = append(terms, negated(e.Not, &plan.IsNull{Input: b.settle(o.use())}))
		}
		return and(terms...)
	}
	construct, op := "IS ", plan.NotDistinct
	if e.Not {
		construct, op = "IS NOT ", plan.Distinct
	}
	arg := b.condition(s, construct+string(e.Test), e.Arg)
	if e.Test == parse.IsUnknown {
		return negated(e.Not, &plan.IsNull{Input: arg})
	}
	return &plan.Compare{Op: op, Left: arg, Right: plan.Bool(e.Test == parse.IsTrue)}
}

func (b *binder) caseExpr(s *scope, e *parse.Case) plan.Expr {
	var subject *operand
	if e.Operand != nil {
		subject = b.operand(s, e.Operand).once()
		subject.expr = b.settle(subject.expr)
	}
	// ELSE comes first, as it weighs most in the choice of a type.
	results := []field{{expr: &literal{syntax: &parse.Null{Pos: e.Pos}}, at: e}}
	c := &plan.Case{Arms: make([]plan.Arm, len(e.Whens))}
	for i, when := range e.Whens {
		if subject == nil {
			c.Arms[i].When = b.condition(s, "CASE/WHEN", when.Cond)
		} else {
			c.Arms[i].When = b.compare(when, plan.Eq, subject.use(), b.expr(s, when.Cond))
		}
		results = append(results, b.field(s, when.Then))
	}
	if e.Else != nil {
		results[0] = b.field(s, e.Else)
	}
	values, t := b.unify("CASE", results)
	c.Else, c.Of = values[0], t
	for i := range c.Arms {
		c.Arms[i].Then = values[i+1]
	}
	return c
}

func (b *binder) field(s *scope, e parse.Expr) field { return field{expr: b.expr(s, e), at: start(e)} }
