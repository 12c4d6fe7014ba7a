// Package window owns the window functions. It may assume that the rows of each
// partition arrive together, and in order.
//
// Rows gather in a chunk until some have all the neighbours that their calls need.
// Those are computed, a block at a time, and dropped. So a chunk holds a partition at
// most, and for ranks, offsets, running totals and frames of a few rows about a block.
package window

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
)

// window is the source of the operator's rows, with what its lanes share.
type window struct {
	site  *flow.Site
	input flow.Source
	// exprs make a chunk's columns of the input's. The first, as many as passed,
	// are passed on.
	columns []plan.ColumnID
	exprs   []plan.Expr
	passed  int
	// partitionBy and orderBy are the positions of the keys among those.
	partitionBy, orderBy []int

	calls  []*call
	frames []*frame
	// reach is that of all calls, in this execution.
	reach reach
}

// New returns the rows of a window, which have at least the columns of output. With
// split, each morsel of the input holds whole partitions, and lanes can share the work.
func New(site *flow.Site, op *plan.Window, input *flow.Stream, split bool, output []plan.ColumnID) *flow.Stream {
	w := &window{site: site, columns: input.Columns}
	passed := slices.DeleteFunc(slices.Clone(output), func(id plan.ColumnID) bool { return !slices.Contains(input.Columns, id) })
	for _, id := range passed {
		w.column(site.Columns.Ref(id))
	}
	w.passed = len(passed)
	for _, id := range op.PartitionBy {
		w.partitionBy = append(w.partitionBy, w.column(site.Columns.Ref(id)))
	}
	for _, c := range op.Calls {
		w.calls = append(w.calls, w.newCall(c, op.OrderBy))
	}
	if slices.ContainsFunc(op.Calls, needsPeers) {
		for _, key := range op.OrderBy {
			w.orderBy = append(w.orderBy, w.column(site.Columns.Ref(key.Column)))
		}
	}
	stream := flow.NewStream(site, w, append(passed, op.Columns()...))
	if split && input.IsParallel() {
		w.input = input.Morsels()
		return stream
	}
	w.input = input.Whole(site)
	return stream.Pulling()
}

// column returns the position of an expression among a chunk's columns.
func (w *window) column(e plan.Expr) int {
	c, isColumn := e.(*plan.Column)
	i := slices.IndexFunc(w.exprs, func(known plan.Expr) bool {
		other, ok := known.(*plan.Column)
		return known == e || isColumn && ok && other.ID == c.ID
	})
	if i < 0 {
		i, w.exprs = len(w.exprs), append(w.exprs, e)
	}
	return i
}

// Open implements flow.Source.
func (w *window) Open() (flow.Work, error) {
	for _, f := range w.frames {
		if err := f.open(w.site.Env); err != nil {
			return flow.Work{}, err
		}
	}
	w.reach = reach{behind: 1}
	for _, c := range w.calls {
		w.reach.widen(c.reach(w.site.Env))
	}
	return w.input.Open()
}
