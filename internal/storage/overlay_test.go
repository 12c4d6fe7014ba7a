package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
)

func TestAnOverlayAgreesWithApplyingAllChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := func(id catalog.TableID) *Table {
		return &Table{def: &catalog.Table{ID: id}, heap: random.Int64N(100)}
	}
	base := &version{catalog: catalog.New(), segments: newSegmentSet(nil, nil)}
	var o overlay
	var changes []change
	for id := catalog.TableID(1); id < 1000; id++ {
		switch pick := random.IntN(20); {
		case pick == 0:
			base = base.with(catalog.New(), []change{{id: id, after: table(id)}})
		case pick == 1:
			changes = changes[:max(0, len(changes)-random.IntN(5))]
		case pick == 2 && len(changes) > 0:
			c := &changes[random.IntN(len(changes))]
			c.after = []*Table{nil, table(c.id)}[random.IntN(2)]
		default:
			changes = append(changes, change{id: id, after: table(id)})
		}
		description := []*catalog.Database{nil, catalog.New()}[random.IntN(2)]
		got, want := o.on(base, description, changes), base.with(description, changes)
		if got.catalog != want.catalog || got.heap != want.heap || !slices.Equal(got.tables, want.tables) {
			t.Fatalf("step %d: got %d tables of %d bytes, want %d of %d", id, len(got.tables), got.heap, len(want.tables), want.heap)
		}
	}
}
