package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// A rollup makes of a GroupingSets a union with an input for each set. Those read
// layers, of which the first is the operator's input: grouped by all keys if the
// aggregates allow that, and else as it is.
type rollup struct {
	*Factory
	op *plan.GroupingSets
	// keys gives the first layer's column for each of the operator's keys.
	keys map[plan.ColumnID]plan.ColumnID
	// aggregates read the first layer, and results gives the operator's in terms of them.
	aggregates []plan.Aggregation
	results    []plan.Expr
	// merges says that each aggregate only merges a column of partial results. The
	// groups of a set can then be a layer for coarser sets.
	merges bool
	layers []layer
}

type layer struct {
	keys plan.ColumnSet
	with *plan.With
	// like holds the first layer's column for each of those of with.
	like []plan.ColumnID
}

func (f *Factory) buildGroupingSets(op *plan.GroupingSets, input *Rel) *Rel {
	groupings := mapped(op.Groupings, func(g plan.Grouping) plan.ColumnID { return g.ID })
	if len(op.Sets) == 1 {
		return f.project(f.buildAggregate(&op.Aggregate, input), assign(groupings, groupingValues(op, op.Sets[0]))...)
	}
	r, names := f.newRollup(op, input), slices.Concat(op.Keys, op.Carried)
	sets := mapped(op.Sets, func(set []plan.ColumnID) plan.ColumnSet { return plan.SetOf(set...) })
	slices.SortStableFunc(sets, func(a, b plan.ColumnSet) int { return b.Len() - a.Len() })
	inputs, sources := make([]*Rel, len(sets)), make([][]plan.ColumnID, len(sets))
	for i, set := range sets {
		from := r.finest(set)
		if r.merges && !from.keys.Equal(set) && slices.ContainsFunc(sets[i+1:], func(later plan.ColumnSet) bool { return later.SubsetOf(set) }) {
			from = r.addLayer(from, set)
		}
		inputs[i], sources[i] = r.branch(from, set)
	}
	// The union defines the keys anew.
	for _, name := range names {
		delete(f.aliases, name)
	}
	return f.unionAll(slices.Concat(op.Columns(), groupings), sources, inputs)
}

func (f *Factory) newRollup(op *plan.GroupingSets, input *Rel) *rollup {
	h, names := f.hoistInto(input), slices.Concat(op.Keys, op.Carried)
	r := &rollup{Factory: f, op: op, keys: map[plan.ColumnID]plan.ColumnID{}, aggregates: mapped(op.Aggregates, h.arguments)}
	r.results = mapped(op.Aggregates, func(a plan.Aggregation) plan.Expr { return f.ref(a.ID) })
	input, keys := f.own(h.result(), f.resolveAll(names))
	for i, name := range names {
		r.keys[name] = keys[i]
	}
	if all := (&plan.Aggregate{Keys: plan.SetOf(keys...).List(), Aggregates: r.aggregates}); !all.Gathers() {
		r.merges = all.Splits()
		input, r.aggregates, r.results = f.firstStage(all, f.unordered(input))
	}
	columns := plan.Reads(&plan.Aggregate{Keys: keys, Aggregates: r.aggregates}).Union(plan.ColumnsOfOrder(input.Order)).Intersect(input.Columns).List()
	r.layers = []layer{{keys: plan.SetOf(names...), with: f.share("groups", input, columns), like: columns}}
	return r
}

// finest returns the layer with the fewest keys that has those of a set.
func (r *rollup) finest(set plan.ColumnSet) layer {
	for _, l := range slices.Backward(r.layers) {
		if set.SubsetOf(l.keys) {
			return l
		}
	}
	return r.layers[0]
}

// groups returns the groups of a set, and what renames the first layer's columns
// and the aggregates to theirs.
func (r *rollup) groups(from layer, set plan.ColumnSet) (*Rel, func(plan.Expr) plan.Expr) {
	columns := r.copyColumns(from.like)
	rel, rename := r.read(from.with, columns), renaming(from.like, columns)
	ids := mapped(r.aggregates, func(a plan.Aggregation) plan.ColumnID { return a.ID })
	results := r.copyColumns(ids)
	aggregates := mapped(r.aggregates, func(a plan.Aggregation) plan.Aggregation { return a.Map(rename) })
	if r.merges && from.keys.Equal(set) {
		// To merge one partial result changes only its type.
		rel = r.project(rel, assign(results, mapped(aggregates, func(a plan.Aggregation) plan.Expr { return cast(a.Args[0], r.columns.Type(a.ID)) }))...)
	} else {
		for i := range aggregates {
			aggregates[i].ID = results[i]
		}
		keys := mapped(set.List(), func(name plan.ColumnID) plan.ColumnID { return columns[slices.Index(from.like, r.keys[name])] })
		rel = r.aggregate(rel, keys, aggregates)
	}
	return rel, renaming(slices.Concat(from.like, ids), slices.Concat(columns, results))
}

func (r *rollup) addLayer(from layer, set plan.ColumnSet) layer {
	rel, rename := r.groups(from, set)
	like := plan.SetOf(mapped(set.List(), func(name plan.ColumnID) plan.ColumnID { return r.keys[name] })...).List()
	values := mapped(like, r.ref)
	for _, a := range r.aggregates {
		partial := a.Args[0].(*plan.Column)
		like, values = append(like, partial.ID), append(values, cast(r.ref(a.ID), partial.Of))
	}
	rel, columns := r.computeAll(rel, mapped(values, rename))
	r.layers = append(r.layers, layer{keys: set, with: r.share("groups", rel, columns), like: like})
	return r.layers[len(r.layers)-1]
}

// branch returns the rows of a set, and their columns in the order of the union's.
func (r *rollup) branch(from layer, set plan.ColumnSet) (*Rel, []plan.ColumnID) {
	rel, rename := r.groups(from, set)
	keys := mapped(slices.Concat(r.op.Keys, r.op.Carried), func(name plan.ColumnID) plan.Expr {
		if set.Has(name) {
			return r.ref(r.keys[name])
		}
		return null(r.columns.Type(name))
	})
	return r.computeAll(rel, mapped(slices.Concat(keys, r.results, groupingValues(r.op, set.List())), rename))
}

// groupingValues returns the value of each GROUPING operation for the rows of a set.
func groupingValues(op *plan.GroupingSets, set []plan.ColumnID) []plan.Expr {
	return mapped(op.Groupings, func(g plan.Grouping) plan.Expr {
		var bits int64
		for _, key := range g.Keys {
			if bits <<= 1; !slices.Contains(set, key) {
				bits |= 1
			}
		}
		return &plan.Const{Value: types.IntValue(bits), Of: types.Of(types.Int4)}
	})
}

// computeAll is compute for several expressions, in one projection.
func (f *Factory) computeAll(input *Rel, exprs []plan.Expr) (*Rel, []plan.ColumnID) {
	var computed []plan.Assignment
	ids := mapped(exprs, func(e plan.Expr) plan.ColumnID {
		if c, ok := e.(*plan.Column); ok && input.Columns.Has(c.ID) {
			return c.ID
		}
		computed = append(computed, plan.Assignment{ID: f.columns.Add(plan.ColumnInfo{Type: e.Type()}), Expr: e})
		return computed[len(computed)-1].ID
	})
	return f.project(input, computed...), ids
}
