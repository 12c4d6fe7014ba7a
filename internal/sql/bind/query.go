package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// query binds a query that stands within outer.
func (b *binder) query(outer *scope, q *parse.Query) relation {
	defer b.addHints(q.Hints, len(b.items))
	outer = b.with(outer, q.With)
	s, mark := b.open(outer), len(b.refs)
	defer b.forget(s.level, mark)
	s.level.locking = q.Locking

	var r relation
	switch body := q.Body.(type) {
	case *parse.Select:
		return b.limit(s, q, b.selectBody(s, q, body))
	case *parse.Values:
		r = b.values(s, body)
	case *parse.SetOp:
		b.refuseLocking(s.level, true, "UNION/INTERSECT/EXCEPT")
		r = b.setOperation(outer, body)
	}
	if q.OrderBy != nil {
		s.ranges = []*rangeVar{newRange("", r.fields)}
		list := &selectList{b: b, scope: s, fields: slices.Clone(r.fields), shown: len(r.fields)}
		order := list.order(q.OrderBy)
		if _, ok := q.Body.(*parse.SetOp); ok && len(list.fields) > list.shown {
			panic(errorAt(list.fields[list.shown].at, pgerr.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
				WithDetail("Only result column names can be used, not expressions or functions."))
		}
		r = list.result(list.sort(list.project(list.group(r.node, groupBy{})), order))
	}
	return b.limit(s, q, r)
}

func (b *binder) selectBody(s *scope, q *parse.Query, body *parse.Select) relation {
	defer b.addHints(body.Hints, len(b.items))
	node := b.from(s, body.From)
	s.level.windows.named = body.Windows
	list := b.selectList(s, body.Targets)
	node = b.filter(node, b.clause(s, "WHERE", body.Where))
	list.having = b.having(s, body.Having)
	order := list.order(q.OrderBy)
	by := list.groupClause(body)
	distinctOn := list.distinctOn(body.DistinctOn, order)
	if body.Distinct {
		list.checkDistinct()
	}
	b.windowClause(s)
	b.checkLocking(s, body)

	node = list.group(node, by)
	if !body.Distinct && distinctOn == nil && list.expandsLast(order) {
		return list.result(list.project(list.sortAhead(node, order)))
	}
	node = list.project(node)
	if body.Distinct {
		r := b.distinct(relation{node: node, fields: list.fields})
		node, list.fields = r.node, r.fields
	}
	if distinctOn != nil {
		return list.result(list.firstOfEach(node, distinctOn, order))
	}
	return list.result(list.sort(node, order))
}

// clause binds the condition of a clause, if there is one.
func (b *binder) clause(s *scope, name string, e parse.Expr) plan.Expr {
	if e == nil {
		return nil
	}
	return within(s, name, func() plan.Expr { return b.condition(s, name, e) })
}

func (b *binder) having(s *scope, e parse.Expr) plan.Expr {
	if e == nil {
		return nil
	}
	condition := withoutSeries(s, "in HAVING", func() plan.Expr { return b.condition(s, "HAVING", e) })
	b.refuseWindows(s.level, []plan.Expr{condition}, pgerr.WindowingError, "window functions are not allowed in HAVING")
	return condition
}

// withoutVariables binds the argument of a construct, which may read no column of its query.
func (b *binder) withoutVariables(s *scope, clause, construct string, bind func() plan.Expr) plan.Expr {
	mark := len(b.refs)
	value := within(s, clause, bind)
	for _, ref := range b.refs[mark:] {
		if ref.level == s.level {
			panic(errorAt(ref.at, pgerr.InvalidColumnReference, "argument of %s must not contain variables", construct))
		}
	}
	return value
}
