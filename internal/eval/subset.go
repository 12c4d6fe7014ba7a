package eval

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// subset narrows a batch to some of its rows, in the columns that one
// expression reads.
type subset struct {
	columns []int
	batch   vector.Batch
	rows    vector.Selection
	room    room
}

func (c compiler) subset(e plan.Expr) subset {
	s := subset{room: room{all: c.scratch}}
	for id := range plan.ColumnsOf(e).All() {
		s.columns = append(s.columns, c.position(id))
	}
	return s
}

// of returns the rows of mask, as a batch and by number.
func (s *subset) of(env *Env, in *vector.Batch, mask vector.Bitmap) (*vector.Batch, []uint32) {
	rows := s.rows.Of(mask)
	if len(rows) == in.Rows {
		return in, rows
	}
	// A column takes up to 16 bytes a row, and the list of rows less.
	s.room.reserve(env, in.Rows*(len(s.columns)+1)*16/stepBytes)
	if s.batch.Columns == nil {
		s.batch.Columns = make([]*vector.Vector, len(in.Columns))
		for _, i := range s.columns {
			s.batch.Columns[i] = vector.New(in.Columns[i].Class(), nil)
		}
	}
	s.batch.Rows = len(rows)
	for _, i := range s.columns {
		s.batch.Columns[i].Compress(in.Columns[i], mask)
	}
	return &s.batch, rows
}

// restricted runs a test that computes something on only the rows still open.
type restricted struct {
	inner         test
	subset        subset
	canFail       bool
	mask, unknown vector.Mask
}

func (r *restricted) test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error {
	open := kernel.Count(mask)
	if open == 0 {
		return nil
	}
	if open == in.Rows || !r.canFail && open > in.Rows*7/8 {
		return r.inner.test(env, in, mask, unknown)
	}
	batch, rows := r.subset.of(env, in, mask)
	passed, undecided := r.mask.Fill(open), r.unknown.Zero(open)
	if err := r.inner.test(env, batch, passed, undecided); err != nil {
		return err
	}
	clear(mask)
	for i := range passed.All() {
		mask.Set(int(rows[i]))
	}
	if unknown != nil {
		for i := range undecided.All() {
			unknown.Set(int(rows[i]))
		}
	}
	return nil
}
