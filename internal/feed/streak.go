package feed

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// longestStreak is how many records in a row a feed rejects before it stops.
const longestStreak = 1000

type partition struct {
	topic  string
	number int32
}

// streaks counts the records that were rejected since their partitions last had a good one.
type streaks struct{ open map[partition]int }

// A tally is a partition's rejected records in one batch.
type tally struct {
	// offsets ascends. Broken says, before each of them and after the last, whether a good record is there.
	offsets []int64
	broken  []bool
}

// note takes the records of a batch, and the rejections among and beside them. It fails
// if they make a streak too long.
func (s *streaks) note(tables []*changes, rejections []Rejection) error {
	if len(rejections)+len(s.open) == 0 {
		return nil
	}
	tallies := s.tally(rejections)
	for _, c := range tables {
		for i := range c.records {
			r := &c.records[i]
			if t := tallies[partition{r.Topic, r.Partition}]; t != nil {
				if at, rejected := slices.BinarySearch(t.offsets, r.Offset); !rejected {
					t.broken[at] = true
				}
			}
		}
	}
	open, longest, total := map[partition]int{}, 0, 0
	for p, t := range tallies {
		length := s.open[p]
		for i, broken := range t.broken {
			if broken {
				length = 0
			}
			if i < len(t.offsets) {
				length++
			}
			longest = max(longest, length)
		}
		if total += length; length > 0 {
			open[p] = length
		}
	}
	if s.open = open; max(longest, total) >= longestStreak && len(rejections) > 0 {
		return Lasting(pgerr.New(pgerr.DataException, "%d records in a row were rejected, the last because: %s", max(longest, total), rejections[len(rejections)-1].Reason))
	}
	return nil
}

// tally returns one for each partition that has a streak or a rejection.
func (s *streaks) tally(rejections []Rejection) map[partition]*tally {
	tallies := map[partition]*tally{}
	for p := range s.open {
		tallies[p] = new(tally)
	}
	for _, r := range rejections {
		p := partition{r.Topic, r.Partition}
		if tallies[p] == nil {
			tallies[p] = new(tally)
		}
		tallies[p].offsets = append(tallies[p].offsets, r.Offset)
	}
	for _, t := range tallies {
		slices.Sort(t.offsets)
		t.broken = make([]bool, len(t.offsets)+1)
	}
	return tallies
}
