package plan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetsAgreeWithLists(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() (ids []ColumnID) {
		for range r.IntN(12) {
			ids = append(ids, ColumnID(1+r.IntN(3)+63*r.IntN(5)+100000*r.IntN(2)))
		}
		return ids
	}
	for range 2000 {
		a, b := random(), random()
		s, u := SetOf(a...), SetOf(b...)
		check := func(what string, got ColumnSet, keep func(inA, inB bool) bool) (size int) {
			want := slices.DeleteFunc(slices.Concat(a, b), func(id ColumnID) bool { return !keep(slices.Contains(a, id), slices.Contains(b, id)) })
			slices.Sort(want)
			if want = slices.Compact(want); !slices.Equal(got.List(), want) || !got.Equal(SetOf(want...)) || got.Len() != len(want) {
				t.Fatalf("%s of %v and %v is %v", what, a, b, got.List())
			}
			return len(want)
		}
		check("Union", s.Union(u), func(x, y bool) bool { return x || y })
		check("With", s.With(b...), func(x, y bool) bool { return x || y })
		shared := check("Intersect", s.Intersect(u), func(x, y bool) bool { return x && y })
		own := check("Minus", s.Minus(u), func(x, y bool) bool { return x && !y })
		if s.Intersects(u) != (shared > 0) || s.SubsetOf(u) != (own == 0) || slices.ContainsFunc(b, s.Has) != (shared > 0) {
			t.Fatalf("%v and %v are compared wrongly", a, b)
		}
	}
}
