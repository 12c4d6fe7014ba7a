package join

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Finder finds a table's rows by key.
type Finder interface {
	// Find starts on the rows that have the key of one of the given rows, which
	// are distinct.
	Find(keys *vector.Batch, rows []uint32) error
	// Next returns nil at their end.
	Next() (*vector.Batch, error)
}

// lookupJoin seeks the keys of some left rows, and indexes the rows found. It
// takes more left rows at once for as long as they find few.
type lookupJoin struct {
	*prober
	finder   Finder
	leftKeys *flow.Picker
	distinct *group.Table
	rows     *vector.Batch

	left, part *vector.Batch
	// from is the first left row that is not yet being probed, and step how many
	// to take next.
	from, step int
	status     flow.Status
}

// NewLookup returns the join of a stream with a table that has the given columns.
func NewLookup(site *flow.Site, op *plan.LookupJoin, left *flow.Stream, newFinder func() Finder, right, output []plan.ColumnID) *flow.Stream {
	s := newSpec(site, &plan.HashJoin{Kind: op.Kind, Keys: op.Keys, Residual: op.Residual, Mark: op.Mark}, left.Columns, right, output)
	return left.Then(site, flow.Stateless(func() flow.Operator {
		l := &lookupJoin{
			prober: newProber(newSide(s)), finder: newFinder(), leftKeys: flow.NewPicker(s.probeKeys),
			rows: site.NewBatch(right), part: site.NewBatch(s.probeColumns), step: 1,
		}
		l.distinct = group.NewSet(l.leftKeys.Pick(l.part).Classes(), site.Arena)
		return l
	}), output)
}

// Push implements flow.Operator.
func (l *lookupJoin) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	l.left, l.from, l.status = in, 0, flow.NeedInput
	return l.Resume()
}

// Resume implements flow.Expander.
func (l *lookupJoin) Resume() (out *vector.Batch, status flow.Status, err error) {
	if l.status == flow.HaveMore {
		out, l.status, err = l.prober.Resume()
	} else if err = l.fetch(); err == nil {
		out, l.status, err = l.prober.Push(l.part)
	}
	if l.from < l.left.Rows {
		return out, flow.HaveMore, err
	}
	return out, l.status, err
}

// fetch takes the next left rows, and indexes the right rows that they may match.
func (l *lookupJoin) fetch() error {
	l.part.Slice(l.left, l.from, min(l.from+l.step, l.left.Rows))
	l.from += l.part.Rows
	keys := l.leftKeys.Pick(l.part)
	l.distinct.Reset(0)
	if err := l.finder.Find(keys, l.distinct.Add(keys).Fresh); err != nil {
		return err
	}
	for l.rows.Reset(); ; {
		in, err := l.finder.Next()
		if err != nil {
			return err
		}
		if in == nil {
			break
		}
		l.rows.AppendSharing(in)
	}
	if l.rows.Rows > flow.MorselRows {
		l.step = max(l.step/4, 1)
	} else {
		l.step = min(4*l.step, vector.BlockRows)
	}
	return l.index(l.rows)
}
