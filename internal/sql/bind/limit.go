package bind

import (
	"cmp"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (b *binder) limit(s *scope, q *parse.Query, r relation) relation {
	if _, null := q.Limit.(*parse.Null); null && q.WithTies {
		panic(pgerr.New(pgerr.InvalidRowCountInLimit, "row count cannot be null in FETCH FIRST ... WITH TIES clause"))
	}
	mark := len(b.refs)
	offset, count := b.rowCount(s, "OFFSET", q.Skip), b.rowCount(s, "LIMIT", q.Limit)
	if q.WithTies || len(b.refs) > mark {
		r.node = b.limitByRank(r.node, s.level.order, count, offset, q.WithTies)
	} else if count != nil || offset != nil {
		r.node = plan.NewNode(&plan.Limit{Count: count, Offset: offset}, r.node)
	}
	return r
}

func (b *binder) rowCount(s *scope, clause string, e parse.Expr) plan.Expr {
	if _, null := e.(*parse.Null); null || e == nil {
		return nil
	}
	return b.withoutVariables(s, clause, clause, func() plan.Expr { return b.argument(clause, b.expr(s, e), types.Int8, e) })
}

// limitByRank is a limit that keeps ties, or that reads an enclosing query.
func (b *binder) limitByRank(input *plan.Node, order []plan.SortKey, count, offset plan.Expr, ties bool) *plan.Node {
	of, op := types.Of(types.Int8), &plan.Window{OrderBy: order}
	number := func(fn plan.WindowFunc) plan.Expr {
		call := plan.WindowCall{Func: fn}
		column := b.newField("", call.Name(), of, nowhere)
		call.ID = column.id()
		op.Calls = append(op.Calls, call)
		return column.expr
	}
	var null plan.Expr = &plan.Const{Of: of}
	var conditions []plan.Expr
	p := projection{b: b}
	if offset != nil {
		if offset = (&plan.Coalesce{Args: []plan.Expr{offset, bigint(0)}, Of: of}); !plan.IsConstant(offset) {
			offset = p.compute(field{name: "offset", expr: offset}).expr
		}
		conditions = append(conditions, &plan.Compare{Op: plan.Gt, Left: number(plan.RowNumber), Right: offset})
	}
	ranking := plan.RowNumber
	if ties {
		ranking = plan.Rank
	}
	last := b.invoke(function.LastRank, []plan.Expr{cmp.Or(count, null), cmp.Or(offset, null)}, of)
	if len(order) > 0 && plan.IsConstant(last) {
		op.Top = last
	}
	conditions = append([]plan.Expr{&plan.Compare{Op: plan.Le, Left: number(ranking), Right: last}}, conditions...)
	node := b.filter(p.over(plan.NewNode(op, input)), and(conditions...))
	if len(order) > 0 {
		node = plan.NewNode(&plan.Sort{Keys: order}, node)
	}
	return node
}
