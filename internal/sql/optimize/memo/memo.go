// Package memo owns the choice between plans. A group holds the members that
// yield the same rows, and keeps a winner for each requirement put to it. The
// memo may assume normalized relations.
package memo

import (
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// Memo holds the groups of one statement.
type Memo struct {
	factory   *normalize.Factory
	estimator *cost.Estimator
	columns   *plan.Columns

	groups []*group
	byRel  map[*normalize.Rel]*group
	// shared holds the sources of Shared operators, by ID.
	shared map[int]source
	// keys holds the expressions for which join keys stand, and keyIDs the reverse.
	keys   map[plan.ColumnID]plan.Expr
	keyIDs map[plan.Expr]plan.ColumnID
}

type source struct {
	group   *group
	columns []plan.ColumnID
}

type group struct {
	id int
	*props.Logical
	shape   cost.Shape
	members []*member
	winners []*winner
}

// A member is a physical operator over groups. A Sort here is the logical one:
// it only requires an order of its input.
type member struct {
	op     plan.Operator
	inputs []*group
	work   cost.Work
	// after holds conditions on the result of a join that is not inner.
	after []plan.Expr
	// demand is the share of its input that a Limit reads.
	demand float64
}

// New returns an empty memo.
func New(factory *normalize.Factory, estimator *cost.Estimator, columns *plan.Columns) *Memo {
	return &Memo{
		factory: factory, estimator: estimator, columns: columns,
		byRel: map[*normalize.Rel]*group{}, shared: map[int]source{},
		keys: map[plan.ColumnID]plan.Expr{}, keyIDs: map[plan.Expr]plan.ColumnID{},
	}
}

// Plan returns the cheapest physical plan that yields the needed columns of root.
func (m *Memo) Plan(root *normalize.Rel, preludes []normalize.Prelude, needed plan.ColumnSet) *plan.Node {
	if len(preludes) == 0 {
		return m.copyOut(m.insert(root, needed), everything, needed)
	}
	op, reads := preludes[0].Op, plan.Reads(preludes[0].Op)
	g := m.insert(preludes[0].Input, reads)
	if with, ok := op.(*plan.With); ok {
		m.shared[with.ID] = source{g, with.Columns}
	}
	prelude, body := m.copyOut(g, everything, reads), m.Plan(root, preludes[1:], needed)
	return &plan.Node{
		Op: op, Inputs: []*plan.Node{body, prelude}, Output: body.Output,
		Rows: body.Rows, Cost: body.Cost + prelude.Cost + cost.Operator(op, g.shape, g.shape).For(1),
	}
}

// newGroup adds a group of whose columns only the needed ones count toward its size.
func (m *Memo) newGroup(logical *props.Logical, estimate cost.Estimate, needed plan.ColumnSet) *group {
	g := &group{id: len(m.groups) + 1, Logical: logical, shape: cost.Shape{Estimate: estimate.Within(logical)}}
	for id := range needed.All() {
		if logical.Columns.Has(id) {
			g.shape.Columns++
			if m.columns.Type(id).Class() == types.TextClass {
				g.shape.Texts++
			}
		}
	}
	m.groups = append(m.groups, g)
	return g
}

// add adds a member that is neither a scan nor a join.
func (g *group) add(op plan.Operator, inputs ...*group) *member {
	input := g.shape
	if len(inputs) > 0 {
		input = inputs[0].shape
	}
	mem := &member{op: op, inputs: inputs, work: cost.Operator(op, input, g.shape)}
	g.members = append(g.members, mem)
	return mem
}
