package memo

import (
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Placement says which exchanges a plan may have. The zero value allows none.
type Placement struct {
	// Isolate keeps scans, and all above them that can go, out of the broker's process.
	Isolate bool
	// Spread lets large scans be divided between workers, where that pays.
	Spread bool
	// Eager, with Spread, divides all that can be, however small. Tests use it.
	Eager bool
}

// A distribution says where the rows of a group are made.
type distribution uint8

const (
	// atBroker wants all rows at the broker. An exchange is its enforcer.
	atBroker distribution = iota
	// whole wants all rows from the process that reads them, with no exchange.
	whole
	// divided wants each row from exactly one of several workers.
	divided
)

func (d distribution) String() string { return [...]string{"at broker", "whole", "divided"}[d] }

// A placing is what a member asks of its inputs so as to have a distribution: the
// same of each, but for one that it may ask for whole.
type placing struct {
	// whole is that input, or -1.
	whole int
}

var (
	alike      = []placing{{whole: -1}}
	wholeLeft  = []placing{{whole: 0}}
	wholeRight = []placing{{whole: 1}}
	eitherSide = []placing{{whole: 1}, {whole: 0}}
)

// placings returns the ways in which a member can have a distribution.
func (m *Memo) placings(g *group, mem *member, want distribution) []placing {
	switch {
	case m.placement == Placement{}:
		return alike
	case want == divided:
		return g.dividing(mem)
	case g.partial:
		return nil
	case want == whole:
		return alike
	}
	// Unless it may read any table, the broker reads one only for rows that cannot travel.
	readsAny := !m.placement.Isolate && !m.placement.Eager
	seeks := isA[*plan.LookupJoin](mem)
	switch {
	case (seeks || isA[*plan.Scan](mem)) && !readsAny && m.traitsOf(g).canTravel():
		return nil
	case seeks || isA[*plan.Recursive](mem) || isA[*plan.Apply](mem):
		return wholeRight
	}
	return alike
}

// dividing returns the ways in which several workers can share a member's work.
// A scan supplies the division, what works row by row passes it down, and a join
// passes it to an input whose rows it treats one by one, given all of the other.
func (g *group) dividing(mem *member) []placing {
	switch op := mem.op.(type) {
	case *plan.Scan, *plan.Filter, *plan.Project, *plan.Expand, *plan.Ensure, *plan.UnionAll:
		return alike
	case *plan.Aggregate, *plan.Sort, *plan.Limit, *plan.TopN:
		if g.partial {
			return alike
		}
	case *plan.LookupJoin:
		return wholeRight
	case *plan.MergeJoin:
		return dividingJoin(op.Kind)
	case *plan.HashJoin:
		return dividingJoin(op.Kind)
	}
	return nil
}

func dividingJoin(kind plan.JoinKind) []placing {
	switch kind {
	case plan.InnerJoin:
		return eitherSide
	case plan.RightJoin, plan.RightSemiJoin, plan.RightAntiJoin:
		return wholeLeft
	case plan.FullJoin:
		return nil
	}
	return wholeRight
}

// place adds the distributions to what a member asks of its inputs, and returns its
// own work. It fails where workers might not agree on an input that each reads whole.
func (m *Memo) place(mem *member, p placing, want distribution, asked []required) (cost.Work, bool) {
	for i := range asked {
		if asked[i].distribution = want; i == p.whole {
			asked[i].distribution = whole
		}
	}
	if want != divided {
		return mem.work, true
	}
	work := mem.work.Divided()
	switch p.whole {
	case 0:
		work.Flowing = cost.Repeated * mem.work.Flowing
	case 1:
		work.Upfront = cost.Repeated * mem.work.Upfront
	}
	return work, p.whole < 0 || m.traitsOf(mem.inputs[p.whole])&varies == 0
}

// weight returns how much the cost of an input counts toward that of its member.
func weight(want, asked distribution) float64 {
	if want == divided && asked == whole {
		return cost.Repeated
	}
	return 1
}
