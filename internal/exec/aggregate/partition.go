package aggregate

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/vector"
)

// partitions are what the lanes have set aside: their groups' partials, and rows of the direct feed.
type partitions struct{ partials, inputs spill.Partitions }

// partitionReader merges all that is in a partition, and yields its
// groups. One that is still too large, it partitions again.
type partitionReader struct {
	grouping         *grouping
	lane             lane
	partials, inputs *spill.Reader
	flat             *vector.Batch

	waiting []partition
	depth   int
	// The lane is being filled while merging; after that, from is its next group.
	merging bool
	from    int
	// groups is how many the last partition had, as the next will about.
	groups int
}

type partition struct {
	partials, inputs spill.Blocks
	depth            int
}

func newPartitionReader(g *grouping) *partitionReader {
	classes := g.spec.partialClasses()
	return &partitionReader{
		grouping: g, flat: vector.NewBatch(classes, nil),
		partials: spill.NewReader(g.site.Spill, g.site.Arena, classes), inputs: spill.NewReader(g.site.Spill, g.site.Arena, g.spec.inputClasses()),
	}
}

func (p *partitionReader) start(first partition) {
	p.grouping.start(&p.lane, 0)
	p.waiting, p.merging, p.from = append(p.waiting[:0], first), false, 0
}

// next does a block's work, and returns any partials that are complete.
func (p *partitionReader) next() (*vector.Batch, error) {
	l := &p.lane
	switch {
	case p.merging:
		return flow.Nothing, p.merge()
	case p.from < l.table.Len():
		from := p.from
		p.from = min(from+vector.BlockRows, l.table.Len())
		err := l.export(l.partials, from, p.from)
		return decode(p.flat, l.partials), err
	case len(p.waiting) > 0:
		last := len(p.waiting) - 1
		p.grouping.start(l, 0)
		l.table.Reserve(p.groups)
		p.partials.Start(p.waiting[last].partials)
		p.inputs.Start(p.waiting[last].inputs)
		p.waiting, p.depth, p.merging, p.from = p.waiting[:last], p.waiting[last].depth, true, 0
		return flow.Nothing, nil
	default:
		l.reset(0)
		return nil, nil
	}
}

func (p *partitionReader) merge() error {
	g, l := p.grouping, &p.lane
	if more, err := p.take(); err != nil || more {
		// Splitting cannot help where most partials are of the same few groups.
		if err != nil || p.depth > spill.MaxDepth || l.table.Len() <= vector.BlockRows || !g.site.MustSpill(l.size()) {
			return err
		}
		return g.spill(l, p.depth)
	}
	if p.merging, p.groups = false, 0; l.spilled == nil {
		p.groups = l.table.Len()
		l.table.Seal()
		return nil
	}
	var smaller spill.Partitions
	if err := g.spill(l, p.depth); err != nil {
		return err
	}
	err := l.spilled.Finish(&smaller)
	for _, blocks := range smaller[:] {
		p.waiting = append(p.waiting, partition{partials: blocks, depth: p.depth + 1})
	}
	return err
}

// take adds the partition's next block to the groups, and reports whether there was one.
func (p *partitionReader) take() (bool, error) {
	in, err := p.partials.Next()
	if in != nil {
		return true, p.lane.merge(in)
	}
	if err == nil {
		in, err = p.inputs.Next()
	}
	if in != nil {
		return true, p.lane.add(direct, in)
	}
	return false, err
}
