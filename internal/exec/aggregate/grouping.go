package aggregate

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// grouping gathers groups from all lanes, and is then their source. A lane whose
// groups outgrow the processor's cache, or its memory, sets them aside by partition.
type grouping struct {
	site     *flow.Site
	spec     *spec
	expected int
	lanes    flow.Lanes[lane]

	// The result is in all or, if any lane has spilled, in partitions.
	all        *state
	partitions *partitions
}

type lane struct {
	*state
	partials *vector.Batch
	// rows counts those of the direct feed that are in the groups.
	rows int
	// spilled takes partials, and is nil until the lane has had too many groups.
	spilled *spill.Partitioner
	shelf   *spill.Shelf
	// passed takes the input as it comes, once grouping it has proved not to pay.
	passed *spill.Partitioner
}

const (
	// cachedKeys is the most keys that a lane's hash tables take before it partitions.
	cachedKeys = 1 << 18
	// nearKeys is that from then on, when they serve only to thin out the frequent keys, and
	// where the estimate and the first rows both promise far more.
	nearKeys = 1 << 15
)

func (g *grouping) start(l *lane, expected int) {
	if l.state == nil {
		l.state, l.partials = newState(g.spec, g.site.Arena), vector.NewBatch(g.spec.partialClasses(), g.site.Arena)
	}
	l.reset(expected)
	l.rows, l.spilled, l.shelf, l.passed = 0, nil, nil, nil
}

func (g *grouping) lane(index int) *lane {
	l, fresh := g.lanes.Get(index)
	if fresh {
		g.start(l, affordable(g.site, g.expected))
	}
	return l
}

// affordable lowers an estimate of groups, which must not take more memory than they themselves may.
func affordable(site *flow.Site, expected int) int {
	for expected > 0 && site.MustSpill(expected*group.ArrayBytesPerGroup) {
		expected /= 2
	}
	return expected
}

func (g *grouping) add(index, feed int, in *vector.Batch) error {
	l := g.lane(index)
	if l.spilled != nil && !l.table.Suits(in.Columns) {
		if err := g.setAside(l); err != nil {
			return err
		}
	}
	if l.passed != nil && feed == direct {
		return l.passed.Write(in)
	}
	if err := l.add(feed, in); err != nil {
		return err
	}
	if feed == direct {
		l.rows += in.Rows
	}
	return g.relieve(l)
}

// addCounts takes, for a feed that is only counted, its groups and their numbers of rows.
func (g *grouping) addCounts(feed int, in *vector.Batch) error {
	l := g.lane(0)
	groups, counts := l.group(in)
	l.values.addCounts(feed, groups, counts[0])
	return g.relieve(l)
}

// relieve spills a lane that has grown too large.
func (g *grouping) relieve(l *lane) error {
	most := cachedKeys
	if g.site.Scheduler.Eager {
		most = 64
	} else if l.spilled != nil || g.expected > cachedKeys && l.table.Len() > l.rows-l.rows/16 {
		most = nearKeys
	}
	if len(g.spec.keys) == 0 || l.table.Hashed() <= most && !g.site.MustSpill(l.size()) {
		return nil
	}
	return g.setAside(l)
}

// setAside spills a lane while the input is still coming.
func (g *grouping) setAside(l *lane) error {
	if groups := l.table.Len(); l.passed == nil && groups >= l.rows/2 && l.rows >= groups {
		l.passed = g.newPartitioner(l, g.spec.inputClasses(), 0)
		if err := g.spill(l, 0); err != nil {
			return err
		}
		return l.spilled.Flush()
	}
	return g.spill(l, 0)
}

// newPartitioner returns one for rows that have been partitioned depth times before.
func (g *grouping) newPartitioner(l *lane, classes []types.Class, depth int) *spill.Partitioner {
	if l.shelf == nil && depth == 0 {
		l.shelf = &spill.Shelf{IsFull: g.site.MustSpill}
	}
	return spill.NewPartitioner(g.site.Spill, g.site.Arena, classes, span(0, len(g.spec.keys)), depth).Shelve(l.shelf)
}

// spill empties a lane, whose rows have been partitioned depth times before.
func (g *grouping) spill(l *lane, depth int) error {
	if l.spilled == nil {
		l.spilled = g.newPartitioner(l, l.partials.Classes(), depth)
	}
	return g.empty(l, l.spilled.Write)
}

// empty hands all of a lane's partials to take, and forgets its groups.
func (g *grouping) empty(l *lane, take func(*vector.Batch) error) error {
	l.table.Seal()
	for from := 0; from < l.table.Len(); from += vector.BlockRows {
		if err := cmp.Or(g.site.Err(), l.export(l.partials, from, min(from+vector.BlockRows, l.table.Len()))); err != nil {
			return err
		}
		if err := take(l.partials); err != nil {
			return err
		}
	}
	l.reset(0)
	l.rows = 0
	return nil
}

// Open implements flow.Source.
func (g *grouping) Open() (flow.Work, error) {
	g.lane(0)
	lanes := g.lanes.Used()
	if g.partitions = nil; slices.ContainsFunc(lanes, func(l *lane) bool { return l.spilled != nil }) {
		return g.openSpilled(lanes)
	}
	g.all = slices.MaxFunc(lanes, func(a, b *lane) int { return cmp.Compare(a.table.Len(), b.table.Len()) }).state
	for _, l := range lanes {
		if l.state == g.all {
			continue
		}
		if err := g.site.Parallel(1, 0, func(int) error { return g.empty(l, g.all.merge) }); err != nil {
			return flow.Work{}, err
		}
	}
	if len(g.spec.keys) == 0 && g.all.table.Len() == 0 {
		g.all.addEmptyGroup()
	}
	g.all.table.Seal()
	return flow.WorkOf(g.all.table.Len()), nil
}

func (g *grouping) openSpilled(lanes []*lane) (flow.Work, error) {
	g.partitions = new(partitions)
	work := flow.Work{Morsels: spill.Fanout, Rows: spill.Fanout * flow.MorselRows}
	if err := g.site.Parallel(len(lanes), work.Rows, func(i int) error { return g.spill(lanes[i], 0) }); err != nil {
		return work, err
	}
	for _, l := range lanes {
		err := l.spilled.Finish(&g.partitions.partials)
		if err == nil && l.passed != nil {
			err = l.passed.Finish(&g.partitions.inputs)
		}
		if err != nil {
			return work, err
		}
	}
	return work, nil
}

// reader yields a grouping's results.
type reader struct {
	*grouping
	partials *vector.Batch
	finisher *finisher
	ranger   flow.Ranger
	spilled  *partitionReader
}

// NewReader implements flow.Source.
func (g *grouping) NewReader() flow.Reader {
	r := &reader{grouping: g, partials: vector.NewBatch(g.spec.partialClasses(), g.site.Arena), finisher: newFinisher(g.spec)}
	r.ranger.Rows = func() int { return g.all.table.Len() }
	r.ranger.Read = func(from, to int) (*vector.Batch, error) { return r.partials, g.all.export(r.partials, from, to) }
	return r
}

// Seek implements flow.Reader.
func (r *reader) Seek(morsel int) error {
	if r.partitions == nil {
		r.spilled = nil
		return r.ranger.Seek(morsel)
	}
	if r.spilled == nil {
		r.spilled = newPartitionReader(r.grouping)
	}
	r.spilled.start(partition{partials: r.partitions.partials[morsel], inputs: r.partitions.inputs[morsel], depth: 1})
	return nil
}

// Next implements flow.Reader.
func (r *reader) Next() (partials *vector.Batch, err error) {
	if r.spilled != nil {
		partials, err = r.spilled.next()
	} else {
		partials, err = r.ranger.Next()
	}
	if err != nil || partials == nil || partials.Rows == 0 {
		return partials, err
	}
	return r.finisher.finish(&r.site.Env.Env, partials)
}
