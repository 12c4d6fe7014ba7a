package session

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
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
	// script says that the implicit transaction is for several statements.
	script bool
	// queried says that a statement has used the database.
	queried bool
	// writes is nil until a statement writes.
	writes *storage.Txn
}

func (t *transaction) startStatement() {
	if t.statements == 0 {
		t.now = types.TimestampFrom(time.Now())
	}
	t.statements++
}

// isBlock reports whether the running statement has company in its transaction.
func (t *transaction) isBlock() bool { return t.status != Idle || t.script || t.statements > 1 }

// Sync commits the implicit transaction, if there is one.
func (s *Session) Sync() error {
	if s.txn.status != Idle {
		return nil
	}
	return s.call(s.commit)
}

// Fail fails the transaction, for an error of the caller's own.
func (s *Session) Fail() {
	explicit := s.txn.status != Idle
	s.rollback()
	if explicit {
		s.txn.status = Failed
	}
}

func (s *Session) commit() error {
	s.closePortals()
	if s.txn.writes != nil {
		if err := s.txn.writes.Commit(); err != nil {
			s.rollback()
			return err
		}
	}
	s.settings.Commit()
	s.txn = transaction{status: Idle}
	return nil
}

func (s *Session) rollback() {
	s.closePortals()
	if s.txn.writes != nil {
		s.txn.writes.Rollback()
	}
	s.settings.Rollback()
	s.txn = transaction{status: Idle}
}

// snapshot returns the database as the next statement sees it.
func (s *Session) snapshot() (*storage.Snapshot, error) {
	if s.txn.writes != nil {
		return s.txn.writes.Snapshot()
	}
	return s.data.Snapshot(), nil
}

// writer returns the storage transaction, for a command that writes.
func (s *Session) writer(command string) (*storage.Txn, error) {
	if err := s.checkWritable(command); err != nil {
		return nil, err
	}
	if s.txn.writes == nil {
		s.txn.writes = s.data.Begin()
	}
	s.txn.queried = true
	return s.txn.writes, nil
}

// settle waits until all that a writing statement has read is durable. An
// implicit transaction leaves that to its commit, which can share an fsync.
func (s *Session) settle() error {
	if s.txn.status == Idle {
		return nil
	}
	return s.txn.writes.Settle()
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
	if s.txn.status != Failed || statement.isEmpty() || statement.endsTransaction() {
		return nil
	}
	if _, err := statement.parse(); pgerr.Is(err, pgerr.SyntaxError) {
		return err
	}
	return errFailed
}

func (s *Session) begin(begin *parse.Begin) (Tag, error) {
	if s.txn.status != Idle {
		s.warn(pgerr.New(pgerr.ActiveSQLTransaction, "there is already a transaction in progress"))
	}
	if err := s.setModes("", begin.TransactionModes); err != nil {
		return Tag{}, err
	}
	s.txn.status = InTransaction
	if begin.Start {
		return Tag{Command: "START TRANSACTION"}, nil
	}
	return Tag{Command: "BEGIN"}, nil
}

// finish does COMMIT or ROLLBACK.
func (s *Session) finish(commit bool) (Tag, error) {
	if s.txn.status == Idle {
		s.warn(pgerr.New(pgerr.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
	if commit && s.txn.status != Failed {
		return Tag{Command: "COMMIT"}, s.commit()
	}
	s.rollback()
	return Tag{Command: "ROLLBACK"}, nil
}

func (s *Session) setTransaction(set *parse.SetTransaction) error {
	if set.Session {
		return s.setModes(setting.Default, set.TransactionModes)
	}
	s.warnOutsideBlock("SET TRANSACTION")
	return s.setModes("", set.TransactionModes)
}

func (s *Session) setModes(prefix string, modes parse.TransactionModes) error {
	if modes.Isolation != "" {
		if err := s.assign(prefix+setting.Isolation, []string{modes.Isolation}, false); err != nil {
			return err
		}
	}
	switch {
	case modes.ReadOnly:
		return s.assign(prefix+setting.ReadOnly, []string{"on"}, false)
	case modes.ReadWrite:
		return s.assign(prefix+setting.ReadOnly, []string{"off"}, false)
	}
	return nil
}

func (s *Session) warnOutsideBlock(command string) {
	if !s.txn.isBlock() {
		s.warn(pgerr.New(pgerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", command))
	}
}
