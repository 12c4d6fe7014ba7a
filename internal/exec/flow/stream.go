package flow

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Stream is the rows of a node: pipelines that run one after another, and that
// lack a sink as yet. A stream has one consumer.
type Stream struct {
	// Columns are those of the stream's batches.
	Columns   []plan.ColumnID
	pipelines []*pipeline
}

// NewStream returns the stream of a source.
func NewStream(site *Site, source Source, columns []plan.ColumnID) *Stream {
	return &Stream{Columns: columns, pipelines: []*pipeline{{site: site, source: source}}}
}

// SourceRows returns about how many rows the sources that have been opened cover.
func (s *Stream) SourceRows() (rows int) {
	for _, p := range s.pipelines {
		if p.epoch == p.site.Env.Epoch {
			rows += p.work.Rows
		}
	}
	return rows
}

// Pulling says that the stream's source or last stage reads cursors. Those may
// wait for the pool, so the stream must then run outside it, on one lane.
func (s *Stream) Pulling() *Stream {
	for _, p := range s.pipelines {
		p.serial, p.pulls = true, true
	}
	return s
}

// Then adds a stage, which yields the given columns.
func (s *Stream) Then(site *Site, stage Stage, columns []plan.ColumnID) *Stream {
	return s.then(&step{site: site, stage: stage}, columns)
}

// ThenInOrder adds a serial stage: one that sees all batches in order, and so
// may keep its state in one place.
func (s *Stream) ThenInOrder(site *Site, stage Stage, columns []plan.ColumnID) *Stream {
	return s.then(&step{site: site, stage: stage, serial: true}, columns)
}

func (s *Stream) then(next *step, columns []plan.ColumnID) *Stream {
	for _, p := range s.pipelines {
		p.steps = append(p.steps, next)
		p.serial = p.serial || next.serial
	}
	s.Columns = columns
	return s
}

// Append adds the rows of a stream with like columns, to start once s has ended.
func (s *Stream) Append(other *Stream) *Stream {
	s.pipelines = append(s.pipelines, other.pipelines...)
	return s
}

// Positions returns where each of some columns stands among all.
func Positions(all, some []plan.ColumnID) []int {
	positions := make([]int, len(some))
	for i, id := range some {
		if positions[i] = slices.Index(all, id); positions[i] < 0 {
			panic(pgerr.Internal("column %d is not among the input's %v", id, all))
		}
	}
	return positions
}

// Picker shows some columns of a batch as a batch, without copying.
type Picker struct {
	positions []int
	out       vector.Batch
}

// NewPicker returns a picker of the columns at the given positions.
func NewPicker(positions []int) *Picker {
	return &Picker{positions: positions, out: vector.Batch{Columns: make([]*vector.Vector, len(positions))}}
}

// Pick returns the columns, valid until the next call.
func (p *Picker) Pick(in *vector.Batch) *vector.Batch {
	p.out.Rows = in.Rows
	for i, position := range p.positions {
		p.out.Columns[i] = in.Columns[position]
	}
	return &p.out
}

// Push implements Operator.
func (p *Picker) Push(in *vector.Batch) (*vector.Batch, Status, error) {
	return p.Pick(in), NeedInput, nil
}

// Stateless makes a stage of an operator that needs nothing opened.
type Stateless func() Operator

// Open implements Stage.
func (Stateless) Open() (Status, error) { return NeedInput, nil }

// NewOperator implements Stage.
func (s Stateless) NewOperator() Operator { return s() }

// Pick narrows and reorders the stream's columns.
func (s *Stream) Pick(columns []plan.ColumnID) *Stream {
	if slices.Equal(s.Columns, columns) {
		return s
	}
	positions := Positions(s.Columns, columns)
	return s.Then(new(Site), Stateless(func() Operator { return NewPicker(positions) }), columns)
}
