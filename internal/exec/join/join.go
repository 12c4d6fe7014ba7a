// Package join owns the join operators. Each indexes some rows of its right
// input and probes them with its left, making its result a block at a time, so
// it never needs room for more. They differ in which rows they index: all, a
// spilled partition, a block of sorted input, or those that keys were sought in.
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

// spec is what a join computes, whichever way.
type spec struct {
	site *flow.Site
	op   *plan.HashJoin
	kind
	probeColumns, buildColumns, output []plan.ColumnID
	// probeKeys and buildKeys are positions in those columns.
	probeKeys, buildKeys []int
}

func newSpec(site *flow.Site, op *plan.HashJoin, probe, build, output []plan.ColumnID) *spec {
	var left, right []plan.ColumnID
	for _, key := range op.Keys {
		left, right = append(left, key.Left), append(right, key.Right)
	}
	return &spec{
		site: site, op: op, kind: kinds[op.Kind], probeColumns: probe, buildColumns: build, output: output,
		probeKeys: flow.Positions(probe, left), buildKeys: flow.Positions(build, right),
	}
}

// side is some rows of the right input, indexed.
type side struct {
	*spec
	build  *vector.Batch
	picker *flow.Picker
	table  table
	coder  coder
	// matched has a bit for each row, where the kind needs that.
	matched memory.Buffer[uint64]
	whole   summary
}

// summary is what IN needs to know of the whole right input.
type summary struct{ hasRows, hasNull bool }

func (s *summary) add(rows *vector.Batch, keys []int) {
	s.hasRows = s.hasRows || rows.Rows > 0
	s.hasNull = s.hasNull || len(keys) > 0 && rows.Columns[keys[0]].Nulls().Any()
}

func newSide(spec *spec) *side {
	s := &side{spec: spec, picker: flow.NewPicker(spec.buildKeys)}
	s.table.arena = spec.site.Arena
	for _, key := range spec.op.Keys {
		s.table.coding.nullsEqual = append(s.table.coding.nullsEqual, key.NullsEqual)
	}
	return s
}

// index makes rows the side's own, until the next call.
func (s *side) index(rows *vector.Batch) error {
	s.build = rows
	if s.marksBuild() {
		s.matched.Zeroed(s.site.Arena, vector.Words(rows.Rows))
	}
	return s.table.build(s.picker.Pick(rows), &s.coder, s.site.Execution)
}

// isUndecidable reports whether an IN without a match is NULL for every row.
func (s *side) isUndecidable() bool { return s.op.NullAware && s.whole.hasNull }

// markBuild notes that build rows have a match. Lanes do so concurrently.
func (s *side) markBuild(rows []uint32) {
	matched := s.matched.Items()
	for _, row := range rows {
		if !isMarked(matched, row) {
			atomic.OrUint64(&matched[row>>6], 1<<(row&63))
		}
	}
}

func isMarked(matched []uint64, row uint32) bool {
	return atomic.LoadUint64(&matched[row>>6])&(1<<(row&63)) != 0
}

// leftovers yields the right rows that a join yields by themselves, once every
// left row has been seen.
type leftovers struct {
	out         *vector.Batch
	mask, marks vector.Mask
	selection   vector.Selection
}

// read returns those among the rows of a side from from up to to.
func (l *leftovers) read(s *side, from, to int) *vector.Batch {
	if l.out == nil {
		l.out = s.site.NewBatch(s.output)
	}
	wanted, matched := l.mask.Fill(to-from), vector.Bitmap(l.marks[:]).Extract(s.matched.Items(), from, to)
	if s.matchedBuild {
		wanted.And(matched)
	} else {
		wanted.AndNot(matched)
	}
	rows := l.selection.Of(wanted)
	for i := range rows {
		rows[i] += uint32(from)
	}
	l.out.Rows = len(rows)
	for i, id := range s.output {
		if position := slices.Index(s.buildColumns, id); position >= 0 {
			l.out.Columns[i].Gather(s.build.Columns[position], rows)
		} else {
			l.out.Columns[i].Fill(types.Value{}, len(rows))
		}
	}
	return l.out
}
