package join

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// merge is a merge join. It holds a window of the right input: a block, and
// the rows before it that share its first key. The left rows that come before
// the window's last key have all their matches there.
type merge struct {
	partProber
	right *flow.Cursor
	// order compares batches of keys alone.
	order               *sort.Order
	leftKeys, rightKeys *flow.Picker

	window, spare, slice *vector.Batch
	isIndexed, isAtEnd   bool
}

// NewMerge returns the merge join of two sorted streams.
func NewMerge(site *flow.Site, op *plan.MergeJoin, left, right *flow.Stream, output []plan.ColumnID) *flow.Stream {
	s := newSpec(site, &plan.HashJoin{Kind: op.Kind, Keys: op.Keys, Residual: op.Residual, Mark: op.Mark}, left.Columns, right.Columns, output)
	keys := make([]plan.ColumnID, len(op.Sorted))
	for i, key := range op.Sorted {
		keys[i] = key.Column
	}
	m := &merge{
		right: flow.NewCursor(site, right), order: sort.NewOrder(op.Sorted, keys),
		leftKeys: flow.NewPicker(s.probeKeys), rightKeys: flow.NewPicker(s.buildKeys),
		window: site.NewBatch(right.Columns), spare: site.NewBatch(right.Columns), slice: site.NewBatch(right.Columns),
	}
	m.partProber = newPartProber(s, m.nextPart)
	return left.ThenInOrder(site, m, output).Pulling()
}

// Open implements flow.Stage.
func (m *merge) Open() (flow.Status, error) {
	m.right.Rewind()
	m.window.Reset()
	m.isIndexed, m.isAtEnd = false, false
	return flow.NeedInput, nil
}

// NewOperator implements flow.Stage.
func (m *merge) NewOperator() flow.Operator { return m }

// nextPart takes the left rows that the window covers or, if there are none, moves it on.
func (m *merge) nextPart() (taken bool, err error) {
	to := m.covered()
	if to == m.from {
		return false, m.advance()
	}
	if m.take(to); !m.isIndexed {
		m.isIndexed, err = true, m.index(m.window)
	}
	return true, err
}

// covered returns the end of the left rows whose matches are all in the window.
func (m *merge) covered() int {
	switch {
	case m.isAtEnd:
		return m.left.Rows
	case m.window.Rows == 0:
		return m.from
	default:
		return m.order.Search(m.leftKeys.Pick(m.left), m.from, m.rightKeys.Pick(m.window), m.window.Rows-1)
	}
}

// advance moves the window on by a block.
func (m *merge) advance() error {
	in, err := m.right.Next()
	if in == nil {
		m.isAtEnd = true
		return err
	}
	if wanted := m.notBeforeLeft(m.window); wanted.Rows < m.window.Rows {
		m.spare.Reset()
		m.spare.AppendSharing(wanted)
		m.window, m.spare = m.spare, m.window
	}
	m.window.AppendSharing(m.notBeforeLeft(in))
	m.isIndexed = false
	return nil
}

// notBeforeLeft returns the right rows that a left row may yet match.
func (m *merge) notBeforeLeft(rows *vector.Batch) *vector.Batch {
	m.slice.Slice(rows, m.order.Search(m.rightKeys.Pick(rows), 0, m.leftKeys.Pick(m.left), m.from), rows.Rows)
	return m.slice
}
