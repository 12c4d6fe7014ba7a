package aggregate

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// maxExpected caps how far an estimate may size a table ahead of its groups.
const maxExpected = 1 << 20

// feeder is the sink for one feed of a grouping.
type feeder struct {
	grouping *grouping
	feed     int
	// columns are where the feed's keys, carried columns and arguments stand.
	columns []int
	pickers flow.Lanes[*flow.Picker]
}

// Write implements flow.Sink.
func (f *feeder) Write(lane int, in *vector.Batch) error {
	picker, _ := f.pickers.Get(lane)
	if *picker == nil {
		*picker = flow.NewPicker(f.columns)
	}
	return f.grouping.add(lane, f.feed, (*picker).Pick(in))
}

// Hash is the aggregate operator for input in any order.
type Hash struct {
	grouping
	input     *flow.Stream
	exprs     []plan.Expr
	preparers flow.Lanes[*eval.Projection]
	distincts []*distinct
	hasDirect bool
}

// NewHash returns the stream of an aggregate that is expected to find so many groups.
func NewHash(site *flow.Site, op *plan.Aggregate, input *flow.Stream, groups float64) *flow.Stream {
	spec := newSpec(site, op)
	h := &Hash{input: input, exprs: inputOf(site, op, spec)}
	h.grouping = grouping{site: site, spec: spec, expected: int(min(groups, maxExpected))}
	h.hasDirect = len(spec.distinct) == 0 || slices.ContainsFunc(spec.primitives, func(p primitive) bool { return p.feed == direct })
	for i, argument := range spec.distinct {
		h.distincts = append(h.distincts, h.newDistinct(1+i, argument))
	}
	return flow.NewStream(site, h, op.Columns())
}

func inputOf(site *flow.Site, op *plan.Aggregate, spec *spec) []plan.Expr {
	return slices.Concat(references(site, op.Keys), references(site, op.Carried), spec.arguments)
}

func references(site *flow.Site, ids []plan.ColumnID) []plan.Expr {
	exprs := make([]plan.Expr, len(ids))
	for i, id := range ids {
		exprs[i] = site.Columns.Ref(id)
	}
	return exprs
}

func span(from, to int) []int {
	var positions []int
	for ; from < to; from++ {
		positions = append(positions, from)
	}
	return positions
}

// Open implements flow.Source.
func (h *Hash) Open() (flow.Work, error) {
	h.lanes.Reset(h.site)
	h.preparers.Reset(h.site)
	for _, d := range h.distincts {
		d.reset()
	}
	if err := h.site.Drain(h.input, h); err != nil {
		return flow.Work{}, err
	}
	for _, d := range h.distincts {
		if err := d.finish(); err != nil {
			return flow.Work{}, err
		}
	}
	return h.grouping.Open()
}

// Write implements flow.Sink.
func (h *Hash) Write(lane int, in *vector.Batch) error {
	p, _ := h.preparers.Get(lane)
	if *p == nil {
		*p = eval.NewProjection(h.exprs, h.input.Columns)
	}
	in, err := (*p).Eval(h.site.Env, in)
	if err != nil {
		return err
	}
	for _, d := range h.distincts {
		if err := d.add(lane, in); err != nil {
			return err
		}
	}
	if !h.hasDirect {
		return nil
	}
	return h.add(lane, direct, in)
}
