package worker

import (
	"slices"
	"testing"
)

const parts = 4000

func owners(t *testing.T, p placement) (seeds []uint64) {
	t.Helper()
	for part := range uint64(parts) {
		for node, seed := range p {
			if p.share(node)(part, false) {
				seeds = append(seeds, seed)
			}
			if p.share(node)(part, true) != (node == 0) {
				t.Fatalf("node %d is wrong about chunk %d", node, part)
			}
		}
		if len(seeds) != int(part)+1 {
			t.Fatalf("%v: segment %d has not exactly one node", p, part)
		}
	}
	return seeds
}

func TestPlacement(t *testing.T) {
	before := owners(t, placement{1, 2, 3, 4})
	if !slices.Equal(before, owners(t, placement{3, 4, 1, 2})) {
		t.Error("two brokers disagree")
	}
	moved := 0
	for part, seed := range owners(t, placement{1, 2, 4}) {
		if before[part] == 3 {
			moved++
		} else if seed != before[part] {
			t.Fatalf("segment %d has left a node that stayed", part)
		}
	}
	if moved < parts/5 || moved > parts*3/10 {
		t.Errorf("one of four nodes had %d of %d segments", moved, parts)
	}
	// A node that has come back may be listed twice for a while.
	owners(t, placement{1, 2, 2, 1})
}

func TestModestFragmentsSpareTheWriter(t *testing.T) {
	b := &Broker{links: map[Peer]*link{}, config: Config{
		Name: "a", Peers: func() []Peer { return []Peer{{Name: "b"}, {Name: "c"}} }, Writer: func(uint64) string { return "b" },
	}}
	if seeds, links := b.place(b.spared(1, modestCost)); len(seeds) != 2 || len(links) != 1 || links[0] != b.links[Peer{Name: "c"}] {
		t.Errorf("a modest one has %d shares", len(seeds))
	}
	if seeds, links := b.place(b.spared(1, 2*modestCost)); len(seeds) != 3 || len(links) != 2 {
		t.Errorf("a large one has %d shares", len(seeds))
	}
}
