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
	partProber
	finder   Finder
	leftKeys *flow.Picker
	distinct *group.Table
	rows     *vector.Batch
	// step is how many left rows to take next.
	step int
}

// NewLookup returns the join of a stream with a table that has the given columns.
func NewLookup(site *flow.Site, op *plan.LookupJoin, left *flow.Stream, newFinder func() Finder, right, output []plan.ColumnID) *flow.Stream {
	s := newSpec(site, &plan.HashJoin{Kind: op.Kind, Keys: op.Keys, Residual: op.Residual, Mark: op.Mark}, left.Columns, right, output)
	return left.Then(site, flow.Stateless(func() flow.Operator {
		l := &lookupJoin{finder: newFinder(), leftKeys: flow.NewPicker(s.probeKeys), rows: site.NewBatch(right), step: 1}
		l.partProber = newPartProber(s, func() (bool, error) { return true, l.fetch() })
		l.distinct = group.NewSet(l.leftKeys.Pick(l.part).Classes(), site.Arena)
		return l
	}), output)
}

// fetch takes the next left rows, and indexes the right rows that they may match.
func (l *lookupJoin) fetch() error {
	l.take(min(l.from+l.step, l.left.Rows))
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
