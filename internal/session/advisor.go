package session

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
)

// holdsAdvisory reports whether the session has such locks, here or at its twin. All
// its statements then run on the writer, so that none misses their loss.
func (s *Session) holdsAdvisory() bool {
	own, transactional := s.party.Held()
	return own+transactional > 0 || s.link != nil && s.link.advisory
}

// Lock implements function.Advisor.
func (e *execution) Lock(lock function.AdvisoryLock, wait bool) (bool, error) {
	if !wait {
		return e.session.party.TryLock(lock)
	}
	return true, e.session.party.Lock(e.env.Context, lock, e.settings.Current.LockTimeout)
}

// Unlock implements function.Advisor.
func (e *execution) Unlock(lock function.AdvisoryLock) bool {
	if e.session.party.Unlock(lock) {
		return true
	}
	mode := "ExclusiveLock"
	if lock.Shared {
		mode = "ShareLock"
	}
	e.session.warn(pgerr.New(pgerr.Warning, "you don't own a lock of type %s", mode))
	return false
}

// UnlockAll implements function.Advisor.
func (e *execution) UnlockAll() { e.session.party.UnlockAll() }

// localHolder is the holder of a transaction on this node.
type localHolder Session

// Rollback implements holder.
func (h *localHolder) Rollback() {
	if h.txn.data != nil {
		h.txn.data.Rollback()
	}
	h.party.Restore(0)
}
