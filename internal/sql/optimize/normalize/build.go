package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// build passes the binder's tree through the constructors, from the leaves up.
func (f *Factory) build(n *plan.Node) *Rel {
	switch op := n.Op.(type) {
	case *plan.Scan, *plan.SystemScan, *plan.Previous:
		return f.node(op)
	case *plan.Values:
		return f.buildValues(op)
	case *plan.Filter:
		return f.buildFilter(f.build(n.Inputs[0]), op.Conditions)
	case *plan.Project:
		return f.buildProject(f.build(n.Inputs[0]), op.Computed)
	case *plan.Expand:
		h := f.hoistInto(f.build(n.Inputs[0]))
		op = op.Map(h.value)
		return f.node(op, h.result())
	case *plan.Aggregate:
		return f.buildAggregate(op, f.build(n.Inputs[0]))
	case *plan.GroupingSets:
		return f.buildGroupingSets(op, f.build(n.Inputs[0]))
	case *plan.Window:
		return f.buildWindow(op, f.build(n.Inputs[0]))
	case *plan.Sort:
		input := f.build(n.Inputs[0])
		return f.sort(input, f.resolveOrder(op.Keys))
	case *plan.Barrier:
		return f.barrier(f.build(n.Inputs[0]))
	case *plan.Limit:
		return f.buildLimit(op, f.build(n.Inputs[0]))
	case *plan.Join:
		return f.buildJoin(*op, f.build(n.Inputs[0]), f.build(n.Inputs[1]))
	case *plan.UnionAll:
		inputs := mapped(n.Inputs, f.build)
		return f.unionAll(op.Columns, mapped(op.Sources, f.resolveAll), inputs)
	case *plan.SetOp:
		return f.setOp(op, f.build(n.Inputs[0]), f.build(n.Inputs[1]))
	case *plan.Recursive:
		return f.recursive(*op, f.build(n.Inputs[0]), f.build(n.Inputs[1]))
	case *plan.With:
		rel := f.build(n.Inputs[1])
		rel, columns := f.own(rel, f.resolveAll(op.Columns))
		f.ctes[op.ID] = f.share(op.Name, rel, columns)
		return f.build(n.Inputs[0])
	case *plan.Shared:
		return f.read(f.ctes[op.ID], op.Columns)
	}
	panic(pgerr.Internal("%T in a logical plan", n.Op))
}

// buildValues turns rows that read anything into projections.
func (f *Factory) buildValues(op *plan.Values) *Rel {
	reads := func(e plan.Expr) bool { return hasSubquery(e) || !plan.ColumnsOf(e).Empty() }
	if !slices.ContainsFunc(op.Rows, func(row []plan.Expr) bool { return slices.ContainsFunc(row, reads) }) {
		return f.node(op)
	}
	if len(op.Rows) == 1 {
		return f.buildProject(f.unit(), assign(op.Columns, op.Rows[0]))
	}
	var sources [][]plan.ColumnID
	var inputs []*Rel
	for _, row := range op.Rows {
		columns := f.copyColumns(op.Columns)
		inputs = append(inputs, f.buildProject(f.unit(), assign(columns, row)))
		sources = append(sources, f.resolveAll(columns))
	}
	return f.unionAll(op.Columns, sources, inputs)
}

// buildFilter applies first the conditions that need not wait for a subquery.
func (f *Factory) buildFilter(input *Rel, conditions []plan.Expr) *Rel {
	var early, late []plan.Expr
	for _, c := range conjuncts(mapped(conditions, f.simplify)) {
		if !hasSubquery(c) && (len(late) == 0 || isHarmless(c) || becomesKey(input, c)) {
			early = append(early, c)
		} else {
			late = append(late, c)
		}
	}
	h := f.hoistInto(f.filter(input, early...))
	for _, c := range late {
		h.require(c)
	}
	return h.result()
}

func (f *Factory) buildProject(input *Rel, computed []plan.Assignment) *Rel {
	h := f.hoistInto(input)
	computed = mapAssignments(computed, h.value)
	return f.project(h.result(), f.withoutRenames(computed, h.rel)...)
}

func (f *Factory) buildAggregate(op *plan.Aggregate, input *Rel) *Rel {
	h := f.hoistInto(input)
	aggregates := mapped(op.Aggregates, h.arguments)
	// A column of an enclosing query is constant here, so it splits no group.
	input, keys := h.rel, kept(f.resolveAll(slices.Concat(op.Keys, op.Carried)), h.rel.Columns.Has)
	if len(keys) == 0 && len(op.Keys) > 0 {
		keys = make([]plan.ColumnID, 1)
		input, keys[0] = f.compute(input, plan.Bool(true))
	}
	return f.aggregate(input, keys, aggregates)
}

// arguments rids an aggregate call of subqueries.
func (h *hoister) arguments(a plan.Aggregation) plan.Aggregation {
	var guard plan.Expr
	if a.Filter != nil {
		a.Filter = h.value(a.Filter)
		guard = isTrue(a.Filter)
	}
	a.Args = mapped(a.Args, func(arg plan.Expr) plan.Expr { return h.expr(h.simplify(arg), guard, false) })
	return a
}

func (f *Factory) buildLimit(op *plan.Limit, input *Rel) *Rel {
	return f.limit(input, plan.Limit{
		Count: f.constant(op.Count, "a LIMIT"), Offset: f.constant(op.Offset, "an OFFSET"),
		PartitionBy: kept(f.resolveAll(op.PartitionBy), input.Columns.Has),
	})
}

// constant turns the subqueries of a count, such as a LIMIT, into slots.
func (f *Factory) constant(e plan.Expr, what string) plan.Expr {
	if e == nil || plan.IsConstant(e) {
		return e
	}
	rel, id := f.buildColumn(f.unit(), e)
	if !rel.Outer.Empty() {
		panic(pgerr.Unsupported(what + " that depends on an enclosing query"))
	}
	return f.let(rel, id)
}

// buildColumn is compute for an expression of the binder.
func (f *Factory) buildColumn(input *Rel, e plan.Expr) (*Rel, plan.ColumnID) {
	h := f.hoistInto(input)
	e = h.value(e)
	return f.compute(h.rel, e)
}

func (f *Factory) buildJoin(op plan.Join, left, right *Rel) *Rel {
	if op.Kind == plan.RightJoin {
		op.Kind, left, right = plan.LeftJoin, right, left
	}
	on := conjuncts(mapped(op.On, f.simplify))
	op = plan.Join{Kind: op.Kind}
	switch {
	case !slices.ContainsFunc(on, hasSubquery):
		op.On = on
	case op.Kind == plan.InnerJoin:
		return f.buildFilter(f.apply(op, left, right, nil), on)
	case op.Kind == plan.LeftJoin:
		right = f.buildFilter(right, on) // This makes the join lateral.
	default:
		sides := [2]*hoister{f.hoistInto(left), f.hoistInto(right)}
		op.On = mapped(on, func(e plan.Expr) plan.Expr { return hoistIntoEither(sides, e) })
		left, right = sides[0].rel, sides[1].rel
	}
	return f.apply(op, left, right, nil)
}

// hoistIntoEither moves each subquery of a full join's condition to the side
// whose columns it reads.
func hoistIntoEither(sides [2]*hoister, e plan.Expr) plan.Expr {
	if _, ok := e.(*plan.Subquery); !ok {
		return plan.MapOperands(e, func(e plan.Expr) plan.Expr { return hoistIntoEither(sides, e) })
	}
	reads := plan.SetOf(sides[0].resolveAll(readsWithin(e).List())...)
	for i, side := range sides {
		if !reads.Intersects(sides[1-i].rel.Columns) {
			return side.value(e)
		}
	}
	panic(pgerr.Unsupported("a subquery that reads both sides of a FULL JOIN"))
}

// readsWithin returns the columns that e reads, those of its subqueries included.
func readsWithin(e plan.Expr) plan.ColumnSet {
	reads := plan.ColumnsOf(e)
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		reads = reads.Union(plan.Reads(n.Op))
		for _, e := range plan.Expressions(n.Op) {
			reads = reads.Union(readsWithin(e))
		}
		for _, input := range n.Inputs {
			visit(input)
		}
	}
	plan.Contains(e, func(e plan.Expr) bool {
		if sub, ok := e.(*plan.Subquery); ok {
			visit(sub.Input)
		}
		return false
	})
	return reads
}
