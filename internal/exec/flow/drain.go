package flow

import (
	"sync/atomic"
)

// turnBatches is how many batches a lane moves between looks at the clock.
const turnBatches = 4

// Drain runs a stream into a sink, in no particular order if it is large.
func (s *Site) Drain(stream *Stream, sink Sink) error {
	for _, p := range stream.pipelines {
		if err := p.open(); err != nil {
			return err
		}
		err := p.run(p.width(), p.work.Rows, func(lane int) (bool, error) { return s.turn(p, lane, sink) })
		if err != nil {
			return err
		}
	}
	return nil
}

// turn moves a few batches down a lane, and reports whether there may be more.
func (s *Site) turn(p *pipeline, lane int, sink Sink) (more bool, err error) {
	for range turnBatches {
		if !p.busy(lane) {
			morsel, ok := p.claim()
			if !ok {
				return false, nil
			}
			if err := p.begin(lane, morsel); err != nil {
				return false, err
			}
		}
		batch, err := p.lanes[lane].advance()
		if batch != nil {
			began := s.Meter.start()
			err = sink.Write(lane, batch)
			s.Meter.stop(began, nil)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// Parallel runs tasks that cover about the given number of rows between them.
func (s *Site) Parallel(tasks, rows int, run func(task int) error) error {
	var claimed atomic.Int64
	return s.Scheduler.run(&s.Owner, min(tasks, s.Scheduler.Lanes()), rows, func(int) (bool, error) {
		task := int(claimed.Add(1)) - 1
		if task >= tasks {
			return false, nil
		}
		if err := s.Err(); err != nil {
			return false, err
		}
		defer s.Meter.stop(s.Meter.start(), nil)
		return true, run(task)
	})
}

// Lanes holds a sink's state for each lane, from one execution to the next.
type Lanes[T any] struct {
	states []*T
	used   []bool
	active []*T
}

// Reset starts an execution, in which no lane is used yet.
func (l *Lanes[T]) Reset(site *Site) {
	if n := site.Scheduler.Lanes(); len(l.states) != n {
		l.states, l.used = make([]*T, n), make([]bool, n)
	}
	clear(l.used)
}

// Get returns a lane's state, which is zero the first time ever. It is fresh,
// and must be reset, the first time in each execution.
func (l *Lanes[T]) Get(lane int) (state *T, fresh bool) {
	if l.used[lane] {
		return l.states[lane], false
	}
	if l.states[lane] == nil {
		l.states[lane] = new(T)
	}
	l.used[lane] = true
	return l.states[lane], true
}

// Used returns the states of the lanes used in this execution.
func (l *Lanes[T]) Used() []*T {
	l.active = l.active[:0]
	for lane, used := range l.used {
		if used {
			l.active = append(l.active, l.states[lane])
		}
	}
	return l.active
}
