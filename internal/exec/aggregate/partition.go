package aggregate

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/vector"
)

// partitionReader merges the spilled partials of a partition, and yields its
// groups. One that is still too large, it partitions again.
type partitionReader struct {
	grouping *grouping
	lane     lane
	blocks   *spill.Reader
	flat     *vector.Batch

	waiting []partition
	depth   int
	// The lane is being filled while merging; after that, from is its next group.
	merging bool
	from    int
}

type partition struct {
	blocks spill.Blocks
	depth  int
}

func newPartitionReader(g *grouping) *partitionReader {
	classes := g.spec.partialClasses()
	return &partitionReader{grouping: g, blocks: spill.NewReader(g.site.Spill, g.site.Arena, classes), flat: vector.NewBatch(classes, nil)}
}

func (p *partitionReader) start(blocks spill.Blocks) {
	p.grouping.start(&p.lane, 0)
	p.waiting, p.merging, p.from = append(p.waiting[:0], partition{blocks: blocks, depth: 1}), false, 0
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
		p.blocks.Start(p.waiting[last].blocks)
		p.waiting, p.depth, p.merging, p.from = p.waiting[:last], p.waiting[last].depth, true, 0
		return flow.Nothing, nil
	default:
		l.reset(0)
		return nil, nil
	}
}

func (p *partitionReader) merge() error {
	g, l := p.grouping, &p.lane
	in, err := p.blocks.Next()
	if err != nil {
		return err
	}
	if in != nil {
		// Splitting cannot help where most partials are of the same few groups.
		if err := l.merge(in); err != nil || p.depth > spill.MaxDepth || l.table.Len() <= vector.BlockRows || !g.site.MustSpill(l.size()) {
			return err
		}
		return g.spill(l, p.depth)
	}
	if p.merging = false; l.spilled == nil {
		l.table.Seal()
		return nil
	}
	var smaller spill.Partitions
	if err := g.spill(l, p.depth); err != nil {
		return err
	}
	err = l.spilled.Finish(&smaller)
	for _, blocks := range smaller[:] {
		p.waiting = append(p.waiting, partition{blocks: blocks, depth: p.depth + 1})
	}
	return err
}
