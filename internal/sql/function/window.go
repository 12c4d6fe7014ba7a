package function

import "github.com/terrace/terrace/internal/types"

// windows holds only signatures; the executor has the code.
var windows = func() map[string][]*Function {
	const element, compatible, int4 = types.AnyElement, types.AnyCompatible, types.Int4
	var all []*Function
	add := func(result types.Kind, args []types.Kind, names ...string) {
		for _, name := range names {
			all = append(all, define(name, result, args, nil))
		}
	}
	add(types.Int8, nil, "row_number", "rank", "dense_rank")
	add(types.Float8, nil, "percent_rank", "cume_dist")
	add(int4, kinds(int4), "ntile")
	add(element, kinds(element), "lag", "lead", "first_value", "last_value")
	add(element, kinds(element, int4), "lag", "lead", "nth_value")
	add(compatible, kinds(compatible, int4, compatible), "lag", "lead")
	return index(family("Window functions", all))
}()

// ResolveWindow returns the signature of a window function that is not an aggregate.
func ResolveWindow(name string, args []types.Type) (*Function, error) {
	return choose(name, windows[name], args)
}
