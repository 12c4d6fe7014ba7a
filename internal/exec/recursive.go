package exec

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// recursion is the source of a Recursive's rows.
type recursion struct {
	site  *flow.Site
	first *flow.Cursor
	next  *nested
	// current is the cursor of the round under way, which fills made.
	current        *flow.Cursor
	previous, made *vector.Batch
	out            *vector.Batch

	// seen is nil if rows may repeat.
	seen   *group.Table
	keys   *flow.Picker
	copied *vector.Batch
}

func (c *compiler) recursion(n *plan.Node, op *plan.Recursive, site *flow.Site) *flow.Stream {
	r := &recursion{site: site, previous: site.NewBatch(op.Columns), made: site.NewBatch(op.Columns), out: site.NewBatch(op.Columns)}
	if len(op.Distinct) > 0 {
		r.seen, r.keys = group.NewSet(site.Classes(op.Distinct), site.Arena), flow.NewPicker(flow.Positions(op.Columns, op.Distinct))
		r.copied = site.NewBatch(op.Columns)
	}
	c.recursions[op.Round] = r
	r.first = flow.NewCursor(site, c.stream(n.Inputs[0]).Pick(op.Sources[0]))
	r.next = c.nest(n.Inputs[1], op.Sources[1])
	return flow.NewStream(site, r, op.Columns).Pulling()
}

// Open implements flow.Source.
func (*recursion) Open() (flow.Work, error) { return flow.Work{Morsels: 1}, nil }

// NewReader implements flow.Source.
func (r *recursion) NewReader() flow.Reader { return r }

// Seek implements flow.Reader.
func (r *recursion) Seek(int) error {
	if r.seen != nil {
		r.seen.Reset(0)
	}
	r.made.Reset()
	r.first.Rewind()
	r.current = r.first
	return nil
}

// Next implements flow.Reader.
func (r *recursion) Next() (*vector.Batch, error) {
	in, err := r.current.Next()
	switch {
	case in != nil:
		return r.add(in), nil
	case err != nil || r.made.Rows == 0:
		return nil, err
	}
	r.previous, r.made = r.made, r.previous
	r.made.Reset()
	r.next.start()
	r.current = r.next.Cursor
	return flow.Nothing, nil
}

// add keeps the new rows of a batch for the next round, and returns them.
func (r *recursion) add(in *vector.Batch) *vector.Batch {
	if r.seen != nil {
		r.copied.Reset()
		r.copied.Append(in)
		r.out.Gather(r.copied, r.seen.Add(r.keys.Pick(r.copied)).Fresh)
		in = r.out
	}
	from := r.made.Rows
	r.made.Append(in)
	r.out.Slice(r.made, from, r.made.Rows)
	return r.out
}

// previousRound is the source of a Previous.
type previousRound struct {
	*recursion
	columns []plan.ColumnID
}

// Open implements flow.Source.
func (p previousRound) Open() (flow.Work, error) { return flow.WorkOf(p.previous.Rows), nil }

// NewReader implements flow.Source.
func (p previousRound) NewReader() flow.Reader {
	return sliceReader(p.site.NewBatch(p.columns), &p.previous)
}
