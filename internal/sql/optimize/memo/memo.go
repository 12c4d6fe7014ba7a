// Package memo owns the choice between plans. A group holds the members that
// yield the same rows, and keeps a winner for each requirement put to it. The
// memo may assume normalized relations.
package memo

import (
	"math"
	"math/rand/v2"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/hint"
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
	hints     []*hint.Hint
	noise     *rand.Rand
	placement Placement

	groups []*group
	byRel  map[*normalize.Rel]*group
	// shared holds the sources of Shared operators, by ID.
	shared map[int]source
	// ranks numbers, from one, the columns of the orders that scans supply.
	ranks map[plan.ColumnID]int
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
	secrecy plan.Secrecy
	traits  traits
	// partial marks the first stage of an aggregate or a limit, which is always divided.
	partial bool
	// enforcer is the work of sorting the rows.
	enforcer cost.Work
	members  []*member
	winners  []*winner
	// paths is for the group of a scan.
	paths []*path
}

// A member is a physical operator over groups. A Sort here is the logical one:
// it only requires an order of its input.
type member struct {
	op     plan.Operator
	inputs []*group
	work   cost.Work
	// after holds conditions on the result of a join that is not inner.
	after []plan.Expr
	// demand is the share of its input that a Limit or a TopN reads.
	demand float64
	// backward has a Window ask that its partitions descend.
	backward bool
}

// New returns an empty memo that follows the hints where it can. If noise is
// not nil it scrambles all costs, so that tests meet every kind of member.
func New(factory *normalize.Factory, estimator *cost.Estimator, columns *plan.Columns, hints []*hint.Hint, noise *rand.Rand, placement Placement) *Memo {
	return &Memo{
		factory: factory, estimator: estimator, columns: columns, hints: hints, noise: noise, placement: placement,
		byRel: map[*normalize.Rel]*group{}, shared: map[int]source{}, ranks: map[plan.ColumnID]int{},
		keys: map[plan.ColumnID]plan.Expr{}, keyIDs: map[plan.Expr]plan.ColumnID{},
	}
}

// newGroup adds a group of whose columns only the needed ones count toward its size.
func (m *Memo) newGroup(logical *props.Logical, estimate cost.Estimate, needed plan.ColumnSet) *group {
	m.factory.CheckCancel()
	g := &group{id: len(m.groups) + 1, Logical: logical, secrecy: m.secrecy(), shape: cost.Shape{Estimate: estimate.Within(logical)}}
	needed = needed.Intersect(logical.Columns)
	g.shape.Columns, g.shape.Texts = float64(needed.Len()), m.texts(needed)
	g.enforcer = m.scrambled(cost.Operator(&plan.Sort{}, g.shape, g.shape))
	m.groups = append(m.groups, g)
	return g
}

// texts counts the columns that are text.
func (m *Memo) texts(columns plan.ColumnSet) (count float64) {
	for id := range columns.All() {
		if m.columns.Type(id).Class() == types.TextClass {
			count++
		}
	}
	return count
}

// add adds a member that is neither a scan nor a join.
func (m *Memo) add(g *group, op plan.Operator, inputs ...*group) *member {
	input := g.shape
	if len(inputs) > 0 {
		input = inputs[0].shape
	}
	return m.addMember(g, &member{op: op, inputs: inputs, work: cost.Operator(op, input, g.shape)})
}

func (m *Memo) addMember(g *group, mem *member) *member {
	mem.work = m.scrambled(mem.work)
	g.members = append(g.members, mem)
	return mem
}

func (m *Memo) scrambled(work cost.Work) cost.Work {
	if m.noise == nil {
		return work
	}
	factor := math.Exp(16 * (m.noise.Float64() - 0.5))
	return cost.Work{Upfront: factor * work.Upfront, Flowing: factor * work.Flowing}
}

// exhaustive reports whether to add even the members that cannot win on cost.
func (m *Memo) exhaustive() bool { return m.noise != nil || len(m.hints) > 0 }
