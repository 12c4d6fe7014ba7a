package join

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// pairs are probe rows, in order, each with a build row.
type pairs struct {
	probe, build []uint32
	// whole says that probe lists each row of its block once.
	whole bool
	// padded, unless nil, marks the pairs that have NULLs for a build row.
	padded vector.Bitmap
}

// combiner puts some columns of pairs of rows side by side.
type combiner struct {
	// Each column is at a position of one side, and at -1 of the other.
	probe, build []int
	gathered     *vector.Batch
	out          vector.Batch
}

func newCombiner(site *flow.Site, columns, probe, build []plan.ColumnID) *combiner {
	c := &combiner{gathered: site.NewBatch(columns)}
	c.out.Columns = slices.Clone(c.gathered.Columns)
	for _, id := range columns {
		c.probe = append(c.probe, slices.Index(probe, id))
		c.build = append(c.build, slices.Index(build, id))
	}
	return c
}

// combine returns the columns. One that is of neither side is left to the caller.
func (c *combiner) combine(probe, build *vector.Batch, p pairs) *vector.Batch {
	c.out.Rows = len(p.probe)
	if p.whole {
		c.out.Rows = probe.Rows
	}
	for i, own := range c.gathered.Columns {
		c.out.Columns[i] = own
		switch {
		case c.probe[i] >= 0 && p.whole:
			c.out.Columns[i] = probe.Columns[c.probe[i]]
		case c.probe[i] >= 0:
			own.Gather(probe.Columns[c.probe[i]], p.probe)
		case c.build[i] >= 0 && build.Rows == 0:
			own.Fill(types.Value{}, c.out.Rows)
		case c.build[i] >= 0:
			own.Gather(build.Columns[c.build[i]], p.build)
			own.AddNulls(p.padded)
		}
	}
	return &c.out
}
