package exec

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/sql/plan"
)

// newUnion returns the rows of streams whose columns match output one for one.
func newUnion(site *flow.Site, op *plan.UnionAll, inputs []*flow.Stream, output []plan.ColumnID) *flow.Stream {
	if len(op.Merge) == 0 {
		all := &flow.Stream{Columns: output}
		for _, input := range inputs {
			all.Append(input)
		}
		return passOn(site, all)
	}
	u := &mergingUnion{Merger: sort.NewMerger(site, op.Merge, output)}
	for _, input := range inputs {
		u.cursors = append(u.cursors, flow.NewCursor(site, input))
	}
	return flow.NewStream(site, u, output).Pulling()
}

// mergingUnion is the source of a union that keeps its inputs' order.
type mergingUnion struct {
	*sort.Merger
	cursors []*flow.Cursor
}

// Open implements flow.Source.
func (*mergingUnion) Open() (flow.Work, error) { return flow.Work{Morsels: 1}, nil }

// NewReader implements flow.Source.
func (u *mergingUnion) NewReader() flow.Reader { return u }

// Seek implements flow.Reader.
func (u *mergingUnion) Seek(int) error {
	u.Reset()
	for _, cursor := range u.cursors {
		cursor.Rewind()
		u.Add(cursor)
	}
	return nil
}
