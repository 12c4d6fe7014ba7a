package session

import (
	"io"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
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

// awaited is a Client whose calls all go through await.
type awaited struct {
	client  Client
	session *Session
}

func (a awaited) Columns(columns []Column) error {
	return a.session.await(func() error { return a.client.Columns(columns) })
}

func (a awaited) Rows(batch *vector.Batch, from, to int) error {
	return a.session.await(func() error { return a.client.Rows(batch, from, to) })
}

func (a awaited) Complete(tag Tag) error {
	return a.session.await(func() error { return a.client.Complete(tag) })
}

func (a awaited) Notice(severity Severity, notice *pgerr.Error) {
	_ = a.session.await(func() error {
		a.client.Notice(severity, notice)
		return nil
	})
}

func (a awaited) CopyIn(columns int, binary bool) (io.Reader, error) {
	stream := &awaitedStream{session: a.session}
	a.session.txn.streamed = true
	return stream, a.session.await(func() (err error) {
		stream.src, err = a.client.CopyIn(columns, binary)
		return err
	})
}

func (a awaited) CopyOut(columns int, binary bool) (io.WriteCloser, error) {
	stream := &awaitedStream{session: a.session}
	a.session.txn.streamed = true
	return stream, a.session.await(func() (err error) {
		stream.dst, err = a.client.CopyOut(columns, binary)
		return err
	})
}

// awaitedStream is the data of a COPY, in one direction.
type awaitedStream struct {
	session *Session
	src     io.Reader
	dst     io.WriteCloser
	// gathered is set while the writes count as one wait.
	gathered bool
}

// writeTogether makes one wait of the writes that a function makes to a stream of
// CopyOut. A wait for each row would cost about as much as the row.
func writeTogether(dst io.Writer, write func() error) error {
	a, ok := dst.(*awaitedStream)
	if !ok {
		return write()
	}
	a.gathered = true
	defer func() { a.gathered = false }()
	return a.session.await(write)
}

func (a *awaitedStream) Read(p []byte) (int, error) { return a.transfer(a.src.Read, p) }

func (a *awaitedStream) Write(p []byte) (int, error) {
	if a.gathered {
		return a.dst.Write(p)
	}
	return a.transfer(a.dst.Write, p)
}

func (a *awaitedStream) Close() error { return a.session.await(a.dst.Close) }

func (a *awaitedStream) transfer(move func([]byte) (int, error), p []byte) (n int, err error) {
	err = a.session.await(func() error {
		n, err = move(p)
		return err
	})
	return n, err
}
