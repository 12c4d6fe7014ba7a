package aggregate

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Gather is the aggregate operator for calls that need all of a group's rows.
// It keeps the rows, lists them by group, and folds a stretch of groups for each
// morsel. Rows that outgrow the memory are spilled by partition, and each
// partition must then fit.
type Gather struct {
	site  *flow.Site
	input *flow.Stream
	// cursor, unless nil, reads the input in its order, which a result shows.
	cursor   *flow.Cursor
	expected int

	// The input is prepared as keys, carried columns and then those of the rows.
	keys, carried, kept []plan.Expr
	// shown is how many of the carried columns are the operator's own. The others
	// are arguments that a group has one value of.
	shown int
	calls []call

	lanes flow.Lanes[gatherLane]
	// The rows are in all or, if any lane has spilled, in partitions.
	all        *pile
	partitions *spill.Partitions
}

type gatherLane struct {
	*pile
	preparer *eval.Projection
	// spilled is nil until the lane spills, and from then on takes all its rows.
	spilled *spill.Partitioner
}

// NewGather returns the stream of an aggregate that is expected to find so many groups.
func NewGather(site *flow.Site, op *plan.Aggregate, input *flow.Stream, groups float64) *flow.Stream {
	g := &Gather{site: site, input: input, expected: int(min(groups, maxExpected)), shown: len(op.Carried)}
	g.keys, g.carried = references(site, op.Keys), references(site, op.Carried)
	for _, a := range op.Aggregates {
		g.calls = append(g.calls, g.newCall(a))
	}
	if slices.ContainsFunc(op.Aggregates, plan.Aggregation.KeepsArrival) {
		g.cursor = flow.NewCursor(site, input)
	}
	return flow.NewStream(site, g, op.Columns())
}

func classesOf(lists ...[]plan.Expr) (classes []types.Class) {
	for _, e := range slices.Concat(lists...) {
		classes = append(classes, e.Type().Class())
	}
	return classes
}

func (g *Gather) lane(index int) *gatherLane {
	l, fresh := g.lanes.Get(index)
	if l.pile == nil {
		l.pile, l.preparer = g.newPile(), eval.NewProjection(slices.Concat(g.keys, g.carried, g.kept), g.input.Columns)
	}
	if fresh {
		l.reset(affordable(g.site, g.expected))
		l.spilled = nil
	}
	return l
}

// Write implements flow.Sink.
func (g *Gather) Write(index int, in *vector.Batch) error {
	l := g.lane(index)
	in, err := l.preparer.Eval(g.site.Env, in)
	if err != nil {
		return err
	}
	if l.spilled != nil {
		return l.spilled.Write(in)
	}
	if l.add(in); len(g.keys) == 0 || !g.site.MustSpill(l.size()) {
		return nil
	}
	return g.spill(l)
}

func (g *Gather) spill(l *gatherLane) error {
	if l.spilled != nil {
		return nil
	}
	l.spilled = spill.NewPartitioner(g.site.Spill, g.site.Arena, classesOf(g.keys, g.carried, g.kept), span(0, len(g.keys)), 0)
	return l.empty(func(rows *vector.Batch) error { return cmp.Or(g.site.Err(), l.spilled.Write(rows)) })
}

// Open implements flow.Source.
func (g *Gather) Open() (work flow.Work, err error) {
	g.lanes.Reset(g.site)
	g.all, g.partitions = g.lane(0).pile, nil
	if g.cursor != nil {
		err = g.cursor.Each(func(in *vector.Batch) error { return g.Write(0, in) })
	} else {
		err = g.site.Drain(g.input, g)
	}
	if err != nil {
		return work, err
	}
	lanes := g.lanes.Used()
	if slices.ContainsFunc(lanes, func(l *gatherLane) bool { return l.spilled != nil }) {
		return g.openSpilled(lanes)
	}
	for _, l := range lanes {
		work.Rows += l.rows.Rows
	}
	err = g.site.Parallel(1, work.Rows, func(int) error {
		for _, l := range lanes {
			if l.pile != g.all {
				g.all.absorb(g.site.Env, l.pile)
			}
		}
		g.all.arrange(g.site.Env)
		return nil
	})
	work.Morsels = len(g.all.stretches) - 1
	return work, err
}

func (g *Gather) openSpilled(lanes []*gatherLane) (flow.Work, error) {
	g.partitions = new(spill.Partitions)
	work := flow.Work{Morsels: spill.Fanout, Rows: spill.Fanout * flow.MorselRows}
	if err := g.site.Parallel(len(lanes), work.Rows, func(i int) error { return g.spill(lanes[i]) }); err != nil {
		return work, err
	}
	for _, l := range lanes {
		if err := l.spilled.Finish(g.partitions); err != nil {
			return work, err
		}
	}
	return work, nil
}

// gatherReader yields the results of some stretches of a pile.
type gatherReader struct {
	*Gather
	pile         *pile
	next, end    int
	folders      []*folder
	leading, out *vector.Batch
	// own is filled from blocks, for as long as loading.
	own     *pile
	blocks  *spill.Reader
	loading bool
}

// NewReader implements flow.Source.
func (g *Gather) NewReader() flow.Reader {
	r := &gatherReader{Gather: g, leading: vector.NewBatch(classesOf(g.keys, g.carried), nil)}
	r.out = vector.NewBatch(classesOf(g.keys, g.carried[:g.shown]), nil)
	for i := range g.calls {
		r.folders = append(r.folders, newFolder(g.site, &g.calls[i]))
		r.out.Columns = append(r.out.Columns, &r.folders[i].out)
	}
	return r
}

// Seek implements flow.Reader.
func (r *gatherReader) Seek(morsel int) error {
	if r.loading = r.partitions != nil; !r.loading {
		r.pile, r.next, r.end = r.all, morsel, morsel+1
		return nil
	}
	if r.own == nil {
		r.own, r.blocks = r.newPile(), spill.NewReader(r.site.Spill, r.site.Arena, classesOf(r.keys, r.carried, r.kept))
	}
	r.pile = r.own
	r.pile.reset(0)
	r.blocks.Start(r.partitions[morsel])
	return nil
}

// Next implements flow.Reader.
func (r *gatherReader) Next() (*vector.Batch, error) {
	if r.loading {
		return flow.Nothing, r.load()
	}
	if r.next == r.end {
		return nil, nil
	}
	from, to := r.pile.stretches[r.next], r.pile.stretches[r.next+1]
	r.next++
	r.pile.export(r.leading, from, to)
	r.out.Rows = to - from
	for i, column := range r.leading.Columns[:len(r.keys)+r.shown] {
		r.out.Columns[i].Decode(column)
	}
	for _, f := range r.folders {
		if err := f.run(r.pile, from, to); err != nil {
			return nil, err
		}
	}
	return r.out, nil
}

func (r *gatherReader) load() error {
	in, err := r.blocks.Next()
	if in != nil {
		r.pile.add(in)
	} else if err == nil {
		r.pile.arrange(r.site.Env)
		r.loading, r.next, r.end = false, 0, len(r.pile.stretches)-1
	}
	return err
}
