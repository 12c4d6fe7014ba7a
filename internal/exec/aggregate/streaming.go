package aggregate

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// streaming is the aggregate operator for input that is sorted on its keys. It
// groups one block at a time, yields all groups but the last, and starts the
// next block with that one's partials.
type streaming struct {
	site     *flow.Site
	preparer *eval.Projection
	finisher *finisher
	state    *state
	// open holds the partials of the group that may go on, if there is one.
	open, partials, flat *vector.Batch
}

// NewStreaming returns the stream of an aggregate over sorted input. It has at
// least one key, and only calls that split.
func NewStreaming(site *flow.Site, op *plan.Aggregate, input *flow.Stream) *flow.Stream {
	spec := newSpec(site, op)
	classes := spec.partialClasses()
	s := &streaming{
		site: site, preparer: eval.NewProjection(inputOf(site, op, spec), input.Columns),
		finisher: newFinisher(spec), state: newState(spec, site.Arena),
		open:     vector.NewBatch(classes, site.Arena),
		partials: vector.NewBatch(classes, site.Arena),
		flat:     vector.NewBatch(classes, nil),
	}
	return input.ThenInOrder(site, s, op.Columns()).Append(flow.NewStream(site, lastGroup{s}, op.Columns()))
}

// Open implements flow.Stage.
func (s *streaming) Open() (flow.Status, error) {
	s.open.Reset()
	return flow.NeedInput, nil
}

// NewOperator implements flow.Stage.
func (s *streaming) NewOperator() flow.Operator { return s }

// Push implements flow.Operator.
func (s *streaming) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	out, err := s.closeGroups(in)
	return out, flow.NeedInput, err
}

func (s *streaming) closeGroups(in *vector.Batch) (*vector.Batch, error) {
	in, err := s.preparer.Eval(s.site.Env, in)
	if err != nil {
		return nil, err
	}
	s.state.reset(0)
	if s.open.Rows > 0 {
		if err := s.state.merge(s.open); err != nil {
			return nil, err
		}
	}
	if err := s.state.add(direct, in); err != nil {
		return nil, err
	}
	s.state.table.Seal()
	last := s.state.table.Len() - 1
	if err := s.state.export(s.partials, last, last+1); err != nil {
		return nil, err
	}
	s.open.Reset()
	s.open.Append(s.partials)
	if err := s.state.export(s.partials, 0, last); err != nil {
		return nil, err
	}
	return s.finisher.finish(&s.site.Env.Env, decode(s.flat, s.partials))
}

// decode shows a batch without dictionaries, for a state that will not outlive
// the statement.
func decode(flat, in *vector.Batch) *vector.Batch {
	flat.Rows = in.Rows
	for i, column := range in.Columns {
		flat.Columns[i].Decode(column)
	}
	return flat
}

// lastGroup is the source of the group that is open when the input ends.
type lastGroup struct{ *streaming }

// Open implements flow.Source.
func (l lastGroup) Open() (flow.Work, error) { return flow.WorkOf(l.open.Rows), nil }

// NewReader implements flow.Source.
func (l lastGroup) NewReader() flow.Reader {
	return &flow.Ranger{
		Rows: func() int { return l.open.Rows },
		Read: func(int, int) (*vector.Batch, error) { return l.finisher.finish(&l.site.Env.Env, l.open) },
	}
}
