package explain

import (
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// expr writes an expression as SQL; nil gives the empty string.
func (d *describer) expr(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.Column:
		return d.column(e.ID)
	case *plan.Const:
		return d.value(e.Value, e.Of)
	case *plan.Param:
		return d.param(e)
	case *plan.Call:
		return d.call(e)
	case *plan.Compare:
		return fmt.Sprintf("%s %s %s", d.operand(e.Left), e.Op, d.operand(e.Right))
	case *plan.And:
		return d.conjunction(e.Terms)
	case *plan.Or:
		return join(e.Terms, " OR ", d.term)
	case *plan.Not:
		if test, ok := e.Input.(*plan.IsNull); ok {
			return d.operand(test.Input) + " IS NOT NULL"
		}
		return "NOT " + d.operand(e.Input)
	case *plan.IsNull:
		return d.operand(e.Input) + " IS NULL"
	case *plan.In:
		if e.Spreads() {
			return d.operand(e.Input) + " = ANY (" + d.list(e.List) + ")"
		}
		return d.operand(e.Input) + " IN (" + d.list(e.List) + ")"
	case *plan.Case:
		return "CASE " + join(e.Arms, " ", d.arm) + " ELSE " + d.expr(e.Else) + " END"
	case *plan.Coalesce:
		return "coalesce(" + d.list(e.Args) + ")"
	}
	return ""
}

func (d *describer) arm(a plan.Arm) string {
	return "WHEN " + d.expr(a.When) + " THEN " + d.expr(a.Then)
}

func (d *describer) list(exprs []plan.Expr) string { return join(exprs, ", ", d.expr) }

func (d *describer) conjunction(terms []plan.Expr) string {
	if len(terms) == 1 {
		return d.expr(terms[0])
	}
	return join(terms, " AND ", d.term)
}

// term writes an operand of AND or OR.
func (d *describer) term(e plan.Expr) string {
	switch e.(type) {
	case *plan.And, *plan.Or:
		return "(" + d.expr(e) + ")"
	}
	return d.expr(e)
}

// operand writes an operand of any other operator.
func (d *describer) operand(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.Column, *plan.Const, *plan.Param, *plan.Case, *plan.Coalesce:
		return d.expr(e)
	case *plan.Call:
		if !isOperator(e) {
			return d.expr(e)
		}
	}
	return "(" + d.expr(e) + ")"
}

func isOperator(call *plan.Call) bool { return call.Fn.Syntax == function.OperatorSyntax }

func (d *describer) call(e *plan.Call) string {
	switch {
	case e.Fn.Syntax == function.CastSyntax:
		return d.operand(e.Args[0]) + "::" + e.Of.String()
	case isOperator(e) && len(e.Args) == 1:
		return e.Fn.Name + d.operand(e.Args[0])
	case isOperator(e) && strings.Contains(e.Fn.Name, " "):
		return d.operand(e.Args[0]) + " " + e.Fn.Name + " (" + d.expr(e.Args[1]) + ")"
	case isOperator(e):
		return join(e.Args, " "+e.Fn.Name+" ", d.operand)
	}
	return e.Fn.Name + "(" + d.list(e.Args) + ")"
}

func (d *describer) param(e *plan.Param) string {
	slot := d.query.Slots.List[e.Slot]
	switch {
	case slot.Origin == plan.FromSubquery || slot.Origin == plan.FromRow:
		return letName(e.Slot)
	case e.Slot < len(d.opts.Slots):
		return d.value(d.opts.Slots[e.Slot], slot.Type)
	case slot.Origin == plan.FromParameter:
		return fmt.Sprintf("$%d", slot.Index+1)
	}
	return "?"
}

func (d *describer) value(v types.Value, t types.Type) string {
	switch {
	case v.IsNull():
		return "NULL"
	case t.Kind == types.Bool:
		return fmt.Sprint(v.Bool())
	}
	text := string(types.AppendText(nil, v, t, d.opts.Zone))
	if t.Kind.IsInteger() || t.Class() == types.DecimalClass || t.Class() == types.FloatClass {
		return text
	}
	return parse.QuoteText(text)
}
