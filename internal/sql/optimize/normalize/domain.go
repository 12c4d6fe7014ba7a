package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// domain is the set of values for which a correlated relation is wanted.
// Pushing a join with it down to the leaves computes the relation for all of
// them at once, whatever its shape (Neumann and Kemper, "Unnesting Arbitrary
// Queries").
type domain struct {
	*Factory
	// keys are the outer columns, and outer is their set.
	keys   []plan.ColumnID
	outer  plan.ColumnSet
	values *plan.With
	// guarded puts the join under all that can fail, correlated or not.
	guarded bool
	// pushed holds the replacements of correlated Withs, by their IDs.
	pushed map[int]*plan.With
}

// joinByDomain is apply for any right side.
func (f *Factory) joinByDomain(op plan.Join, left, right *Rel, guard plan.Expr) *Rel {
	left, columns := f.identify(f.unordered(left), right.Outer.Intersect(left.Columns))
	var wanted []plan.Expr
	if guard != nil {
		var passes plan.ColumnID
		left, passes = f.compute(left, guard)
		columns, wanted = append(columns, passes), []plan.Expr{f.ref(passes)}
	}
	all := left.Columns.List()
	rows, copies := f.share("outer", left, all), f.copyColumns(all)
	rename := renaming(all, copies)
	keys := mapped(columns, func(id plan.ColumnID) plan.ColumnID { return copies[slices.Index(all, id)] })
	values := f.aggregate(f.filter(f.read(rows, copies), mapped(wanted, rename)...), keys, nil)

	d := &domain{
		Factory: f, keys: columns, outer: plan.SetOf(columns...), values: f.share("domain", values, keys),
		guarded: guard != nil, pushed: map[int]*plan.With{},
	}
	right, keys = d.push(f.unordered(right))
	op.On = slices.Concat(d.same(columns, keys), op.On)
	return f.join(op, f.read(rows, all), right)
}

// identify returns columns that are equal only where the given ones are the
// same in every way, as 1.0 and 1.00 are not.
func (f *Factory) identify(rel *Rel, outer plan.ColumnSet) (*Rel, []plan.ColumnID) {
	columns := outer.List()
	for id := range outer.All() {
		if !props.EqualMeansSame(f.columns.Type(id)) {
			rel, id = f.compute(rel, cast(f.ref(id), types.Of(types.Text)))
			columns = append(columns, id)
		}
	}
	return rel, columns
}

func (d *domain) same(a, b []plan.ColumnID) []plan.Expr {
	conditions := make([]plan.Expr, len(a))
	for i := range a {
		conditions[i] = compare(d.ref(a[i]), plan.NotDistinct, d.ref(b[i]))
	}
	return conditions
}

func (d *domain) scan() (*Rel, []plan.ColumnID) {
	keys := d.copyColumns(d.keys)
	return d.read(d.values, keys), keys
}

func (d *domain) reaches(rel *Rel) bool {
	return rel.Outer.Intersects(d.outer) || d.guarded && rel.CanFail
}

// isLeaf reports whether there is nothing under rel to push a domain into.
func isLeaf(rel *Rel, outer plan.ColumnSet) bool {
	_, isBarrier := rel.Op.(*plan.Barrier)
	return (isBarrier || len(rel.Inputs) == 0) && !rel.Outer.Intersects(outer)
}

// push returns the rows of rel for every value of the domain, and the new
// columns that hold that value.
func (d *domain) push(rel *Rel) (*Rel, []plan.ColumnID) {
	if !d.reaches(rel) || isLeaf(rel, d.outer) {
		values, keys := d.scan()
		return d.sort(d.join(plan.Join{Kind: plan.InnerJoin}, rel, values), rel.Order), keys
	}
	switch op := rel.Op.(type) {
	case *plan.Join:
		return d.pushJoin(*op, rel.Inputs[0], rel.Inputs[1])
	case *plan.UnionAll:
		return d.pushUnion(op, rel.Inputs)
	case *plan.Recursive:
		return d.pushRecursive(*op, rel.Inputs[0], rel.Inputs[1])
	case *plan.Previous:
		return d.pushPrevious(*op)
	case *plan.Apply:
		input, keys := d.push(rel.Inputs[0])
		return d.node(op, input, rel.Inputs[1]), keys
	case *plan.Limit:
		if sought, keys := d.seekEach(rel); sought != nil {
			return d.sort(sought, rel.Order), keys
		}
	case *plan.Shared:
		return d.pushShared(op)
	}
	input, keys := d.push(rel.Inputs[0])
	rename := renaming(d.keys, keys)
	switch op := rel.Op.(type) {
	case *plan.Filter:
		return d.filter(input, mapped(op.Conditions, rename)...), keys
	case *plan.Project:
		return d.project(input, mapAssignments(op.Computed, rename)...), keys
	case *plan.Expand:
		return d.node(op.Map(rename), input), keys
	case *plan.Window:
		return d.pushWindow(op, input, keys), keys
	case *plan.Sort:
		return d.sort(input, op.Keys), keys
	case *plan.Limit:
		return d.limit(input, plan.Limit{Count: op.Count, Offset: op.Offset, PartitionBy: slices.Concat(op.PartitionBy, keys)}), keys
	case *plan.Aggregate:
		return d.pushAggregate(op, input, keys)
	}
	panic(pgerr.Internal("cannot decorrelate %T", rel.Op))
}

func (d *domain) pushAggregate(op *plan.Aggregate, input *Rel, keys []plan.ColumnID) (*Rel, []plan.ColumnID) {
	rename := renaming(d.keys, keys)
	aggregates := mapped(op.Aggregates, func(a plan.Aggregation) plan.Aggregation { return a.Map(rename) })
	if len(op.Keys) > 0 {
		return d.aggregate(input, slices.Concat(op.Keys, keys), aggregates), keys
	}
	values, all := d.scan()
	return d.countingZero(aggregates, func(aggregates []plan.Aggregation) *Rel {
		return d.join(plan.Join{Kind: plan.LeftJoin, On: d.same(all, keys)}, values, d.aggregate(input, keys, aggregates))
	}), all
}

func (d *domain) pushJoin(op plan.Join, left, right *Rel) (*Rel, []plan.ColumnID) {
	if op.Kind == plan.InnerJoin && !d.reaches(left) && d.reaches(right) {
		left, right = right, left
	}
	left, keys := d.push(left)
	op.On = mapped(op.On, renaming(d.keys, keys))
	if op.NullAware || op.Kind != plan.FullJoin && !d.reaches(right) {
		return d.join(op, left, right), keys
	}
	right, rightKeys := d.push(right)
	op.On = slices.Concat(d.same(keys, rightKeys), op.On)
	rel := d.join(op, left, right)
	if op.Kind != plan.FullJoin {
		return rel, keys
	}
	either := make([]plan.Expr, len(keys))
	for i, key := range keys {
		either[i] = &plan.Coalesce{Args: []plan.Expr{d.ref(key), d.ref(rightKeys[i])}, Of: d.columns.Type(key)}
	}
	keys = d.copyColumns(keys)
	return d.project(rel, assign(keys, either)...), keys
}

func (d *domain) pushUnion(op *plan.UnionAll, inputs []*Rel) (*Rel, []plan.ColumnID) {
	inputs, sources := slices.Clone(inputs), slices.Clone(op.Sources)
	for i, input := range inputs {
		var keys []plan.ColumnID
		inputs[i], keys = d.push(input)
		sources[i] = slices.Concat(sources[i], keys)
	}
	keys := d.copyColumns(d.keys)
	return d.unionAll(slices.Concat(op.Columns, keys), sources, inputs), keys
}

func (d *domain) pushShared(op *plan.Shared) (*Rel, []plan.ColumnID) {
	with, ok := d.pushed[op.ID]
	if !ok {
		old := d.preludes[op.ID]
		rel, keys := d.push(old.Input)
		with = d.share(op.Name, rel, slices.Concat(old.Op.(*plan.With).Columns, keys))
		d.pushed[op.ID] = with
	}
	keys := d.copyColumns(d.keys)
	return d.read(with, slices.Concat(op.Columns, keys)), keys
}
