package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A prelude is a With or a Let, and the group that it computes.
type prelude struct {
	op    plan.Operator
	group *group
}

func (p prelude) isLet() bool {
	_, ok := p.op.(*plan.Let)
	return ok
}

// Plan returns the cheapest physical plan that yields the needed columns of root.
func (m *Memo) Plan(root *normalize.Rel, ahead []normalize.Prelude, needed plan.ColumnSet) *plan.Node {
	preludes := make([]prelude, len(ahead))
	for i, p := range ahead {
		preludes[i] = prelude{p.Op, m.secretly(p.Input, plan.Reads(p.Op))} // Its reader may stand behind a barrier.
		if with, ok := p.Op.(*plan.With); ok {
			preludes[i].op = &plan.With{ID: with.ID, Name: with.Name, Columns: with.Columns, AnyOrder: len(p.Input.Order) == 0}
			m.shared[with.ID] = source{preludes[i].group, with.Columns}
		}
	}
	g := m.insert(root, needed)
	if !m.isolatesWiths(g, preludes) {
		return m.behind(preludes, everything, m.copyOut(g, everything, needed))
	}
	withs := slices.DeleteFunc(slices.Clone(preludes), prelude.isLet)
	lets := slices.DeleteFunc(preludes, func(p prelude) bool { return !p.isLet() })
	fragment := m.behind(withs, allWhole, m.copyOut(g, allWhole, needed))
	return m.behind(lets, everything, &plan.Node{
		Op: &plan.Exchange{}, Inputs: []*plan.Node{fragment}, Output: fragment.Output,
		Rows: fragment.Rows, Cost: fragment.Cost + cost.Exchange(false, g.shape).For(1), Secrecy: g.secrecy,
	})
}

// isolatesWiths reports whether the Withs go to one worker with all their readers.
// A Let stays at the broker, so that each slot is known when chunks are trimmed.
func (m *Memo) isolatesWiths(root *group, preludes []prelude) bool {
	if !m.placement.Isolate || len(m.shared) == 0 {
		return false
	}
	all := m.traitsOf(root)
	for _, p := range preludes {
		if t := m.traitsOf(p.group); !p.isLet() {
			all |= t
		} else if t&readsShared != 0 {
			return false
		}
	}
	return all&(readsTable|large|bound) == readsTable
}

// behind returns a plan that runs the preludes, and then body. One that depends on
// the round of a Recursive runs within that.
func (m *Memo) behind(preludes []prelude, want required, body *plan.Node) *plan.Node {
	for _, p := range slices.Backward(preludes) {
		if rounds := p.group.Outer.List(); len(rounds) > 0 {
			next := nextRound(body, slices.Max(rounds))
			*next = m.ahead(p, allWhole, *next)
		} else {
			body = m.ahead(p, want, body)
		}
	}
	return body
}

func (m *Memo) ahead(p prelude, want required, body *plan.Node) *plan.Node {
	input := m.copyOut(p.group, want, plan.Reads(p.op))
	return &plan.Node{
		Secrecy: p.group.secrecy, Op: p.op, Inputs: []*plan.Node{body, input}, Output: body.Output,
		Rows: body.Rows, Cost: body.Cost + input.Cost + cost.Operator(p.op, p.group.shape, p.group.shape).For(1),
	}
}

// nextRound returns the place of the input that a Recursive runs in each round.
func nextRound(root *plan.Node, round plan.ColumnID) **plan.Node {
	for n := range root.All() {
		if op, ok := n.Op.(*plan.Recursive); ok && op.Round == round {
			return &n.Inputs[1]
		}
	}
	panic(pgerr.Internal("no operator defines column %d", round))
}
