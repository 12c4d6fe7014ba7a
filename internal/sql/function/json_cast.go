package function

import (
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/types"
)

func jsonCasts() []declaredCast {
	all := []declaredCast{
		{Assignment, relabeling(types.JSONB, types.JSON)},
		{Assignment, unary("", textShape(types.JSON), jsonb, (*call).normalJSON)},
		{Explicit, scalarCast(jsondoc.Boolean, boolean, types.ParseBool)},
		{Explicit, scalarCast(jsondoc.Number, numeric, types.ParseDecimal)},
	}
	for _, kind := range floatKinds {
		parse := func(number string) (float64, error) { return types.ParseFloat(number, kind) }
		all = append(all, declaredCast{Explicit, scalarCast(jsondoc.Number, floatShape(kind), parse)})
	}
	for _, kind := range integerKinds {
		round := func(number string) (int64, error) {
			d, err := types.ParseDecimal(number)
			if i, ok := d.Int64(); ok && err == nil {
				return narrow(types.Int128From(i), kind)
			}
			return 0, outOfRange(kind)
		}
		all = append(all, declaredCast{Explicit, scalarCast(jsondoc.Number, intShape(kind), round)})
	}
	return all
}

// scalarCast is the cast of a jsonb of one kind. It makes NULL of null.
func scalarCast[R any](from jsondoc.Kind, to shape[R], parse func(string) (R, error)) *Function {
	return partial("", jsonb, to, func(value string) (none R, _ error) {
		switch kind := jsondoc.KindOf(value); kind {
		case from:
			return parse(value)
		case jsondoc.Null:
			return none, errNull
		case jsondoc.Number:
			return none, badJSON("cannot cast jsonb numeric to type %s", to.kind)
		default:
			return none, badJSON("cannot cast jsonb %s to type %s", kind, to.kind)
		}
	})
}
