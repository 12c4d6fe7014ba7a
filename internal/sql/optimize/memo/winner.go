package memo

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/plan"
)

// maxPassed is how far down an order is asked for before a sort must supply it. Otherwise
// each join of a long chain would ask every group below it for an order of its own.
const maxPassed = 32

// A winner is the cheapest way for a group to meet a requirement. Its cost is
// infinite if there is none, which can be so only for a distribution.
type winner struct {
	required
	choice
}

// A choice is a member, or else an enforcer: the exchange if it has one, or a sort.
type choice struct {
	member   *member
	exchange *plan.Exchange
	// asked holds what a member asked of each input, or an enforcer of its own group.
	asked []required
	cost  float64
	// spreads says that the plan has a spread exchange.
	spreads bool
}

func (w *winner) offer(c choice) {
	if c.cost < w.cost {
		w.choice = c
	}
}

// best returns a group's winner for a requirement, and finds it if need be.
func (m *Memo) best(g *group, want required) *winner {
	want.order = g.Reduce(want.order)
	for _, w := range g.winners {
		if w.equal(want) {
			return w
		}
	}
	m.factory.CheckCancel()
	w := &winner{required: want, choice: choice{cost: math.Inf(1)}}
	if want.distribution == atBroker && m.placement != (Placement{}) {
		m.bringToBroker(g, w)
	} else {
		m.tryInPlace(g, w, false)
	}
	g.winners = append(g.winners, w)
	return w
}

// tryInPlace offers a winner the members and the sort. With mustSpread it takes only
// those that have a spread exchange under them.
func (m *Memo) tryInPlace(g *group, w *winner, mustSpread bool) {
	m.enforceOrder(g, w, mustSpread)
	if len(w.order) == 0 || w.passed <= maxPassed {
		m.tryMembers(g, w, mustSpread)
	}
}

func (m *Memo) enforceOrder(g *group, w *winner, mustSpread bool) {
	if len(w.order) == 0 {
		return
	}
	input, work := m.best(g, required{share: 1, distribution: w.distribution}), g.enforcer.ByTexts(g.shape.Rows, m.texts(plan.ColumnsOfOrder(w.order)))
	if w.distribution == divided {
		work = work.Divided()
	}
	if input.spreads || !mustSpread {
		w.offer(choice{asked: []required{input.required}, cost: input.cost + work.For(1), spreads: input.spreads})
	}
}

func (m *Memo) tryMembers(g *group, w *winner, mustSpread bool) {
	var scratch [2]required
	for _, mem := range g.members {
		m.factory.CheckCancel()
		asked, ok := g.ask(scratch[:0], mem, w.required)
		if !ok {
			continue
		}
		for _, p := range m.placings(g, mem, w.distribution) {
			work, ok := m.place(mem, p, w.distribution, asked)
			if !ok {
				continue
			}
			total, spreads := ownCost(work, w.required, asked), false
			for i := 0; i < len(asked) && total < w.cost; i++ {
				if len(w.order) > 0 {
					asked[i].passed = w.passed + 1
				}
				input := m.best(mem.inputs[i], asked[i])
				total, spreads = total+weight(w.distribution, asked[i].distribution)*input.cost, spreads || input.spreads
			}
			if total < w.cost && (spreads || !mustSpread) {
				w.choice = choice{member: mem, asked: slices.Clone(asked), cost: total, spreads: spreads}
			}
		}
	}
}

// ownCost returns what a member's work costs, given what it asks of its inputs.
func ownCost(work cost.Work, want required, asked []required) float64 {
	if len(asked) > 0 && len(asked[0].order) > 0 {
		work = work.Serial()
	}
	return work.For(want.share)
}
