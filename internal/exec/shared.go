package exec

import (
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// shared is the source of a With's rows, for any number of readers. The first
// to open it in an execution computes them.
type shared struct {
	site  *flow.Site
	input *flow.Stream
	// cursor is nil if the rows may come in any order, and so on all lanes at once.
	cursor  *flow.Cursor
	lanes   flow.Lanes[share]
	batches []*vector.Batch

	rows  *vector.Batch
	epoch uint64
	// err is kept for later readers, since a stream runs only once in an execution.
	err error
}

// A share is what one lane has computed.
type share struct{ rows *vector.Batch }

func newShared(site *flow.Site, op *plan.With, input *flow.Stream) *shared {
	s := &shared{site: site, input: input}
	if !op.AnyOrder {
		s.cursor = flow.NewCursor(site, input)
	}
	return s
}

// Open implements flow.Source.
func (s *shared) Open() (flow.Work, error) {
	if epoch := s.site.Env.Epoch; s.epoch != epoch {
		s.err, s.epoch = s.compute(), epoch
	}
	if s.err != nil {
		return flow.Work{}, s.err
	}
	return flow.WorkOf(s.rows.Rows), nil
}

func (s *shared) compute() error {
	s.lanes.Reset(s.site)
	s.rows = s.lane(0)
	if s.cursor != nil {
		return s.cursor.Each(func(in *vector.Batch) error { return s.Write(0, in) })
	}
	if err := s.site.Drain(s.input, s); err != nil {
		return err
	}
	s.batches = s.batches[:0]
	for _, lane := range s.lanes.Used() {
		s.batches = append(s.batches, lane.rows)
	}
	return s.site.Concatenate(s.batches)
}

func (s *shared) lane(index int) *vector.Batch {
	lane, fresh := s.lanes.Get(index)
	if lane.rows == nil {
		lane.rows = s.site.NewBatch(s.input.Columns)
	}
	if fresh {
		lane.rows.Reset()
	}
	return lane.rows
}

// Write implements flow.Sink.
func (s *shared) Write(lane int, in *vector.Batch) error {
	s.lane(lane).AppendSharing(in)
	return nil
}

// NewReader implements flow.Source.
func (s *shared) NewReader() flow.Reader {
	return sliceReader(s.site.NewBatch(s.input.Columns), &s.rows)
}
