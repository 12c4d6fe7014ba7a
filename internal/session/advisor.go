package session

import (
	"context"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/advisory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/storage"
)

var errAdvisoryLost = pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the session's advisory locks were lost with the database's writer").
	WithHint("Another session may have taken them.")

// advisoryTable returns the locks of this node's term as the database's writer, or
// nil if it has none.
func (s *Session) advisoryTable() *advisory.Table {
	epoch, writes := s.data.Epoch()
	if !writes {
		return nil
	}
	u := s.databaseUsage
	s.engine.budgets.Lock()
	defer s.engine.budgets.Unlock()
	if u.advisory == nil || epoch > u.advisoryEpoch {
		u.advisory, u.advisoryEpoch = new(advisory.Table), epoch
	}
	return u.advisory
}

// holdsAdvisory reports whether the session has such locks, here or at its twin. All
// its statements then run on the writer, so that none misses their loss.
func (s *Session) holdsAdvisory() bool {
	own, transactional := s.advisor.Load().Held()
	return own+transactional > 0 || s.link != nil && s.link.advisory
}

// checkAdvisoryKept fails once after this node has lost locks that the session holds.
func (s *Session) checkAdvisoryKept() error {
	owner := s.advisor.Load()
	if owner == nil || owner.In(s.advisoryTable()) {
		return nil
	}
	own, transactional := owner.Held()
	if s.dropAdvisory(); own+transactional > 0 {
		return errAdvisoryLost
	}
	return nil
}

func (s *Session) dropAdvisory() {
	owner := s.advisor.Swap(nil)
	owner.Restore(0)
	owner.UnlockAll()
}

// Lock implements function.Advisor.
func (e *execution) Lock(lock function.AdvisoryLock, wait bool) (bool, error) {
	s, ctx := e.session, e.env.Context
	table := s.advisoryTable()
	if table == nil {
		return false, storage.ErrNotWriter
	}
	s.advisor.CompareAndSwap(nil, table.NewOwner())
	if timeout := e.settings.Current.LockTimeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, storage.ErrLockTimeout)
		defer cancel()
	}
	owner := s.advisor.Load()
	taken, err := owner.Lock(ctx, lock, wait)
	if !owner.In(s.advisoryTable()) {
		return false, storage.ErrNotWriter
	}
	return taken, err
}

// Unlock implements function.Advisor.
func (e *execution) Unlock(lock function.AdvisoryLock) bool {
	owner := e.session.advisor.Load()
	return owner != nil && owner.Unlock(lock)
}

// UnlockAll implements function.Advisor.
func (e *execution) UnlockAll() { e.session.advisor.Load().UnlockAll() }
