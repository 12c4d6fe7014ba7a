package session

import (
	"cmp"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

var errFailed = pgerr.New(pgerr.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

// transaction is a session's current one. Without BEGIN it is implicit: its
// status is Idle, and it lasts to the end of a Query's text, or to Sync.
type transaction struct {
	status Status
	// statements counts those that have started.
	statements int
	// now is when the first did, as a timestamptz.
	now int64
	// timed says that a parameter has set now, ahead of any statement.
	timed bool
	// script says that the implicit transaction is for several statements.
	script bool
	// queried says that a statement has used the database.
	queried bool
	// home matters only in a cluster. Streamed says that a COPY has begun.
	home     home
	streamed bool
	// data is nil until the transaction writes, or must keep a snapshot.
	data       *storage.Txn
	isolation  storage.Isolation
	savepoints []savepoint
	// marks counts the savepoints that were ever made.
	marks int
	// heldFeeds lets the feeds go on that the transaction has stopped.
	heldFeeds []func()

	// modes are those of a failed transaction, whose settings are undone.
	modes parse.TransactionModes
	// expired is why it failed, if its client has yet to be told.
	expired error
}

func (t *transaction) startStatement(now time.Time) {
	if !t.hasBegun() {
		t.now = types.TimestampFrom(now)
	}
	t.statements++
}

func (t *transaction) hasBegun() bool { return t.statements > 0 || t.timed }

// ParseParameter reads the text of a parameter. Words such as now refer to the
// start of the transaction, which this may be.
func (s *Session) ParseParameter(text string, t types.Type) (types.Value, error) {
	switch txn := &s.txn; t.Kind.Elem() {
	case types.Date, types.Time, types.Timestamp, types.TimestampTZ:
		if !txn.hasBegun() {
			txn.now, txn.timed = types.TimestampFrom(time.Now()), true
		}
	}
	return types.ParseAt(text, t, s.Zone(), s.txn.now)
}

// isBlock reports whether the running statement has company in its transaction.
func (t *transaction) isBlock() bool { return t.status != Idle || t.script || t.statements > 1 }

// refusal returns the error for a statement in a failed transaction.
func (t *transaction) refusal() (err error) {
	if err, t.expired = t.expired, nil; err != nil {
		return err
	}
	return errFailed
}

// Sync commits the implicit transaction, if there is one.
func (s *Session) Sync() error {
	if s.txn.status != Idle {
		return nil
	}
	return s.call(s.commit)
}

// Fail fails the transaction, for an error of the caller's own.
func (s *Session) Fail() { _ = s.call(func() error { return errFailed }) }

// fail undoes the transaction as far as its latest savepoint, or else wholly.
func (s *Session) fail() {
	switch n := len(s.txn.savepoints); {
	case s.txn.status == Idle:
		s.rollback()
	case n > 0:
		s.restore(n - 1)
		s.txn.status = Failed
	case s.txn.status != Failed || s.txn.data != nil || s.txn.home == atTwin:
		modes := s.modes()
		s.rollback()
		s.txn.status, s.txn.modes = Failed, modes
	}
}

func (s *Session) commit() error {
	s.unnamed.close()
	for name, p := range s.portals {
		if !p.hold {
			s.ClosePortal(name)
		}
	}
	if err := s.commitData(); err != nil {
		s.rollback()
		return err
	}
	for _, held := range s.portals {
		held.marks = outlasting
	}
	s.settings.Commit()
	s.txn = transaction{status: Idle}
	return nil
}

// commitData commits what the transaction has done to the database.
func (s *Session) commitData() (err error) {
	if err := s.party.Check(); err != nil {
		return err
	}
	if s.txn.home == atTwin {
		err = s.link.commit()
	} else if s.txn.data != nil {
		if err = s.clearTemporary(); err == nil {
			err, s.txn.data = s.txn.data.Commit(), nil
		}
	}
	if err == nil {
		s.committedTemporary = s.temporary
		s.endData()
	}
	return err
}

func (s *Session) rollback() {
	s.closePortalsSince(0)
	s.rollbackData()
	s.settings.Rollback()
	s.txn, s.temporary = transaction{status: Idle}, s.committedTemporary
}

func (s *Session) rollbackData() {
	if s.txn.home == atTwin {
		s.link.Rollback()
	}
	s.endData()
}

// endData lets go of what the transaction still has on this node.
func (s *Session) endData() {
	(*localHolder)(s).Rollback()
	if s.txn.home == atTwin {
		s.link.ended()
	}
	for _, release := range s.txn.heldFeeds {
		release()
	}
	s.txn.data, s.txn.home, s.txn.heldFeeds = nil, undecided, nil
}

func (s *Session) isolation() storage.Isolation {
	switch s.settings.Isolation() {
	case "repeatable read":
		return storage.RepeatableRead
	case "serializable":
		return storage.Serializable
	}
	return storage.ReadCommitted
}

// storageTxn returns the storage transaction, which it begins if need be.
func (s *Session) storageTxn() *storage.Txn {
	if s.txn.data == nil {
		s.txn.data, s.txn.isolation = s.party.Begin(), s.isolation()
		s.txn.data.SetIsolation(s.txn.isolation)
	}
	s.txn.data.LockTimeout = s.settings.Current.LockTimeout
	return s.txn.data
}

// snapshot returns the database as the next statement sees it.
func (s *Session) snapshot() (*storage.Snapshot, error) {
	if s.txn.data == nil && s.isolation() == storage.ReadCommitted {
		return s.data.Latest(s.Context())
	}
	return s.storageTxn().Latest(s.Context())
}

// look returns the snapshot for a statement. On a node, taking it also brings the
// registry up to date, and may show that the session's temporary tables are lost.
func (s *Session) look() (*storage.Snapshot, error) {
	snapshot, err := s.snapshot()
	if err != nil || s.engine.cluster == nil {
		return snapshot, err
	}
	if err := cmp.Or(s.refresh(), s.checkTemporaryKept(snapshot.Catalog())); err != nil {
		snapshot.Release()
		return nil, err
	}
	return snapshot, nil
}

// settle waits until all that a writing statement has read is durable, as it must
// be before the client learns of it. A statement that is alone in its transaction
// leaves that to the commit, which can share an fsync.
func (s *Session) settle() error {
	if !s.txn.isBlock() {
		return nil
	}
	return s.txn.data.Settle()
}

func (s *Session) checkWritable(command string) error {
	if s.settings.ReadOnly() {
		return pgerr.New(pgerr.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", command)
	}
	return nil
}

// checkAlone guards a command that no rollback can undo.
func (s *Session) checkAlone(command string) error {
	if s.txn.isBlock() {
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s cannot run inside a transaction block", command)
	}
	return nil
}

// checkNotFailed lets only COMMIT and ROLLBACK into a failed transaction.
func (s *Session) checkNotFailed(statement *Statement) error {
	if s.txn.status != Failed || statement.isEmpty() {
		return nil
	}
	syntax, err := statement.parse(s.Context())
	if pgerr.Is(err, pgerr.SyntaxError) {
		return err
	}
	switch syntax.(type) {
	case *parse.Commit, *parse.Rollback, *parse.RollbackTo:
		return nil
	}
	return s.txn.refusal()
}
