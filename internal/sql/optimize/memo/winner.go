package memo

import "slices"

// A winner is the cheapest way for a group to meet a requirement.
type winner struct {
	required
	// member is nil if the winner is an enforcer over that for no requirement.
	member *member
	// asked holds what the member asked of each input.
	asked []required
	cost  float64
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
	w := &winner{required: want}
	found := len(want.order) > 0
	if found {
		w.cost = m.best(g, everything).cost + g.enforcer
	}
	var scratch [2]required
	for _, mem := range g.members {
		asked, ok := g.ask(scratch[:0], mem, want)
		if !ok {
			continue
		}
		total := mem.cost(want, asked)
		for i := 0; i < len(asked) && (!found || total < w.cost); i++ {
			total += m.best(mem.inputs[i], asked[i]).cost
		}
		if !found || total < w.cost {
			w.member, w.asked, w.cost, found = mem, slices.Clone(asked), total, true
		}
	}
	g.winners = append(g.winners, w)
	return w
}

// cost returns what a member itself costs, given what it asks of its inputs.
func (mem *member) cost(want required, asked []required) float64 {
	if len(asked) > 0 && len(asked[0].order) > 0 {
		return mem.work.Serial().For(want.share)
	}
	return mem.work.For(want.share)
}
