package window

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/vector"
)

// spans gives each row of a block the rows of the chunk from lo up to hi. Neither
// ever decreases within a chunk, and hi is never less than lo.
type spans struct{ lo, hi []uint32 }

// framer finds the frames of one lane's rows.
type framer struct {
	*frame
	// parts make up the frames, in order: one, or up to three around an exclusion.
	parts []spans
	room  [3]struct{ lo, hi vector.Selection }
	// rulers serve the bounds of a RANGE that have offsets.
	rulers [2]ruler
}

// load starts on a chunk.
func (f *framer) load(c *chunk) error {
	if f.start.isInvalid || f.end.isInvalid {
		return pgerr.New(pgerr.InvalidPrecedingOrFollowingSize, "invalid preceding or following size in window function")
	}
	for _, bound := range [...]*bound{&f.start, &f.end} {
		if f.Unit == parse.Range && bound.offset != nil {
			f.rulers[bound.past].load(c, f.frame, bound)
		}
	}
	return nil
}

func (f *framer) addPart(rows int) spans {
	room := &f.room[len(f.parts)]
	part := spans{room.lo.Make(rows), room.hi.Make(rows)}
	f.parts = append(f.parts, part)
	return part
}

func (f *framer) find(b block) {
	f.parts = f.parts[:0]
	whole := f.addPart(b.to - b.from)
	f.locate(b, &f.start, whole.lo)
	f.locate(b, &f.end, whole.hi)
	if f.start.kind != parse.UnboundedPreceding {
		for i, lo := range whole.lo {
			whole.hi[i] = max(whole.hi[i], lo)
		}
	}
	if f.Exclude != parse.ExcludeNoOthers {
		f.exclude(b, whole)
	}
}

// locate finds where a bound lies for each row.
func (f *framer) locate(b block, bound *bound, out []uint32) {
	partitions, starts := b.partitions.of(b)
	switch {
	case bound.kind == parse.UnboundedPreceding || bound.kind == parse.UnboundedFollowing:
		// Where a partition has lost rows, the last one yielded stands for all up to it.
		floor := 0
		if f.isRunning() && !b.reach.all {
			floor = b.first - 1
		}
		for i, p := range partitions {
			out[i] = uint32(max(starts[int(p)+bound.past], floor, 0))
		}
	case f.Unit == parse.Rows:
		first := b.from + bound.distance + bound.past
		for i, p := range partitions {
			out[i] = uint32(min(max(first+i, starts[p], 0), starts[p+1]))
		}
	case bound.kind == parse.CurrentRow:
		groups, peers := b.peers.of(b)
		for i, g := range groups {
			out[i] = uint32(peers[int(g)+bound.past])
		}
	case f.Unit == parse.Groups:
		groups, peers := b.peers.of(b)
		for i, p := range partitions {
			g := min(max(int(groups[i])+bound.distance+bound.past, 0), len(peers)-1)
			out[i] = uint32(min(max(peers[g], starts[p]), starts[p+1]))
		}
	default:
		f.rulers[bound.past].locate(b, out)
	}
}

// exclude splits whole frames, which become the parts before the rows left out.
func (f *framer) exclude(b block, whole spans) {
	var own spans
	if f.Exclude == parse.ExcludeTies {
		own = f.addPart(len(whole.lo))
	}
	after := f.addPart(len(whole.lo))
	groups, peers := b.peers.of(b)
	for i, lo := range whole.lo {
		row, hi := b.from+i, whole.hi[i]
		within := func(row int) uint32 { return uint32(min(max(row, int(lo)), int(hi))) }
		from, to := row, row+1
		if f.Exclude != parse.ExcludeCurrentRow {
			from, to = peers[groups[i]], peers[groups[i]+1]
		}
		whole.hi[i], after.lo[i], after.hi[i] = within(from), within(to), hi
		if own.lo != nil {
			own.lo[i], own.hi[i] = within(row), within(row+1)
		}
	}
}

// repeats reports whether a row of a block has the frame of the row before.
func (b block) repeats(i int) bool {
	for _, part := range b.frames {
		if i == 0 || part.lo[i] != part.lo[i-1] || part.hi[i] != part.hi[i-1] {
			return false
		}
	}
	return true
}

// numberFrames numbers the frames of a block's rows, alike where one repeats.
func (b block) numberFrames(room *vector.Selection) (numbers []uint32, total int) {
	numbers = room.Make(b.to - b.from)
	for i := range numbers {
		if !b.repeats(i) {
			total++
		}
		numbers[i] = uint32(total - 1)
	}
	return numbers, total
}
