package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
)

// unit returns one row of no columns.
func (f *Factory) unit() *Rel { return f.node(&plan.Values{Rows: [][]plan.Expr{nil}}) }

func isUnit(rel *Rel) bool {
	op, ok := rel.Op.(*plan.Values)
	return ok && len(op.Columns) == 0 && len(op.Rows) == 1
}

func (f *Factory) project(input *Rel, computed ...plan.Assignment) *Rel {
	if len(computed) == 0 {
		return input
	}
	op := &plan.Project{Computed: computed}
	if below, ok := input.Op.(*plan.Project); ok && !plan.Reads(op).Intersects(assigned(below)) {
		op.Computed, input = slices.Concat(below.Computed, computed), input.Inputs[0]
	}
	return f.node(op, input)
}

// compute returns a relation that has e as a column.
func (f *Factory) compute(input *Rel, e plan.Expr) (*Rel, plan.ColumnID) {
	if c, ok := e.(*plan.Column); ok && input.Columns.Has(c.ID) {
		return input, c.ID
	}
	id := f.columns.Add(plan.ColumnInfo{Type: e.Type()})
	return f.project(input, plan.Assignment{ID: id, Expr: e}), id
}

// own gives a relation copies of those columns that are an enclosing query's.
func (f *Factory) own(input *Rel, columns []plan.ColumnID) (*Rel, []plan.ColumnID) {
	columns = mapped(columns, func(id plan.ColumnID) plan.ColumnID {
		input, id = f.compute(input, f.ref(id))
		return id
	})
	return input, columns
}

func (f *Factory) sort(input *Rel, keys []plan.SortKey) *Rel {
	keys = kept(keys, func(key plan.SortKey) bool { return input.Columns.Has(key.Column) })
	if len(keys) == 0 {
		return input
	}
	return f.node(&plan.Sort{Keys: keys}, f.unordered(input))
}

// unordered drops an order that nothing above depends on.
func (f *Factory) unordered(rel *Rel) *Rel {
	if len(rel.Order) == 0 {
		return rel
	}
	switch rel.Op.(type) {
	case *plan.Sort:
		return rel.Inputs[0]
	case *plan.Filter, *plan.Project, *plan.Expand, *plan.Barrier:
		return f.node(rel.Op, f.unordered(rel.Inputs[0]))
	}
	return rel
}

// limit leaves the columns that do not choose the rows to be computed last.
func (f *Factory) limit(input *Rel, op plan.Limit) *Rel {
	if op.Count == nil && op.Offset == nil {
		return input
	}
	if count, ok := op.Count.(*plan.Const); ok && count.Value.Int() > 0 && op.Offset == nil &&
		f.uses(dropDistinct) && input.IsKey(plan.SetOf(op.PartitionBy...)) {
		return input
	}
	below, order := input, []plan.SortKey(nil)
	if sort, ok := input.Op.(*plan.Sort); ok {
		below, order = input.Inputs[0], sort.Keys
	}
	if !f.uses(lowerLimits) {
		return f.node(&op, input)
	}
	choosing := plan.ColumnsOfOrder(order).With(op.PartitionBy...)
	if project, ok := below.Op.(*plan.Project); ok {
		early := kept(project.Computed, func(a plan.Assignment) bool { return choosing.Has(a.ID) })
		late := kept(project.Computed, func(a plan.Assignment) bool { return !choosing.Has(a.ID) })
		if len(late) > 0 {
			return f.project(f.limit(f.sort(f.project(below.Inputs[0], early...), order), op), late...)
		}
	}
	if groups, finals := f.withoutFinals(below, choosing); len(finals) > 0 {
		return f.project(f.node(&op, f.sort(groups, order)), finals...)
	}
	return f.node(&op, input)
}

func (f *Factory) aggregate(input *Rel, keys []plan.ColumnID, aggregates []plan.Aggregation) *Rel {
	aggregates = mapped(aggregates, func(a plan.Aggregation) plan.Aggregation { return f.inOrder(a, input.Order) })
	input = f.unordered(input)
	var distinct []plan.ColumnID
	for _, id := range keys {
		if !slices.Contains(distinct, id) {
			distinct = append(distinct, id)
		}
	}
	if f.uses(dropDistinct) {
		if len(aggregates) == 0 && len(keys) > 0 && input.IsKey(plan.SetOf(keys...)) {
			return input
		}
		aggregates = mapped(aggregates, func(a plan.Aggregation) plan.Aggregation {
			if a.Distinct && !a.Gathers() {
				c, ok := a.Args[0].(*plan.Column)
				a.Distinct = !ok || !input.IsKey(plan.SetOf(keys...).With(c.ID))
			}
			return a
		})
	}
	return f.node(&plan.Aggregate{Keys: distinct, Aggregates: aggregates}, input)
}

// inOrder gives an aggregate that shows the order of its rows that of its sorted
// input, which it then need not be given in.
func (f *Factory) inOrder(a plan.Aggregation, order []plan.SortKey) plan.Aggregation {
	if !a.KeepsArrival() {
		return a
	}
	for _, key := range order {
		a.Order = append(a.Order, plan.ArgKey{Arg: len(a.Args), Descending: key.Descending, NullsFirst: key.NullsFirst})
		a.Args = append(slices.Clip(a.Args), f.ref(key.Column))
	}
	return a
}

// countingZero calls outerJoin with aggregates whose groups it may leave out,
// and gives each missing group the count of zero that an empty input has.
func (f *Factory) countingZero(aggregates []plan.Aggregation, outerJoin func([]plan.Aggregation) *Rel) *Rel {
	var counts []plan.Assignment
	aggregates = mapped(aggregates, func(a plan.Aggregation) plan.Aggregation {
		if a.Fn.Aggregate.Counts {
			id := a.ID
			a.ID = f.copyColumn(id)
			counts = append(counts, plan.Assignment{ID: id, Expr: &plan.Coalesce{Args: []plan.Expr{f.ref(a.ID), integer(0)}, Of: bigint}})
		}
		return a
	})
	return f.project(outerJoin(aggregates), counts...)
}

func (f *Factory) unionAll(columns []plan.ColumnID, sources [][]plan.ColumnID, inputs []*Rel) *Rel {
	op := &plan.UnionAll{Columns: columns, Sources: slices.Clone(sources)}
	for i, input := range inputs {
		inputs[i], op.Sources[i] = f.own(input, sources[i])
	}
	return f.node(op, inputs...)
}

// setOp counts each row on either side, and yields it as often as is due.
func (f *Factory) setOp(op *plan.SetOp, left, right *Rel) *Rel {
	left, leftTag := f.compute(f.unordered(left), plan.Bool(true))
	right, rightTag := f.compute(f.unordered(right), plan.Bool(false))
	tag := f.copyColumn(leftTag)
	held := slices.Clone(op.Columns)
	for i, id := range held {
		if f.columns.Type(id).HasEqualityKey() {
			held[i] = f.copyColumn(id)
		}
	}
	rel := f.unionAll(append(slices.Clip(held), tag), [][]plan.ColumnID{
		append(f.resolveAll(op.Sources[0]), leftTag), append(f.resolveAll(op.Sources[1]), rightTag),
	}, []*Rel{left, right})

	count := func() *plan.Column { return f.columns.Ref(f.columns.Add(plan.ColumnInfo{Name: "count", Type: bigint})) }
	inLeft, inRight := count(), count()
	aggregates := []plan.Aggregation{
		{ID: inLeft.ID, Fn: function.CountRows, Filter: f.ref(tag)},
		{ID: inRight.ID, Fn: function.CountRows, Filter: f.not(f.ref(tag))},
	}
	for i, id := range op.Columns {
		if value := f.ref(held[i]); held[i] != id {
			aggregates = append(aggregates, plan.Aggregation{ID: id, Fn: function.AnyValue, Args: []plan.Expr{value}})
			key := function.Key(value.Type())
			rel, held[i] = f.compute(rel, &plan.Call{Fn: key, Args: []plan.Expr{value}, Of: key.ResultType(nil)})
		}
	}
	rel = f.aggregate(rel, held, aggregates)
	switch {
	case !op.All && op.Except:
		return f.filter(rel, compare(inLeft, plan.Gt, integer(0)), compare(inRight, plan.Eq, integer(0)))
	case !op.All:
		return f.filter(rel, compare(inLeft, plan.Gt, integer(0)), compare(inRight, plan.Gt, integer(0)))
	}
	nth := count()
	rel = f.node(plan.Repeat(nth.ID, integer(1), inLeft), rel)
	if op.Except {
		return f.filter(rel, compare(nth, plan.Gt, inRight))
	}
	return f.filter(rel, compare(nth, plan.Le, inRight))
}
