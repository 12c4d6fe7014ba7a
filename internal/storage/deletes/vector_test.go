package deletes

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/vector"
)

func TestEveryVersionKeepsItsOwnRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	versions, models := []*Vector{nil}, []map[uint32]bool{{}}
	for i := range 60 {
		model, rows := maps.Clone(models[i]), make([]uint32, random.IntN(40))
		for j := range rows {
			rows[j] = random.Uint32N(MaxRows >> random.IntN(18))
			model[rows[j]] = true
		}
		versions, models = append(versions, versions[i].With(rows)), append(models, model)
	}
	for i, v := range versions {
		if v.Len() != len(models[i]) {
			t.Fatalf("version %d has %d rows, want %d", i, v.Len(), len(models[i]))
		}
		for row := range models[len(models)-1] {
			block := vector.Bitmap(v.Block(int(row / vector.BlockRows)))
			if want := models[i][row]; v.Has(int(row)) != want || (block != nil && block.Has(int(row%vector.BlockRows))) != want {
				t.Fatalf("version %d is wrong about row %d", i, row)
			}
		}
		old := random.IntN(i + 1)
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(models[i])), func(row uint32) bool { return models[old][row] })
		if got := slices.Collect(v.Since(versions[old])); !slices.Equal(got, want) {
			t.Fatalf("from version %d to %d: got %v, want %v", old, i, got, want)
		}
	}
}
