package worker

import (
	"time"

	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// exitTime is ample for a process to be found gone once its socket has closed.
const exitTime = 2 * time.Second

// processShare is a share that runs in a subprocess, whose rows are passed on as
// they come. If the process ends before the first, the share runs once more, in
// the same seat: a statement that kills workers so costs the others nothing.
type processShare struct {
	fragment *fragment
	parts    storage.Share

	// seat is nil until the share is first read.
	seat    *seat
	process *process
	call    call
	result  result
}

// Next implements exec.Share.
func (s *processShare) Next() (*vector.Batch, error) {
	if s.seat != nil {
		batch, err := s.result.next(s.call.receive)
		return batch, s.explain(err)
	}
	f := s.fragment
	s.seat = f.broker.pool.pick(f.task.Database, f.task.DatabaseBytes != 0 || f.task.RoleBytes != 0)
	s.seat.running.Add(1)
	batch, err := s.first()
	if err != nil && s.process != nil && err == s.process.cause { //nolint:errorlint // That very error, and no other like it.
		return s.retry()
	}
	return batch, err
}

// first starts the share, and returns its first batch.
func (s *processShare) first() (_ *vector.Batch, err error) {
	ctx := s.fragment.run.Env.Context
	if s.process, err = s.seat.occupant(ctx); err != nil {
		return nil, err
	}
	if s.process.hasEnded() {
		return nil, s.process.cause
	}
	if err := s.fragment.send(ctx, &s.call, s.process.link, s.parts, &s.result); err != nil {
		return nil, s.explain(err)
	}
	return s.Next()
}

func (s *processShare) retry() (*vector.Batch, error) {
	select {
	case s.seat.trial <- struct{}{}:
		defer func() { <-s.seat.trial }()
	case <-s.fragment.run.Env.Context.Done():
		return nil, s.fragment.site.Err()
	}
	s.fragment.broker.retries.Add(1)
	return s.first()
}

// explain returns why the process has ended, in place of a lost connection.
func (s *processShare) explain(err error) error {
	if err == nil || !rpc.IsLost(err) {
		return err
	}
	select {
	case <-s.process.ended:
		return s.process.cause
	case <-time.After(exitTime):
		return err
	}
}

func (s *processShare) stop() {
	if s.call.abandon(); s.seat != nil {
		s.seat.running.Add(-1)
	}
	s.seat, s.process, s.call, s.result.unread = nil, nil, call{}, nil
}

func (s *processShare) addActuals(actuals map[*plan.Node]*plan.Actual) {
	s.result.addActuals(s.fragment, actuals)
}
