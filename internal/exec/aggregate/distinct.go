package aggregate

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A census may take censusBytesPerRow for each row that is read, which it can clear
// and count in less time than hashing the row takes. It gets far less if it would not
// stay in the cache, or if its groups are many and may turn out to be more.
const (
	censusBytesPerRow = 16
	cachedCensusBytes = 32 << 20
	minCensusBytes    = 1 << 20
)

// distinct finds the distinct values of one argument in each group, by grouping on
// both, and then feeds them to the aggregate. Integers that are only counted go to
// a census instead, for as long as that suits them.
type distinct struct {
	of       *Hash
	values   grouping
	stream   *flow.Stream
	in, back feeder

	// columns are where a census has its own in the input. They are nil if it gets none.
	columns []int
	lanes   flow.Lanes[censusLane]
	// surrendered takes the rows of a census that has been given up.
	surrendered feeder
}

type censusLane struct {
	*census
	picker   *flow.Picker
	isClosed bool
}

func (h *Hash) newDistinct(feed, argument int) *distinct {
	keys, leading, class := len(h.spec.keys), h.spec.leading(), h.spec.arguments[argument].Type().Class()
	d := &distinct{of: h}
	d.values = grouping{site: h.site, spec: &spec{keys: slices.Concat(h.spec.keys, []types.Class{class}), carried: h.spec.carried}}
	d.stream = flow.NewStream(h.site.Unmetered(), &d.values, nil)
	d.in.grouping, d.in.columns = &d.values, slices.Concat(span(0, keys), []int{leading + argument}, span(keys, leading))
	d.back.grouping, d.back.columns = &h.grouping, slices.Concat(span(0, keys), span(keys+1, leading+1), []int{keys})
	d.back.feed = feed
	if class == types.IntegerClass && !slices.ContainsFunc(h.spec.primitives, func(p primitive) bool { return p.feed == feed && p.kind != function.Counting }) {
		d.columns = append(span(0, leading), leading+argument)
		d.surrendered.grouping, d.surrendered.columns = &d.values, slices.Concat(span(0, keys), []int{leading}, span(keys, leading))
	}
	return d
}

func (d *distinct) reset() {
	site := d.of.site
	d.values.lanes.Reset(site)
	d.lanes.Reset(site)
	for _, f := range [...]*feeder{&d.in, &d.back, &d.surrendered} {
		f.pickers.Reset(site)
	}
}

func (d *distinct) censusBytes() int {
	rows := d.of.input.SourceRows()
	if d.of.expected <= group.MaxTags {
		return max(minCensusBytes, min(censusBytesPerRow*rows, cachedCensusBytes), rows)
	}
	return max(minCensusBytes, rows/2)
}

func (d *distinct) add(lane int, in *vector.Batch) error {
	if d.columns == nil {
		return d.in.Write(lane, in)
	}
	l, fresh := d.lanes.Get(lane)
	if l.census == nil {
		l.census, l.picker = newCensus(&d.of.grouping), flow.NewPicker(d.columns)
	}
	if fresh {
		l.reset()
		l.isClosed = false
	}
	if !l.isClosed && l.add(l.picker.Pick(in), d.censusBytes()) {
		return nil
	}
	l.isClosed = true
	return d.in.Write(lane, in)
}

// finish feeds the aggregate, once all input has come.
func (d *distinct) finish() error {
	site, lanes := d.of.site, d.lanes.Used()
	suits := len(lanes) > 0 && !slices.ContainsFunc(lanes, func(l *censusLane) bool { return l.isClosed })
	for i := 1; suits && i < len(lanes); i++ {
		suits = lanes[0].absorb(lanes[i].census, d.censusBytes())
	}
	if suits {
		return lanes[0].eachCount(func(in *vector.Batch) error { return d.of.addCounts(d.back.feed, in) })
	}
	rows := len(lanes) * d.of.input.SourceRows()
	err := site.Parallel(len(lanes), rows, func(i int) error {
		return lanes[i].eachValue(func(in *vector.Batch) error { return cmp.Or(site.Err(), d.surrendered.Write(i, in)) })
	})
	if err != nil {
		return err
	}
	return site.Drain(d.stream, &d.back)
}
