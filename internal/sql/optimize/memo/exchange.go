package memo

import (
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/plan"
)

// bringToBroker finds a winner among the exchanges and what can run at the broker.
func (m *Memo) bringToBroker(g *group, w *winner) {
	t := m.traitsOf(g)
	isolated := m.placement.Isolate && t.canTravel() && t&readsTable != 0
	if isolated {
		m.offerExchange(g, w, &plan.Exchange{}, w.as(whole))
	}
	if g.partial || t.canTravel() && t&large != 0 {
		m.offerExchange(g, w, &plan.Exchange{Spread: true, Merge: w.order}, required{order: w.order, share: 1, distribution: divided, passed: w.passed})
	}
	switch {
	case isolated && (t&large == 0 || m.thinsGroups(g, w.required)):
	case !m.placement.Isolate && m.thinsGroups(g, w.required):
		w.offer(m.best(g, w.as(whole)).choice)
	default:
		m.tryInPlace(g, w, isolated)
	}
}

func (m *Memo) offerExchange(g *group, w *winner, op *plan.Exchange, asked required) {
	total := m.scrambled(cost.Exchange(op.Spread, g.shape)).For(w.share) + m.best(g, asked).cost
	w.offer(choice{exchange: op, asked: []required{asked}, cost: total, spreads: op.Spread})
}

// thinsGroups reports whether a group's best plan in one process has a join whose keys
// spare an aggregate most of its work. No cost tells of that saving, so the plans
// that would forfeit it by an exchange must not compete.
func (m *Memo) thinsGroups(g *group, want required) bool {
	groupsMany := func(g *group) bool { return m.traitsOf(g)&(large|grouped|bound) == large|grouped }
	if m.placement.Eager || !groupsMany(g) {
		return false
	}
	w := m.best(g, want.as(whole))
	if w.member == nil {
		return m.thinsGroups(g, w.asked[0])
	}
	inputs := w.member.inputs
	if join, ok := w.member.op.(*plan.HashJoin); ok && groupsMany(inputs[0]) && cost.Thins(join, inputs[0].shape, g.shape) {
		return true
	}
	for i, input := range inputs {
		if m.thinsGroups(input, w.asked[i]) {
			return true
		}
	}
	return false
}
