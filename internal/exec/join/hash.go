// Package join owns the join operators. A join holds its build side, and makes
// its result a block at a time, so it never needs room for more.
package join

import (
	"slices"
	"sync/atomic"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// kind is what a kind of join yields.
type kind struct {
	// pairs are the matches themselves.
	pairs bool
	// These are the rows of either side that have, or lack, a match.
	matchedProbe, unmatchedProbe bool
	matchedBuild, unmatchedBuild bool
}

var kinds = [...]kind{
	plan.InnerJoin:     {pairs: true},
	plan.LeftJoin:      {pairs: true, unmatchedProbe: true},
	plan.SingleJoin:    {pairs: true, unmatchedProbe: true},
	plan.RightJoin:     {pairs: true, unmatchedBuild: true},
	plan.FullJoin:      {pairs: true, unmatchedProbe: true, unmatchedBuild: true},
	plan.SemiJoin:      {matchedProbe: true},
	plan.AntiJoin:      {unmatchedProbe: true},
	plan.MarkJoin:      {matchedProbe: true, unmatchedProbe: true},
	plan.RightSemiJoin: {matchedBuild: true},
	plan.RightAntiJoin: {unmatchedBuild: true},
}

func (k kind) marksBuild() bool { return k.matchedBuild || k.unmatchedBuild }

// DropsUnmatched reports whether a probe row without a match is of no
// consequence to a kind of join.
func DropsUnmatched(k plan.JoinKind) bool { return !kinds[k].unmatchedProbe }

// Hash is a hash join.
type Hash struct {
	site *flow.Site
	op   *plan.HashJoin
	kind
	probeColumns, output []plan.ColumnID
	collector            *flow.Collector
	buildKeys            *flow.Picker
	filters              []keyFilter

	build *vector.Batch
	keys  *vector.Batch
	table table
	coder coder
	// matched has a bit for each build row, where the kind needs that.
	matched memory.Buffer[uint64]
}

// NewHash returns a join that builds on a stream. Attach gives it its probe side.
func NewHash(site *flow.Site, op *plan.HashJoin, build *flow.Stream) *Hash {
	h := &Hash{site: site, op: op, kind: kinds[op.Kind], collector: flow.NewCollector(site, build)}
	h.table.arena = site.Arena
	var keys []plan.ColumnID
	for _, key := range op.Keys {
		keys = append(keys, key.Right)
		h.table.coding.nullsEqual = append(h.table.coding.nullsEqual, key.NullsEqual)
	}
	h.buildKeys = flow.NewPicker(flow.Positions(build.Columns, keys))
	h.filters = make([]keyFilter, len(keys))
	return h
}

// KeyFilter returns a filter that the join will fill with the values of a key.
func (h *Hash) KeyFilter(key int) *flow.KeyFilter {
	h.filters[key].wanted = true
	return &h.filters[key].KeyFilter
}

// Attach returns the join's result, with the given columns, for a probe side.
func (h *Hash) Attach(probe *flow.Stream, output []plan.ColumnID) *flow.Stream {
	h.probeColumns, h.output = probe.Columns, output
	probe.Then(h.site, h, output)
	if h.marksBuild() {
		probe.Append(flow.NewStream(h.site, leftovers{h}, output))
	}
	return probe
}

// Open implements flow.Stage, by building the table.
func (h *Hash) Open() (status flow.Status, err error) {
	if h.build, err = h.collector.Collect(); err != nil {
		return status, err
	}
	h.keys = h.buildKeys.Pick(h.build)
	if h.marksBuild() {
		h.matched.Zeroed(h.site.Arena, vector.Words(h.build.Rows))
	}
	if err := h.site.Parallel(1+len(h.filters), h.build.Rows, h.index); err != nil {
		return status, err
	}
	if len(h.filters) == 1 {
		h.filters[0].share(&h.table, h.keys.Columns[0], h.site.Arena)
	}
	if h.table.rows == 0 && !h.unmatchedProbe || h.op.Kind == plan.AntiJoin && h.isUndecidable() {
		return flow.Done, nil
	}
	return flow.NeedInput, nil
}

// index builds the table or, beside it, the filter for one of several keys.
func (h *Hash) index(task int) error {
	if task == 0 {
		return h.table.build(h.keys, &h.coder, h.site.Err)
	}
	if len(h.filters) > 1 {
		h.filters[task-1].fill(h.keys.Columns[task-1], h.site.Arena)
	}
	return nil
}

// isUndecidable reports whether an IN without a match is NULL for every row.
func (h *Hash) isUndecidable() bool { return h.op.NullAware && h.table.rows < h.build.Rows }

// markBuild notes that build rows have a match. Lanes do so concurrently.
func (h *Hash) markBuild(rows []uint32) {
	matched := h.matched.Items()
	for _, row := range rows {
		if !isMarked(matched, row) {
			atomic.OrUint64(&matched[row>>6], 1<<(row&63))
		}
	}
}

func isMarked(matched []uint64, row uint32) bool {
	return atomic.LoadUint64(&matched[row>>6])&(1<<(row&63)) != 0
}

// leftovers is the source of the build rows that are yielded by themselves,
// once every probe row has been seen.
type leftovers struct{ *Hash }

// Open implements flow.Source.
func (l leftovers) Open() (flow.Work, error) { return flow.WorkOf(l.build.Rows), nil }

// NewReader implements flow.Source.
func (l leftovers) NewReader() flow.Reader {
	out := l.site.NewBatch(l.output)
	var mask, marks vector.Mask
	var selection vector.Selection
	return &flow.Ranger{
		Rows: func() int { return l.build.Rows },
		Read: func(from, to int) (*vector.Batch, error) {
			wanted, matched := mask.Fill(to-from), vector.Bitmap(marks[:]).Extract(l.matched.Items(), from, to)
			if l.matchedBuild {
				wanted.And(matched)
			} else {
				wanted.AndNot(matched)
			}
			rows := selection.Of(wanted)
			for i := range rows {
				rows[i] += uint32(from)
			}
			out.Rows = len(rows)
			for i, id := range l.output {
				if position := slices.Index(l.collector.Columns(), id); position >= 0 {
					out.Columns[i].Gather(l.build.Columns[position], rows)
				} else {
					out.Columns[i].Fill(types.Value{}, len(rows))
				}
			}
			return out, nil
		},
	}
}
