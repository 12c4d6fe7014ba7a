package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// isHypothetical reports whether a call asks where a given row would rank in a group.
func isHypothetical(call *parse.Call) bool {
	return call.WithinGroup && slices.Contains([]string{"rank", "dense_rank", "percent_rank", "cume_dist"}, call.Name)
}

// hypothetical binds such a call to counts of the rows before the given one, so
// that it needs no sort.
func (b *binder) hypothetical(s *scope, call *parse.Call) plan.Expr {
	if len(call.Args) != len(call.Order) {
		panic(errorAt(call, pgerr.UndefinedFunction,
			"the number of hypothetical direct arguments of %s (here %d) must match the number of ordering columns (here %d)",
			call.Name, len(call.Args), len(call.Order)))
	}
	mark, ahead := len(b.refs), plan.Aggregation{Fn: function.CountRows}
	var direct []plan.Expr
	ahead.Filter = withoutSeries(s, "in an aggregate's arguments", func() plan.Expr {
		var before plan.Expr = plan.Bool(call.Name == "cume_dist")
		for i, item := range slices.Backward(call.Order) {
			given, own := b.operand(s, call.Args[i]).once(), b.operand(s, item.Expr).once()
			direct, before = append(direct, given.expr), b.sortsBefore(item, own, given, before)
			if call.Name == "dense_rank" {
				ahead.Distinct, ahead.Order = true, append(ahead.Order, plan.ArgKey{Arg: len(ahead.Args)})
				ahead.Args = append(ahead.Args, b.keyed(call, b.settle(own.use())))
			}
		}
		return before
	})
	all := plan.Aggregation{Fn: function.CountRows}
	if call.Filter != nil {
		all.Filter = b.clause(s, "FILTER", call.Filter)
		ahead.Filter = &plan.And{Terms: []plan.Expr{b.clause(s, "FILTER", call.Filter), ahead.Filter}}
	}
	owner := b.claim(s, call, mark, direct)
	count := func(a plan.Aggregation) plan.Expr { return b.register(owner, call, a, types.Of(types.Int8)) }
	one := &plan.Const{Value: types.IntValue(1), Of: types.Of(types.Int8)}
	share := func(part, whole plan.Expr) plan.Expr {
		return b.apply(call, "/", b.coerce(part, types.Of(types.Float8)), whole)
	}
	switch call.Name {
	case "percent_rank":
		return share(count(ahead), b.apply(call, "greatest", count(all), one))
	case "cume_dist":
		return share(b.apply(call, "+", count(ahead), one), b.apply(call, "+", count(all), one))
	default:
		return b.apply(call, "+", count(ahead), one)
	}
}

// sortsBefore returns whether x comes before y by one key, or else ties and the later keys say so.
func (b *binder) sortsBefore(item parse.OrderItem, x, y *operand, later plan.Expr) plan.Expr {
	op, null, other := plan.Lt, y, x
	if item.Desc {
		op = plan.Gt
	}
	if item.NullsFirst {
		null, other = x, y
	}
	return &plan.Or{Terms: []plan.Expr{
		b.compare(item.Expr, op, x.use(), y.use()),
		&plan.And{Terms: []plan.Expr{
			&plan.IsNull{Input: b.settle(null.use())}, &plan.Not{Input: &plan.IsNull{Input: b.settle(other.use())}},
		}},
		&plan.And{Terms: []plan.Expr{b.compare(item.Expr, plan.NotDistinct, x.use(), y.use()), later}},
	}}
}
