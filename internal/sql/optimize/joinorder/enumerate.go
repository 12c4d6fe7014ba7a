package joinorder

import (
	"math"
	"slices"
)

// The budget of the exhaustive search, which a star of ten relations just fits.
const (
	maxPairs = 2500
	maxSteps = 16 * maxPairs
)

// Pair is a join of two sets. An attached relation is always on the right.
type Pair struct{ Left, Right Set }

// Pairs returns the joins worth costing, each after those that make its sides,
// and at least one of all relations. Within a budget those are all that need no
// product; past it they are one tree, made greedily by the estimates of rows.
func (g *Graph) Pairs(rows func(Set) float64) []Pair {
	s := &search{Graph: g, joined: map[Set]bool{}}
	if !s.exhaustively() {
		s.pairs = nil
		clear(s.joined)
	}
	if !s.has(g.all) {
		s.greedily(rows)
	}
	return s.pairs
}

type search struct {
	*Graph
	pairs  []Pair
	joined map[Set]bool
	steps  int
}

func (s *search) has(set Set) bool { return set.Len() == 1 || s.joined[set] }

func (s *search) add(a, b Set) {
	if s.IsAttached(a) {
		a, b = b, a
	}
	s.pairs = append(s.pairs, Pair{a, b})
	s.joined[a|b] = true
}

func (s *search) inBudget() bool { return s.steps <= maxSteps && len(s.pairs) <= maxPairs }

// exhaustively is DPhyp (Moerkotte and Neumann, "Dynamic Programming Strikes
// Back"). It reports whether it finished within the budget.
func (s *search) exhaustively() bool {
	for i := s.all.Last(); i >= 0 && s.inBudget(); i-- {
		start := Single(i)
		s.pairWithOthers(start)
		s.grow(start, start|(start-1), s.pairWithOthers)
	}
	return s.inBudget()
}

// pairWithOthers finds the partners of a set whose relations all come after its first.
func (s *search) pairWithOthers(left Set) {
	try := func(right Set) {
		if s.connected(left, right) && s.legal(left, right) {
			s.add(left, right)
		}
	}
	excluded := left | (left.First() - 1)
	for next := s.neighborhood(left, excluded); next != 0; {
		start := Single(next.Last())
		try(start)
		s.grow(start, excluded|next, try)
		next &^= start
	}
}

// grow visits each joined set that extends set by relations not excluded.
func (s *search) grow(set, excluded Set, visit func(Set)) {
	next := s.neighborhood(set, excluded)
	for more := next.First(); more != 0 && s.inBudget(); more = (more - next) & next {
		s.steps++
		if s.has(set | more) {
			visit(set | more)
		}
	}
	for more := next.First(); more != 0 && s.inBudget(); more = (more - next) & next {
		s.grow(set|more, excluded|next, visit)
	}
}

// neighborhood returns one relation of each set to which an edge leads from set.
func (s *search) neighborhood(set, excluded Set) Set {
	var next Set
	excluded |= set
	for i := range set.All() {
		next |= s.neighbors[i] &^ excluded
	}
	for _, e := range s.wide {
		if e.from.Within(set) && e.to&excluded == 0 && e.to&next == 0 {
			next |= e.to.First()
		}
	}
	return next
}

// greedily joins, again and again, the two sets that give the fewest rows. It
// makes a product only when no two are connected.
func (s *search) greedily(rows func(Set) float64) {
	var sets []Set
	for i := range s.all.All() {
		sets = append(sets, Single(i))
	}
	for len(sets) > 1 {
		i, j, ok := s.smallest(sets, rows, s.connected)
		if !ok {
			i, j, _ = s.smallest(sets, rows, func(Set, Set) bool { return true })
		}
		if !s.has(sets[i] | sets[j]) {
			s.add(sets[i], sets[j])
		}
		sets[i] |= sets[j]
		sets = slices.Delete(sets, j, j+1)
	}
}

func (s *search) smallest(sets []Set, rows func(Set) float64, allowed func(a, b Set) bool) (first, second int, ok bool) {
	least := math.Inf(1)
	for j, b := range sets {
		for i, a := range sets[:j] {
			if !allowed(a, b) || !s.legal(a, b) {
				continue
			}
			if n := rows(a | b); !ok || n < least {
				first, second, least, ok = i, j, n, true
			}
		}
	}
	return first, second, ok
}
