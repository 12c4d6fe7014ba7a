package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// maxInlinings is through how many projections a condition moves at once. It grows
// with each, so a deep stack of filters and projections would take cubic time.
const maxInlinings = 32

// filter keeps the rows that pass the conditions, each as early as it may.
func (f *Factory) filter(input *Rel, conditions ...plan.Expr) *Rel {
	f.CheckCancel()
	conditions = slices.DeleteFunc(conjuncts(conditions), func(e plan.Expr) bool { return holds(input, e) })
	if len(conditions) == 0 {
		return input
	}
	if below, ok := input.Op.(*plan.Filter); ok {
		input, conditions = input.Inputs[0], slices.Concat(below.Conditions, conditions)
	}
	input, conditions = f.push(f.withoutNulls(input, props.RejectsNull(conditions...)), conditions)
	if len(conditions) == 0 {
		return input
	}
	return f.node(&plan.Filter{Conditions: conditions}, f.withTop(input, conditions))
}

// holds reports whether a condition is known to be true of every row.
func holds(rel *Rel, e plan.Expr) bool {
	if not, ok := e.(*plan.Not); ok {
		test, ok := not.Input.(*plan.IsNull)
		return ok && props.NeverNull(test.Input, rel.NotNull)
	}
	fact, ok := props.AsFact(e)
	return ok && rel.Knows(fact) && rel.NotNull.Has(fact.Column)
}

// divide splits conditions into those that move to a relation with the given
// columns, as rewritten by move, and those that stay. move may return nil to
// refuse. A correlated condition always stays, where decorrelation finds it.
func divide(conditions []plan.Expr, columns plan.ColumnSet, move func(plan.Expr) plan.Expr) (moved, stay []plan.Expr) {
	for _, c := range conditions {
		var rewritten plan.Expr
		if plan.ColumnsOf(c).SubsetOf(columns) && !plan.IsVolatile(c) {
			rewritten = move(c)
		}
		if rewritten != nil && (len(stay) == 0 || !plan.CanFail(rewritten)) {
			moved = append(moved, rewritten)
		} else {
			stay = append(stay, c)
		}
	}
	return moved, stay
}

func moveAny(e plan.Expr) plan.Expr { return e }

func moveSafe(e plan.Expr) plan.Expr {
	if plan.CanFail(e) {
		return nil
	}
	return e
}

// push moves conditions into a relation, and returns those that stay above it.
func (f *Factory) push(rel *Rel, conditions []plan.Expr) (*Rel, []plan.Expr) {
	columns, move := f.passage(rel)
	if move == nil || !f.uses(pushConditions) {
		return rel, conditions
	}
	moved, stay := divide(conditions, columns, move)
	if len(moved) == 0 {
		return rel, stay
	}
	switch op := rel.Op.(type) {
	case *plan.Join:
		join := *op
		if op.Kind == plan.InnerJoin {
			join.On = slices.Concat(op.On, moved)
			return f.join(join, rel.Inputs[0], rel.Inputs[1]), stay
		}
		return f.join(join, f.filter(rel.Inputs[0], moved...), rel.Inputs[1]), stay
	case *plan.UnionAll:
		inputs := make([]*Rel, len(rel.Inputs))
		for i, input := range rel.Inputs {
			inputs[i] = f.filter(input, mapped(moved, renaming(op.Columns, op.Sources[i]))...)
		}
		return f.node(op, inputs...), stay
	case *plan.Project:
		f.inlinings++
		defer func() { f.inlinings-- }()
	case *plan.Barrier:
		for _, c := range moved {
			f.ensure(f.risks(c))
		}
	}
	return f.node(rel.Op, f.filter(rel.Inputs[0], moved...)), stay
}

// passage says which columns a condition may read if it is to move into a
// relation, and how it moves. The function is nil if none may.
func (f *Factory) passage(rel *Rel) (plan.ColumnSet, func(plan.Expr) plan.Expr) {
	switch op := rel.Op.(type) {
	case *plan.Sort, *plan.UnionAll:
		return rel.Columns, moveAny
	case *plan.Project:
		if f.inlinings == maxInlinings {
			break
		}
		return rel.Columns, func(e plan.Expr) plan.Expr {
			if inlined, ok := f.inline(e, op); ok && plan.ColumnsOf(inlined).SubsetOf(rel.Columns) {
				return inlined
			}
			return nil
		}
	case *plan.Barrier:
		return rel.Columns, f.moveLeakproof
	case *plan.Expand:
		return rel.Inputs[0].Columns, moveSafe
	case *plan.Aggregate:
		if len(op.Keys) > 0 {
			return plan.SetOf(op.Keys...), moveGroupwise
		}
	case *plan.Window:
		return plan.SetOf(op.PartitionBy...), moveGroupwise
	case *plan.Limit:
		return plan.SetOf(op.PartitionBy...), func(e plan.Expr) plan.Expr { return mapOptional(moveGroupwise(e), moveSafe) }
	case *plan.Join:
		switch op.Kind {
		case plan.InnerJoin:
			return rel.Columns, moveAny
		case plan.SemiJoin, plan.AntiJoin:
			return rel.Columns, moveSafe
		case plan.LeftJoin, plan.MarkJoin, plan.SingleJoin:
			return rel.Inputs[0].Columns, moveAny
		}
	}
	return plan.ColumnSet{}, nil
}

// moveGroupwise moves a condition that keeps or drops a group of equal rows whole.
func moveGroupwise(e plan.Expr) plan.Expr {
	splits := plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && !props.RespectsEquality(call)
	})
	if splits {
		return nil
	}
	return e
}

// withoutNulls makes outer joins inner where the rows with a NULL in any of the
// columns are going to be dropped.
func (f *Factory) withoutNulls(rel *Rel, columns plan.ColumnSet) *Rel {
	columns = columns.Intersect(rel.Columns).Minus(rel.NotNull)
	if columns.Empty() || !rel.hasOuterJoin || !f.uses(innerJoins) {
		return rel
	}
	switch op := rel.Op.(type) {
	case *plan.Filter:
		if input := f.withoutNulls(rel.Inputs[0], columns); input != rel.Inputs[0] {
			return f.filter(input, op.Conditions...)
		}
	case *plan.Project:
		for _, a := range op.Computed {
			if columns.Has(a.ID) {
				columns = columns.Union(props.StrictIn(a.Expr))
			}
		}
		if input := f.withoutNulls(rel.Inputs[0], columns); input != rel.Inputs[0] {
			return f.node(op, input)
		}
	case *plan.Barrier:
		if input := f.withoutNulls(rel.Inputs[0], columns); input != rel.Inputs[0] {
			return f.node(op, input)
		}
	case *plan.Join:
		return f.joinWithoutNulls(rel, *op, columns)
	}
	return rel
}

func (f *Factory) joinWithoutNulls(rel *Rel, op plan.Join, columns plan.ColumnSet) *Rel {
	left, right, kind := rel.Inputs[0], rel.Inputs[1], op.Kind
	if op.Kind == plan.FullJoin {
		if !columns.Intersects(left.Columns) {
			left, right = right, left
		}
		op.Kind = plan.LeftJoin
	}
	if op.Kind == plan.LeftJoin && columns.Intersects(right.Columns) {
		op.Kind = plan.InnerJoin
	}
	left = f.withoutNulls(left, columns)
	if op.Kind == plan.InnerJoin {
		right = f.withoutNulls(right, columns)
	}
	if op.Kind == kind && left == rel.Inputs[0] && right == rel.Inputs[1] {
		return rel
	}
	return f.join(op, left, right)
}
