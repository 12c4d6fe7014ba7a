package postgres

import (
	"testing"

	"github.com/terrace/terrace/internal/feed"
)

func sampleShape() *shape {
	return &shape{
		name: name{"public", "t"}, OID: 7, Key: []string{"id"}, Attributes: 3, Leaves: []leaf{{OID: 7, File: 7}},
		Columns: []column{{Number: 1, Name: "id", OID: 23}, {Number: 3, Name: "mood", OID: 20000, Enum: &enum{Labels: []string{"sad"}}}},
	}
}

func TestDrift(t *testing.T) {
	add := func(s *shape, number int, fills ...*string) {
		s.Columns = append(s.Columns, column{Number: number, Name: "more", Fills: fills})
	}
	for what, test := range map[string]struct {
		change func(*shape)
		want   feed.State
	}{
		"truncated":           {func(s *shape) { s.Leaves[0].File++ }, feed.Following},
		"constant default":    {func(s *shape) { add(s, 4, new("{5}")) }, feed.Following},
		"new label":           {func(s *shape) { s.Columns[1].Enum.Labels = []string{"glad", "sad"} }, feed.Following},
		"new partition":       {func(s *shape) { s.Leaves = append(s.Leaves, leaf{OID: 8, File: 8, Born: true}) }, feed.Following},
		"attached":            {func(s *shape) { s.Leaves = append(s.Leaves, leaf{OID: 8, File: 8}) }, feed.Copying},
		"volatile default":    {func(s *shape) { add(s, 4, nil); s.Leaves[0].File++ }, feed.Copying},
		"differing defaults":  {func(s *shape) { add(s, 4, new("{5}"), nil) }, feed.Copying},
		"old column listed":   {func(s *shape) { add(s, 2, nil) }, feed.Copying},
		"rewritten in place":  {func(s *shape) { s.Columns[0].Version, s.Leaves[0].File = "9", 8 }, feed.Copying},
		"published anew":      {func(s *shape) { s.Terms = "other" }, feed.Copying},
		"dropped, then added": {func(s *shape) { s.Columns[1].Number = 4 }, feed.Stale},
		"label renamed":       {func(s *shape) { s.Columns[1].Enum.Labels = []string{"blue"} }, feed.Stale},
		"other key":           {func(s *shape) { s.Key = nil }, feed.Stale},
		"replaced":            {func(s *shape) { s.OID++ }, feed.Stale},
	} {
		now := sampleShape()
		if test.change(now); drift(sampleShape(), now).state != test.want {
			t.Errorf("%s: got %v, want %v", what, drift(sampleShape(), now), test.want)
		}
	}
}
