// Package joinorder owns the search for orders in which to join relations. It
// knows them only as the vertices of a hypergraph, and leaves costs to its caller.
package joinorder

import (
	"iter"
	"math/bits"
	"slices"
)

// MaxRelations is the most relations that one graph holds.
const MaxRelations = 64

// Set is a set of relations, by their indexes.
type Set uint64

// Single returns the set of one relation.
func Single(i int) Set { return 1 << i }

// Len returns the number of relations.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Within reports whether t has every relation of s.
func (s Set) Within(t Set) bool { return s&^t == 0 }

// Last returns the highest index in a set that is not empty.
func (s Set) Last() int { return bits.Len64(uint64(s)) - 1 }

// All yields the indexes in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); {
			rest &= rest - 1
		}
	}
}

// First returns the set of the relation with the lowest index.
func (s Set) First() Set { return s & -s }

// Graph describes which relations may be joined. The zero value is empty.
//
// A relation is either free, and joins any other by an inner join, or attached:
// it is the right side of an outer, semi or anti join, and joins, by itself,
// any set that has the relations that it needs.
type Graph struct {
	all, attached Set
	// needs is closed: it has all that the needed relations need.
	needs     [MaxRelations]Set
	neighbors [MaxRelations]Set
	// wide holds, in both directions, the edges with a side of several relations.
	wide []edge
	// required holds sets that must be joined before anything else is joined to them.
	required []Set
}

type edge struct{ from, to Set }

// Add adds a free relation.
func (g *Graph) Add() Set {
	s := Single(g.all.Len())
	g.all |= s
	return s
}

// Attach adds a relation that needs some earlier ones.
func (g *Graph) Attach(needs Set) Set {
	s := g.Add()
	g.attached |= s
	g.needs[s.Last()] = g.Complete(needs)
	g.addEdge(g.needs[s.Last()], s)
	return s
}

// Complete returns s with all that its relations need.
func (g *Graph) Complete(s Set) Set {
	for i := range (s & g.attached).All() {
		s |= g.needs[i]
	}
	return s
}

// Connect records a condition between two sets.
func (g *Graph) Connect(a, b Set) {
	if a, b = g.Complete(a), g.Complete(b); a&b == 0 {
		g.addEdge(a, b)
	}
}

func (g *Graph) addEdge(a, b Set) {
	if a.Len() > 1 || b.Len() > 1 {
		g.wide = append(g.wide, edge{a, b}, edge{b, a})
		return
	}
	g.neighbors[a.Last()] |= b
	g.neighbors[b.Last()] |= a
}

// Reach returns all relations to which conditions lead from s.
func (g *Graph) Reach(s Set) Set {
	for {
		grown := s
		for i := range s.All() {
			grown |= g.neighbors[i]
		}
		for _, e := range g.wide {
			if e.from&s != 0 {
				grown |= e.from | e.to
			}
		}
		if grown == s {
			return s
		}
		s = grown
	}
}

func (g *Graph) connected(a, b Set) bool {
	for i := range a.All() {
		if g.neighbors[i]&b != 0 {
			return true
		}
	}
	for _, e := range g.wide {
		if e.from.Within(a) && e.to.Within(b) {
			return true
		}
	}
	return false
}

// IsAttached reports whether s is a single, attached relation.
func (g *Graph) IsAttached(s Set) bool { return s.Len() == 1 && s.Within(g.attached) }

// legal reports whether two sets, each joined already, may be joined.
func (g *Graph) legal(a, b Set) bool { return g.Complete(a|b) == a|b && g.respects(a|b) }

// respects reports whether a set holds each required one whole or not at all,
// or else lies within it.
func (g *Graph) respects(s Set) bool {
	return !slices.ContainsFunc(g.required, func(r Set) bool { return r&s != 0 && !r.Within(s) && !s.Within(r) })
}

// Require admits only orders that join each of the sets by itself. If there
// would be none, it changes nothing and returns false.
func (g *Graph) Require(sets ...Set) bool {
	before := len(g.required)
	for _, s := range sets {
		if s.Len() > 1 && !g.legal(s, 0) {
			g.required = g.required[:before]
			return false
		}
		g.required = append(g.required, s)
	}
	return true
}
