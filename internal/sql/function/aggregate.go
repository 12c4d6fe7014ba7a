package function

import "github.com/terrace/terrace/internal/types"

// aggregates holds only signatures; the executor has the code.
var aggregates = func() map[string][]*Function {
	var all []*Function
	add := func(name string, arg, result types.Kind) { all = append(all, define(name, result, kinds(arg), nil)) }
	add("count", types.Unknown, types.Int8)
	for _, each := range []struct{ arg, sum, avg types.Kind }{
		{types.Int2, types.Int8, types.Numeric},
		{types.Int4, types.Int8, types.Numeric},
		{types.Int8, types.Numeric, types.Numeric},
		{types.Numeric, types.Numeric, types.Numeric},
		{types.Float4, types.Float4, types.Float8},
		{types.Float8, types.Float8, types.Float8},
		{types.Interval, types.Interval, types.Interval},
	} {
		add("sum", each.arg, each.sum)
		add("avg", each.arg, each.avg)
	}
	for _, kind := range allKinds {
		if kind != types.Bool && kind != types.Varchar {
			add("min", kind, kind)
			add("max", kind, kind)
		}
	}
	return index(all)
}()

// ResolveAggregate returns the type to which an aggregate's one argument is
// converted, and that of its result.
func ResolveAggregate(name string, args []types.Type) (input, result types.Type, err error) {
	f, err := choose(name, aggregates[name], args)
	if err != nil {
		return input, result, err
	}
	input = f.ArgTypes(args)[0]
	if f.Result == types.Char {
		return input, input, nil // The modifier is what pads the output.
	}
	return input, types.Of(f.Result), nil
}
