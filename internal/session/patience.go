package session

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

var (
	errLockHolder = pgerr.New(pgerr.IdleInTransactionSessionTimeout, "canceling transaction that held a lock while it waited for its client").
			WithHint("Keep such transactions short. A superuser can raise terrace.lock_holder_timeout.")
	errIdle = pgerr.New(pgerr.IdleInTransactionSessionTimeout, "canceling transaction due to idle-in-transaction timeout")
)

func (s *Session) holdsLocks() bool {
	if s.txn.home == atTwin {
		return s.link.locks
	}
	return s.txn.data != nil && s.txn.data.HoldsLocks()
}

// holder returns what has the transaction's locks and snapshot.
func (s *Session) holder() holder {
	if s.txn.home == atTwin {
		return s.link
	}
	return (*localHolder)(s)
}

// lockPatience returns how long the session may wait for its client, given the
// locks that it holds, or zero for as long as it likes.
func (s *Session) lockPatience() time.Duration {
	if !s.holdsLocks() {
		return 0
	}
	return s.patience()
}

// patience is that of a session that holds what others need. That holds up other roles,
// and even a REVOKE, so only a superuser may be more patient than the server.
func (s *Session) patience() time.Duration {
	patience := s.settings.Current.LockHolderTimeout
	if !s.standing.login.Superuser {
		patience = sooner(patience, s.engine.server.Load().base.LockHolderTimeout)
	}
	return s.capped(patience)
}

// isShutOut reports whether the session holds locks, but could no longer log in.
func (s *Session) isShutOut() bool {
	return s.holdsLocks() && s.refresh() != nil && s.standing.checkLogin() != nil
}

// leave ends a call, after which the session waits for its client.
func (s *Session) leave() {
	patience, cause := s.lockPatience(), errLockHolder
	if idle := s.settings.Current.IdleTimeout; idle > 0 && s.txn.status == InTransaction && (patience == 0 || idle < patience) {
		patience, cause = idle, errIdle
	}
	// It could otherwise keep them by sending what it may still send, such as SHOW.
	if s.isShutOut() {
		s.interrupt.expire(s.holder(), s.standing.denied)
	}
	s.interrupt.leave(s.holder(), s.hoard(), patience, cause)
}

// await makes a call that may block on the client. If that takes too long for a
// holder of locks, it cancels the statement's context.
func (s *Session) await(call func() error) error {
	if patience := s.lockPatience(); patience > 0 {
		s.interrupt.arm(&s.interrupt.patience, patience, errLockHolder)
		defer s.interrupt.disarm(&s.interrupt.patience)
	}
	s.interrupt.step(s.hoard())
	defer s.interrupt.step(hoard{})
	return call()
}
