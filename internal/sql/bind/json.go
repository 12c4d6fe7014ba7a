package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// jsonPath binds the subscripts of a jsonb as an array of text, and tells whether the first is an integer.
func (b *binder) jsonPath(s *scope, list []parse.Subscript) (path plan.Expr, indexed bool) {
	steps, text := make([]plan.Expr, len(list)), types.Of(types.Text)
	for i, subscript := range list {
		if subscript.Slice {
			panic(pgerr.New(pgerr.DatatypeMismatch, "jsonb subscript does not support slices"))
		}
		step := b.expr(s, subscript.Upper)
		if kind := step.Type().Kind; !kind.IsString() && kind != types.Int2 && kind != types.Int4 {
			panic(errorAt(start(subscript.Upper), pgerr.DatatypeMismatch, "subscript type %s is not supported", kind).
				WithHint("jsonb subscript must be coercible to either integer or text."))
		}
		indexed = indexed || i == 0 && step.Type().Kind.IsInteger()
		steps[i] = b.coerce(step, text)
	}
	return b.invoke(function.ArrayOf, steps, text.Array()), indexed
}

// assignedJSON binds the value that a jsonb has after an assignment to subscripts of it.
func (b *binder) assignedJSON(s *scope, a parse.Assignment, old plan.Expr) plan.Expr {
	t := old.Type()
	path, indexed := b.jsonPath(s, a.Subscripts)
	empty := &plan.Const{Value: types.TextValue("{}"), Of: t}
	if indexed {
		empty.Value = types.TextValue("[]")
	}
	old = &plan.Coalesce{Args: []plan.Expr{old, empty}, Of: t}
	return b.invoke(function.JSONAssign, []plan.Expr{old, path, b.assignedPart(s, a, t)}, t)
}

// jsonQueryArgs is how many arguments of JSON_VALUE and JSON_QUERY come before what they give
// ON EMPTY and ON ERROR.
const jsonQueryArgs = 4

// jsonQuery binds one of those, so that a DEFAULT is computed only where it is used.
func (b *binder) jsonQuery(s *scope, call *parse.Call) plan.Expr {
	var query []*operand
	for _, arg := range call.Args[:jsonQueryArgs] {
		query = append(query, b.operand(s, arg))
	}
	apply := func(name string, fallbacks ...plan.Expr) plan.Expr {
		var args []plan.Expr
		for _, o := range query {
			args = append(args, o.use())
		}
		return b.apply(call, name, append(args, fallbacks...)...)
	}
	fallbacks := b.exprs(s, call.Args[jsonQueryArgs:])
	for i, e := range fallbacks {
		if !isNoticeable(e) && isImmutable(e) {
			continue
		}
		for _, o := range query {
			o.once()
		}
		none := null(e.Type())
		taken := b.compare(call, plan.Eq, apply(function.FallbackOf(call.Name), none, none), bigint(int64(jsonQueryArgs+i)))
		fallbacks[i] = ifElse(taken, e, none)
	}
	return apply(call.Name, fallbacks...)
}
