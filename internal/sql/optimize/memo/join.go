package memo

import (
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// mirrored gives, for each kind that has one, the kind with its inputs swapped.
var mirrored = map[plan.JoinKind]plan.JoinKind{
	plan.InnerJoin: plan.InnerJoin, plan.FullJoin: plan.FullJoin, plan.LeftJoin: plan.RightJoin,
	plan.SemiJoin: plan.RightSemiJoin, plan.AntiJoin: plan.RightAntiJoin,
}

// addJoins adds a member for each side that may be built.
func (m *Memo) addJoins(g *group, op *plan.Join, left, right *group, after []plan.Expr) {
	add := func(join *plan.HashJoin, probe, build *group) {
		work := m.estimator.Join(join, probe.shape, build.shape, g.shape)
		g.members = append(g.members, &member{op: join, inputs: []*group{probe, build}, work: work, after: after})
	}
	join := m.hashJoin(op, left, right)
	add(join, left, right)
	if kind, ok := mirrored[op.Kind]; ok && !op.NullAware {
		keys := make([]plan.JoinKey, len(join.Keys))
		for i, key := range join.Keys {
			keys[i] = plan.JoinKey{Left: key.Right, Right: key.Left, NullsEqual: key.NullsEqual}
		}
		add(&plan.HashJoin{Kind: kind, Keys: keys, Residual: join.Residual}, right, left)
	}
}

func (m *Memo) hashJoin(op *plan.Join, left, right *group) *plan.HashJoin {
	join := &plan.HashJoin{Kind: op.Kind, Mark: op.Mark, NullAware: op.NullAware}
	if op.NullAware {
		test := op.On[0].(*plan.Compare)
		join.Keys = []plan.JoinKey{{Left: m.key(test.Left), Right: m.key(test.Right)}}
		return join
	}
	for _, c := range op.On {
		test, ok := props.Equality(c)
		switch {
		case ok && readsOnly(test.Left, left) && readsOnly(test.Right, right):
			join.Keys = append(join.Keys, plan.JoinKey{Left: m.key(test.Left), Right: m.key(test.Right), NullsEqual: test.Op != plan.Eq})
		case ok && readsOnly(test.Right, left) && readsOnly(test.Left, right):
			join.Keys = append(join.Keys, plan.JoinKey{Left: m.key(test.Right), Right: m.key(test.Left), NullsEqual: test.Op != plan.Eq})
		default:
			join.Residual = append(join.Residual, c)
		}
	}
	return join
}

// readsOnly reports whether e reads some columns, and only those of g.
func readsOnly(e plan.Expr, g *group) bool {
	if c, ok := e.(*plan.Column); ok {
		return g.Columns.Has(c.ID)
	}
	reads := plan.ColumnsOf(e)
	return !reads.Empty() && reads.SubsetOf(g.Columns)
}

// key returns a column for one side of an equality. Copy-out computes it.
func (m *Memo) key(e plan.Expr) plan.ColumnID {
	if c, ok := e.(*plan.Column); ok {
		return c.ID
	}
	id, ok := m.keyIDs[e]
	if !ok {
		id = m.columns.Add(plan.ColumnInfo{Name: "key", Type: e.Type()})
		m.keyIDs[e], m.keys[id] = id, e
	}
	return id
}
