package joinorder

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func randomGraph(rng *rand.Rand, n int) *Graph {
	g := &Graph{}
	some := func() Set { return Single(rng.IntN(g.all.Len())) | Single(rng.IntN(g.all.Len()))*Set(rng.IntN(3)/2) }
	g.Add()
	for range n - 1 {
		if rng.IntN(4) == 0 {
			g.Attach(some())
		} else {
			g.Add()
		}
		for range rng.IntN(4) {
			g.Connect(some(), some())
		}
	}
	return g
}

func unordered(a, b Set) Pair { return Pair{min(a, b), max(a, b)} }

// bruteForce tries every split of every set.
func bruteForce(g *Graph) map[Pair]bool {
	pairs, s := map[Pair]bool{}, &search{joined: map[Set]bool{}}
	for set := Set(1); set <= g.all; set++ {
		for a := (set - 1) & set; a != 0; a = (a - 1) & set {
			if b := set &^ a; s.has(a) && s.has(b) && g.connected(a, b) && g.legal(a, b) {
				pairs[unordered(a, b)], s.joined[set] = true, true
			}
		}
	}
	return pairs
}

func TestExhaustiveSearchFindsEachPairOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		g := randomGraph(rng, 2+rng.IntN(6))
		s := &search{Graph: g, joined: map[Set]bool{}}
		if !s.exhaustively() {
			t.Fatalf("%+v is over budget", g)
		}
		got := map[Pair]bool{}
		for _, pair := range s.pairs {
			got[unordered(pair.Left, pair.Right)] = true
		}
		if want := bruteForce(g); len(got) != len(s.pairs) || !maps.Equal(got, want) {
			t.Fatalf("%+v:\n got %v\nwant %v", g, s.pairs, want)
		}
	}
}

func TestPairsLeadToTheWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		g := randomGraph(rng, 2+rng.IntN(MaxRelations-1))
		s := &search{joined: map[Set]bool{}}
		for _, pair := range g.Pairs(func(s Set) float64 { return float64(s % 97) }) {
			a, b := pair.Left, pair.Right
			if !s.has(a) || !s.has(b) || a&b != 0 || !g.legal(a, b) || g.IsAttached(a) {
				t.Fatalf("%+v: cannot join %b and %b", g, a, b)
			}
			s.joined[a|b] = true
		}
		if !s.has(g.all) {
			t.Fatalf("%+v: not all are joined", g)
		}
	}
}
