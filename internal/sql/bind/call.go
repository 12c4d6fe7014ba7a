package bind

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (b *binder) call(s *scope, call *parse.Call) plan.Expr {
	call = positional(call)
	if !isBuiltin(call) {
		if b.Catalog.Schemas[call.Schema] == nil && call.Schema != parse.InformationSchema {
			panic(errorAt(call, pgerr.InvalidSchemaName, `schema "%s" does not exist`, call.Schema))
		}
		return b.apply(call, call.Schema+"."+call.Name, b.exprs(s, call.Args)...)
	}
	if isHypothetical(call) {
		return b.hypothetical(s, call)
	}
	if call.Over != nil {
		return b.windowCall(s, call)
	}
	b.requireOver(s, call)
	if function.IsAggregate(call.Name) {
		return b.aggregate(s, call)
	}
	var e plan.Expr
	switch {
	case call.Name == mergeActionName && len(call.Args) == 0:
		if b.mergeAction == nil {
			panic(errorAt(call, pgerr.SyntaxError, "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command"))
		}
		e = b.mergeAction(call)
	case call.Name == "coalesce" && len(call.Args) > 0:
		e = withoutSeries(s, "in COALESCE", func() plan.Expr { return b.coalesce(s, call.Args) })
	case takesSequence(call):
		e = b.sequenceCall(s, call)
	case call.Name == "nullif" && len(call.Args) == 2:
		e = b.nullIf(s, call)
	case call.Name == "pg_typeof" && len(call.Args) == 1 && isUntyped(call.Args[0]):
		e = b.coerce(&plan.Const{Value: types.TextValue("unknown"), Of: types.Of(types.Text)}, types.Of(types.RegType))
	case (call.Name == "json_value" || call.Name == "json_query") && len(call.Args) == jsonQueryArgs+2:
		e = b.jsonQuery(s, call)
	default:
		e = b.apply(call, call.Name, b.exprs(s, call.Args)...)
	}
	checkPlainCall(call)
	return e
}

func isBuiltin(call *parse.Call) bool { return call.Schema == "" || call.Schema == parse.SystemSchema }

// checkPlainCall refuses what only the call of an aggregate may have.
func checkPlainCall(call *parse.Call) {
	var clause string
	switch {
	case call.Star:
		clause = call.Name + "(*)"
	case call.Distinct:
		clause = "DISTINCT"
	case call.WithinGroup:
		clause = "WITHIN GROUP"
	case call.Order != nil:
		clause = "ORDER BY"
	case call.Filter != nil:
		clause = "FILTER"
	default:
		return
	}
	panic(errorAt(call, pgerr.WrongObjectType, "%s specified, but %s is not an aggregate function", clause, call.Name))
}

// apply calls the overload of a function or operator that fits args.
func (b *binder) apply(at place, name string, args ...plan.Expr) plan.Expr {
	given := typesOf(args)
	fn, err := function.Resolve(name, given)
	check(at, err)
	if fn.Syntax == function.CastSyntax {
		return b.coerce(args[0], types.Of(fn.Result))
	}
	for i, t := range fn.ArgTypes(given) {
		args[i] = b.coerce(args[i], t)
		given[i] = args[i].Type()
	}
	return b.invoke(fn, args, fn.ResultType(given))
}

func (b *binder) invoke(fn *function.Function, args []plan.Expr, result types.Type) plan.Expr {
	b.NeedsWriter, b.Waits = b.NeedsWriter || fn.NeedsWriter, b.Waits || fn.Waits
	if fn.Volatility == function.Volatile {
		b.tally.volatiles++
	}
	return &plan.Call{Fn: fn.InZone(b.Zone), Args: args, Of: result, Where: b.frame.where, Secret: b.meetsHidden()}
}

func (b *binder) coalesce(s *scope, args []parse.Expr) plan.Expr {
	branches := make([]field, len(args))
	for i, arg := range args {
		branches[i] = b.field(s, arg)
	}
	values, t := b.unify("COALESCE", branches)
	return &plan.Coalesce{Args: values, Of: t}
}

// nullIf gives its result the type as which its first argument is compared.
func (b *binder) nullIf(s *scope, call *parse.Call) plan.Expr {
	first := b.operand(s, call.Args[0]).once()
	left, right := b.comparable(call, plan.Eq, first.use(), b.expr(s, call.Args[1]))
	equal, t := b.comparison(call, plan.Eq, left, right), left.Type()
	if t.Kind == types.Varchar {
		t = types.Of(types.Text)
	} else if t.Elem() == types.Unpadded {
		t = t.Plain()
	}
	return &plan.Case{Arms: []plan.Arm{{When: equal, Then: &plan.Const{Of: t}}}, Else: b.coerce(first.use(), t), Of: t}
}
