package bind

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// array binds ARRAY[...] as the type that a cast around it gives, if that is an array.
func (b *binder) array(s *scope, e *parse.Array, cast types.Type) plan.Expr {
	fields := make([]field, len(e.Elements))
	for i, element := range e.Elements {
		if inner, ok := element.(*parse.Array); ok {
			fields[i] = field{expr: b.array(s, inner, cast), at: inner}
		} else {
			fields[i] = b.field(s, element)
		}
	}
	var t types.Type
	switch nested := slices.ContainsFunc(fields, func(f field) bool { return f.expr.Type().Kind.IsArray() }); {
	case !cast.Kind.IsArray() && len(fields) == 0:
		panic(errorAt(e, pgerr.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[]."))
	case !cast.Kind.IsArray():
		t = b.commonType("ARRAY", fields)
	case nested:
		t = cast
	default:
		t = cast.Elem()
	}
	args := make([]plan.Expr, len(fields))
	for i, f := range fields {
		args[i] = b.explicit(f.at, f.expr, t)
	}
	if t == t.Array() {
		return b.invoke(function.ArrayOfArrays, args, t)
	}
	return b.invoke(function.ArrayOf, args, arrayType(e, t))
}

// arraySubquery binds ARRAY(query) as array_agg, but with no rows as an empty array.
func (b *binder) arraySubquery(s *scope, e *parse.ArraySubquery) plan.Expr {
	r := b.subquery(s, e, e.Query)
	if len(r.fields) != 1 {
		panic(errorAt(e, pgerr.SyntaxError, "subquery must return only one column"))
	}
	args := exprsOf(r.fields)
	t := arrayType(e, args[0].Type())
	fn, err := function.ResolveAggregate("array_agg", typesOf(args))
	check(e, err)
	all := b.newField("", "array", t, e)
	node := plan.NewNode(&plan.Aggregate{Aggregates: []plan.Aggregation{{ID: all.id(), Fn: fn, Args: args}}}, r.node)
	b.noteShape(all, args[0])
	b.captures[node] = b.captures[r.node]
	value := &plan.Subquery{Kind: plan.ScalarSubquery, Input: node, Value: all.expr}
	return &plan.Coalesce{Args: []plan.Expr{value, &plan.Const{Value: types.ArrayValue(t.Kind.Elem()), Of: t}}, Of: t}
}

func arrayType(at place, elem types.Type) types.Type {
	if !elem.Kind.Array().Valid() {
		panic(errorAt(at, pgerr.UndefinedObject, "could not find array type for data type %s", elem))
	}
	return elem.Array()
}

func (b *binder) subscripted(s *scope, e *parse.Subscripted) plan.Expr {
	value := b.settle(b.expr(s, e.Arg))
	t := value.Type()
	if t.Kind == types.JSONB {
		path, _ := b.jsonPath(s, e.Subscripts)
		return b.apply(e, "#>", value, path)
	}
	bounds, slice := b.subscripts(s, start(e), t, e.Subscripts)
	if slice {
		return b.invoke(function.ArraySlice, slices.Insert(bounds, 0, value), t.Elem().Array())
	}
	return b.invoke(function.ArrayElement, slices.Insert(bounds, 0, value), t.Elem())
}

// subscripts binds one integer for each subscript or, if any is a slice, two.
func (b *binder) subscripts(s *scope, at place, t types.Type, list []parse.Subscript) (bounds []plan.Expr, slice bool) {
	if !t.Kind.IsArray() {
		panic(errorAt(at, pgerr.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", t.Plain()))
	}
	_, err := types.CheckDims(make([]types.Dim, len(list))...)
	check(nowhere, err)
	add := func(e parse.Expr, absent int64) {
		var bound plan.Expr = &plan.Const{Value: types.IntValue(absent), Of: types.Of(types.Int4)}
		if e != nil {
			if bound = b.convert(b.expr(s, e), bound.Type(), function.Assignment); bound == nil {
				panic(errorAt(start(e), pgerr.DatatypeMismatch, "array subscript must have type integer"))
			}
		}
		bounds = append(bounds, bound)
	}
	slice = slices.ContainsFunc(list, func(s parse.Subscript) bool { return s.Slice })
	for _, subscript := range list {
		if subscript.Slice {
			add(subscript.Lower, math.MinInt32)
		} else if slice {
			add(nil, 1)
		}
		add(subscript.Upper, math.MaxInt32)
	}
	return bounds, slice
}

// assignedElement binds the value that an array has after an assignment to a part of it.
func (b *binder) assignedElement(s *scope, a parse.Assignment, old plan.Expr) plan.Expr {
	t, name := old.Type(), a.Columns[0]
	if t.Kind == types.JSONB {
		return b.assignedJSON(s, a, old)
	}
	bounds, slice := b.subscripts(s, name, t, a.Subscripts)
	fn, part := function.SetArrayElement, t.Elem()
	if slice {
		fn, part = function.SetArraySlice, t
	}
	return b.invoke(fn, slices.Insert(bounds, 0, old, b.assignedPart(s, a, part)), t)
}

func (b *binder) assignedPart(s *scope, a parse.Assignment, part types.Type) plan.Expr {
	name := a.Columns[0]
	if isDefault(a.Value) {
		panic(errorAt(a.Value, pgerr.FeatureNotSupported, "cannot set an array element to DEFAULT"))
	}
	given := b.expr(s, a.Value)
	value := b.convert(given, part, function.Assignment)
	if value == nil {
		panic(errorAt(name, pgerr.DatatypeMismatch, `subscripted assignment to "%s" requires type %s but expression is of type %s`,
			name.Name, part.Plain(), given.Type().Plain()).WithHint("You will need to rewrite or cast the expression."))
	}
	return value
}

func (b *binder) quantifiedArray(s *scope, e *parse.QuantifiedArray) plan.Expr {
	left, array := b.expr(s, e.Arg), b.expr(s, e.Array)
	if kind := array.Type().Kind; kind != types.Unknown && !kind.IsArray() {
		panic(errorAt(e, pgerr.WrongObjectType, "op ANY/ALL (array) requires array on right side"))
	}
	b.checkAlike(left, array)
	operator, given, err := function.ResolveQuantified(e.Operator, left.Type(), array.Type().Elem())
	check(e, err)
	if given[1].Kind.IsArray() {
		panic(errorAt(e, pgerr.UndefinedObject, "could not find array type for data type %s", given[1]))
	}
	left, array = b.coerce(left, given[0]), b.coerce(array, given[1].Array())
	return b.invoke(function.Quantified(operator.InZone(b.Zone), e.All), []plan.Expr{left, array}, plan.Boolean)
}
