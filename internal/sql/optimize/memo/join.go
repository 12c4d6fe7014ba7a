package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// mirrored gives, for each kind that has one, the kind with its inputs swapped.
var mirrored = map[plan.JoinKind]plan.JoinKind{
	plan.InnerJoin: plan.InnerJoin, plan.FullJoin: plan.FullJoin, plan.LeftJoin: plan.RightJoin,
	plan.SemiJoin: plan.RightSemiJoin, plan.AntiJoin: plan.RightAntiJoin,
}

func keepsOrder(kind plan.JoinKind) bool {
	switch kind {
	case plan.InnerJoin, plan.LeftJoin, plan.SemiJoin, plan.AntiJoin, plan.MarkJoin, plan.SingleJoin:
		return true
	}
	return false
}

// addJoins adds a member for each method, with either input on the left.
func (m *Memo) addJoins(g *group, op *plan.Join, left, right *group, after []plan.Expr) {
	join := m.hashJoin(op, left, right)
	m.addMethods(g, join, left, right, after)
	if kind, ok := mirrored[op.Kind]; ok && !op.NullAware {
		keys := make([]plan.JoinKey, len(join.Keys))
		for i, key := range join.Keys {
			keys[i] = plan.JoinKey{Left: key.Right, Right: key.Left, NullsEqual: key.NullsEqual}
		}
		m.addMethods(g, &plan.HashJoin{Kind: kind, Keys: keys, Residual: join.Residual}, right, left, after)
	}
}

// addMethods adds a hash join, and the other joins that do what it does.
func (m *Memo) addMethods(g *group, join *plan.HashJoin, left, right *group, after []plan.Expr) {
	add := func(op plan.Operator, right *group, work cost.Work) {
		m.addMember(g, &member{op: op, inputs: []*group{left, right}, work: work, after: after})
	}
	add(join, right, m.estimator.HashJoin(join, left.shape, right.shape, g.shape))
	if len(join.Keys) == 0 || join.NullAware || !keepsOrder(join.Kind) {
		return
	}
	if merge := m.mergeJoin(join); merge != nil {
		add(merge, right, m.estimator.MergeJoin(merge, left.shape, right.shape, g.shape))
	}
	// Lookups are dear, and the lowest estimates are the least to be trusted.
	const fewestLookups = 50
	outer := left.shape
	outer.Rows = max(outer.Rows, min(left.MaxRows, fewestLookups))
	for _, p := range right.paths {
		if lookup := m.lookupJoin(join, p); lookup != nil {
			add(lookup, m.sought(right, p), m.estimator.LookupJoin(lookup, p.scan, outer, right.shape, g.shape))
		}
	}
}

func (m *Memo) hashJoin(op *plan.Join, left, right *group) *plan.HashJoin {
	join := &plan.HashJoin{Kind: op.Kind, Mark: op.Mark, NullAware: op.NullAware}
	for _, c := range op.On {
		test, _ := c.(*plan.Compare)
		_, ok := props.Equality(c)
		switch {
		case op.NullAware || ok && readsOnly(test.Left, left) && readsOnly(test.Right, right):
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

// keyExpr is the reverse of key.
func (m *Memo) keyExpr(id plan.ColumnID) plan.Expr {
	if e, ok := m.keys[id]; ok {
		return e
	}
	return m.columns.Ref(id)
}

// mergeJoin returns nil if a key is computed. As two enforcers cost more than a
// hash table, it also does where no scans could supply the order, unless all
// methods are wanted.
func (m *Memo) mergeJoin(join *plan.HashJoin) *plan.MergeJoin {
	computed := func(key plan.JoinKey) bool { return m.keys[key.Left] != nil || m.keys[key.Right] != nil }
	supplied := func(key plan.JoinKey) bool { return m.ranks[key.Left] > 0 && m.ranks[key.Right] > 0 }
	if slices.ContainsFunc(join.Keys, computed) || !m.exhaustive() && !slices.ContainsFunc(join.Keys, supplied) {
		return nil
	}
	keys := slices.SortedStableFunc(slices.Values(join.Keys), func(a, b plan.JoinKey) int { return m.byRank(a.Left, b.Left) })
	return &plan.MergeJoin{Kind: join.Kind, Keys: keys, Residual: join.Residual, Mark: join.Mark}
}

// lookupJoin seeks those keys of a join that lead a path. It returns nil if none does.
func (m *Memo) lookupJoin(join *plan.HashJoin, p *path) *plan.LookupJoin {
	var keys []plan.JoinKey
	for _, id := range p.key {
		if i := slices.IndexFunc(join.Keys, func(key plan.JoinKey) bool { return key.Right == id && !key.NullsEqual }); i >= 0 {
			keys = append(keys, join.Keys[i])
		} else if !slices.ContainsFunc(p.scan.Filter, func(c plan.Expr) bool { return props.Fixes(c, id) }) {
			break
		}
	}
	if len(keys) == 0 {
		return nil
	}
	var residual []plan.Expr
	for _, key := range join.Keys {
		if !slices.Contains(keys, key) {
			residual = append(residual, &plan.Compare{Op: key.Op(), Left: m.keyExpr(key.Left), Right: m.keyExpr(key.Right)})
		}
	}
	return &plan.LookupJoin{Kind: join.Kind, Keys: keys, Residual: append(residual, join.Residual...), Mark: join.Mark}
}

func (m *Memo) sought(g *group, p *path) *group {
	if p.sought == nil {
		p.sought = m.newGroup(g.Logical, g.shape.Estimate, plan.ColumnSet{})
		p.sought.secrecy = g.secrecy
		m.addMember(p.sought, &member{op: p.scan})
	}
	return p.sought
}
