package catalog

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTreesAgreeWithMapsAndTellTheirChanges(t *testing.T) {
	const keys = 60
	random := rand.New(rand.NewPCG(1, 2))
	trees, models := []*tree[int, int]{nil}, []map[int]int{{}}
	for range 2000 {
		base, key, value := len(trees)-1-random.IntN(min(len(trees), 3)), random.IntN(keys), random.IntN(4)
		next, model := trees[base].with(key, value), maps.Clone(models[base])
		model[key] = value
		trees, models = append(trees, next), append(models, model)

		other := random.IntN(len(trees))
		var values []int
		var got, want [][2]int
		for key := range keys {
			if next.get(key) != model[key] {
				t.Fatalf("key %d has %d, want %d", key, next.get(key), model[key])
			}
			if model[key] != 0 {
				values = append(values, model[key])
			}
			if models[other][key] != model[key] {
				want = append(want, [2]int{models[other][key], model[key]})
			}
		}
		for before, after := range trees[other].changes(next) {
			got = append(got, [2]int{before, after})
		}
		if !slices.Equal(got, want) || !slices.Equal(slices.Collect(next.values()), values) {
			t.Fatalf("the changes are %v, want %v; the values should be %v", got, want, values)
		}
	}
}
