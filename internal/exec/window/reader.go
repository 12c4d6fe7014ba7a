package window

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/vector"
)

// reader is one lane of a window.
type reader struct {
	*chunk
	source   flow.Reader
	preparer *eval.Projection
	framers  []framer
	states   []state
	out      *vector.Batch
	// The rows from next up to end are computed and yielded before more are read.
	next, end int
	ended     bool
}

// state is what a lane keeps for a call.
type state struct {
	evaluator
	arguments []*vector.Vector
	// last holds the latest result of a call that resumes, and resumed its argument
	// with that in place.
	last, resumed, piece vector.Vector
}

// NewReader implements flow.Source.
func (w *window) NewReader() flow.Reader {
	r := &reader{
		chunk: newChunk(w), source: w.input.NewReader(), preparer: eval.NewProjection(w.exprs, w.columns),
		framers: make([]framer, len(w.frames)), states: make([]state, len(w.calls)),
	}
	for i, f := range w.frames {
		r.framers[i].frame = f
	}
	classes := r.rows.Classes()[:w.passed]
	for i, c := range w.calls {
		s, class := &r.states[i], c.result.Class()
		s.evaluator, s.arguments = c.newEvaluator(w.site), make([]*vector.Vector, len(c.args))
		for _, v := range [...]*vector.Vector{&s.last, &s.resumed, &s.piece} {
			v.Init(class, w.site.Arena)
		}
		classes = append(classes, class)
	}
	r.out = vector.NewBatch(classes, w.site.Arena)
	return r
}

// Seek implements flow.Reader.
func (r *reader) Seek(morsel int) error {
	r.reset()
	r.next, r.end, r.ended = 0, 0, false
	return r.source.Seek(morsel)
}

// Next implements flow.Reader.
func (r *reader) Next() (*vector.Batch, error) {
	if r.next == r.end {
		if r.ended {
			return nil, nil
		}
		if err := r.read(); err != nil || r.next == r.end {
			return flow.Nothing, err
		}
	}
	b := block{chunk: r.chunk, from: r.next, to: min(r.next+vector.BlockRows, r.end)}
	r.next = b.to
	return r.out, r.compute(b)
}

// read takes a batch of the input. It sets end once most of the chunk can be
// computed, so that no row is moved or loaded more than a few times.
func (r *reader) read() error {
	if r.end > r.first {
		r.advance(r.end)
		r.next, r.end = r.first, r.first
	}
	in, err := r.source.Next()
	switch {
	case err != nil:
		return err
	case in == nil:
		r.ended, r.end = true, r.rows.Rows
	case in.Rows > 0:
		if in, err = r.preparer.Eval(r.site.Env, in); err != nil {
			return err
		}
		r.add(in)
		if end := r.complete(); 2*(end-r.first) >= r.rows.Rows {
			r.end = end
		}
	}
	if r.end == r.first {
		return nil
	}
	return r.load()
}

func (r *reader) load() error {
	for i := range r.framers {
		if err := r.framers[i].load(r.chunk); err != nil {
			return err
		}
	}
	for i, c := range r.calls {
		s := &r.states[i]
		for n, column := range c.args {
			s.arguments[n] = r.rows.Columns[column]
		}
		if c.resumes && r.continues() {
			s.resume(r.first - 1)
		}
		if err := s.load(s.arguments); err != nil {
			return err
		}
	}
	return nil
}

// resume puts the result of a row in place of its argument. No frame starts before it.
func (s *state) resume(row int) {
	argument := s.arguments[0]
	s.resumed.Reset()
	s.piece.Slice(argument, 0, row)
	s.resumed.Append(&s.piece)
	s.resumed.Append(&s.last)
	s.piece.Slice(argument, row+1, argument.Len())
	s.resumed.Append(&s.piece)
	s.arguments[0] = &s.resumed
}

func (r *reader) compute(b block) error {
	r.out.Rows = b.to - b.from
	for i, column := range r.out.Columns[:r.passed] {
		column.Slice(r.rows.Columns[i], b.from, b.to)
	}
	for i := range r.framers {
		r.framers[i].find(b)
	}
	for i, c := range r.calls {
		s, out := &r.states[i], r.out.Columns[r.passed+i]
		if c.frame != nil {
			b.frames = r.framers[c.frame.number].parts
		}
		if err := s.eval(b, out); err != nil {
			return err
		}
		if c.resumes && b.to == r.end {
			s.last.Reset()
			s.last.AppendRow(out, out.Len()-1)
		}
	}
	return nil
}
