package window

import (
	"github.com/terrace/terrace/internal/exec/aggregate"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// fanout is how many nodes of a tree's level make one of the next.
const fanout = 8

// tree computes any aggregate whose partial results merge. Level zero is the chunk's
// rows, and each higher one the partials of the level below, so a frame is a few nodes
// of each. The frames of a block are the groups of a reducer.
type tree struct {
	site    *flow.Site
	reducer *aggregate.Reducer
	// Only the first levels, as many as height, belong to this chunk.
	levels   []*level
	height   int
	groups   group.Groups
	partials *vector.Batch
	numbers  vector.Selection
}

type level struct {
	nodes, picked *vector.Batch
	// waiting lists nodes that are yet to be added, and frames the frame of each.
	waiting, frames []uint32
}

func newTree(site *flow.Site, c *call) *tree {
	var args []types.Type
	for _, arg := range c.Aggregation().Filtered() {
		args = append(args, arg.Type())
	}
	t := &tree{site: site, reducer: aggregate.NewReducer(c.Aggregate, args, c.result, site.Arena)}
	t.partials = vector.NewBatch(t.reducer.Classes(), site.Arena)
	classes := make([]types.Class, len(args))
	for i, arg := range args {
		classes[i] = arg.Class()
	}
	t.levels = []*level{{nodes: new(vector.Batch), picked: vector.NewBatch(classes, site.Arena)}}
	return t
}

func (t *tree) load(args []*vector.Vector) error {
	*t.levels[0].nodes = vector.Batch{Rows: args[0].Len(), Columns: args}
	for t.height = 1; t.levels[t.height-1].nodes.Rows > 2*fanout; t.height++ {
		if t.height == len(t.levels) {
			classes := t.reducer.Classes()
			t.levels = append(t.levels, &level{nodes: vector.NewBatch(classes, t.site.Arena), picked: vector.NewBatch(classes, t.site.Arena)})
		}
		if err := t.build(t.height); err != nil {
			return err
		}
	}
	return nil
}

// build makes a level of the one below.
func (t *tree) build(depth int) error {
	below, l := t.levels[depth-1], t.levels[depth]
	l.nodes.Reset()
	for from, rows := 0, below.nodes.Rows/fanout*fanout; from < rows; from += vector.BlockRows {
		t.site.Env.CheckCancel()
		below.picked.Slice(below.nodes, from, min(from+vector.BlockRows, rows))
		t.reducer.Reset()
		t.groups.Reset(below.picked.Rows)
		t.groups.Total = below.picked.Rows / fanout
		ids := t.groups.MakeIDs()
		for i := range ids {
			ids[i] = uint32(i / fanout)
		}
		if err := t.reduce(depth - 1); err != nil {
			return err
		}
		if err := t.reducer.Export(t.partials, 0, t.groups.Total); err != nil {
			return err
		}
		l.nodes.Append(t.partials)
	}
	return nil
}

// reduce adds the picked nodes of a level to their groups.
func (t *tree) reduce(depth int) error {
	if depth == 0 {
		return t.reducer.Add(&t.groups, t.levels[0].picked.Columns)
	}
	return t.reducer.Merge(&t.groups, t.levels[depth].picked)
}

func (t *tree) eval(b block, out *vector.Vector) error {
	numbers, total := b.numberFrames(&t.numbers)
	t.reducer.Reset()
	t.reducer.Grow(total)
	t.groups.Total = total
	for _, l := range t.levels {
		l.waiting, l.frames = l.waiting[:0], l.frames[:0]
	}
	for i, frame := range numbers {
		if i > 0 && frame == numbers[i-1] {
			continue
		}
		for _, part := range b.frames {
			if err := t.cover(frame, part.lo[i], part.hi[i]); err != nil {
				return err
			}
		}
	}
	for depth := range t.height {
		if err := t.flush(depth); err != nil {
			return err
		}
	}
	if err := t.reducer.Export(t.partials, 0, total); err != nil {
		return err
	}
	results, err := t.reducer.Finish(&t.site.Env.Env, t.partials)
	if err == nil {
		out.Gather(results, numbers)
	}
	return err
}

// cover adds the rows from lo up to hi to a frame.
func (t *tree) cover(frame, lo, hi uint32) error {
	for depth, l := range t.levels[:t.height] {
		if len(l.waiting) > vector.BlockRows-2*fanout {
			if err := t.flush(depth); err != nil {
				return err
			}
		}
		if hi-lo <= 2*fanout {
			l.add(frame, lo, hi)
			break
		}
		above, end := (lo+fanout-1)/fanout, hi/fanout
		l.add(frame, lo, above*fanout)
		l.add(frame, end*fanout, hi)
		lo, hi = above, end
	}
	return nil
}

func (l *level) add(frame, from, to uint32) {
	for node := from; node < to; node++ {
		l.waiting, l.frames = append(l.waiting, node), append(l.frames, frame)
	}
}

func (t *tree) flush(depth int) error {
	l := t.levels[depth]
	if len(l.waiting) == 0 {
		return nil
	}
	t.site.Env.CheckCancel()
	l.picked.Gather(l.nodes, l.waiting)
	t.groups.Reset(len(l.frames))
	copy(t.groups.MakeIDs(), l.frames)
	l.waiting, l.frames = l.waiting[:0], l.frames[:0]
	return t.reduce(depth)
}
