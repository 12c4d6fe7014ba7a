package session

import (
	"bytes"
	"time"

	"github.com/terrace/terrace/internal/sql/plan"
)

var writingClauses = [][]byte{[]byte("into "), []byte("for update "), []byte("for share "), []byte("for no key "), []byte("for key ")}

// mayWrite reports, without parsing, whether a query could have INTO or a locking clause.
func (st *Statement) mayWrite() bool {
	for _, words := range writingClauses {
		if bytes.Contains(st.fingerprint, words) {
			return true
		}
	}
	return false
}

// lockAll takes the locks of a statement's FOR UPDATE clauses, and then its snapshot.
func (e *execution) lockAll(locks []plan.Lock) error {
	for _, l := range locks {
		txn, err := e.writer("SELECT "+l.Clause, l.Table)
		if err != nil {
			return err
		}
		timeout := txn.LockTimeout
		if l.NoWait {
			txn.LockTimeout = time.Nanosecond
		}
		err = e.lockAndLook(txn, l.Table)
		if txn.LockTimeout = timeout; err != nil {
			return err
		}
	}
	return nil
}

// lockToRead is lockAll for a query, whose rows may reach the client at once.
func (e *execution) lockToRead(locks []plan.Lock) error {
	if len(locks) == 0 {
		return nil
	}
	e.allowRetry()
	if err := e.lockAll(locks); err != nil {
		return err
	}
	return e.session.storageTxn().Settle()
}
