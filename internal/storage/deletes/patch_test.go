package deletes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCopyFollowsAnyVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	versions := []*Vector{nil}
	for i := range 60 {
		rows := make([]uint32, random.IntN(40))
		for j := range rows {
			rows[j] = random.Uint32N(MaxRows >> random.IntN(18))
		}
		versions = append(versions, versions[random.IntN(i+1)].With(rows))
	}
	var follower Copy
	var known *Vector
	for range 200 {
		v := versions[random.IntN(len(versions))]
		for place, word := range v.Changes(known) {
			follower.Set(place, word)
		}
		got := follower.Vector()
		if known = v; got.Len() != v.Len() || !slices.Equal(slices.Collect(got.Since(nil)), slices.Collect(v.Since(nil))) {
			t.Fatalf("got %d rows, want %d others", got.Len(), v.Len())
		}
	}
}
