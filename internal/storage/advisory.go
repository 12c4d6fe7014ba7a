package storage

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/storage/lock"
)

// maxAdvisoryLocks is the most that one session holds.
const maxAdvisoryLocks = 10_000

// The spaces of a database's locks.
const (
	tableLocks = iota
	wholeKeys
	pairedKeys
)

// Party is one session of a database, with its advisory locks. Those are held on
// the writer, and are good for its term. They share the queues of the tables'
// locks, so a deadlock that takes in both is found.
type Party struct {
	db                   *Database
	party                lock.Party
	session, transaction lock.Owner
	// term is nil while no lock can be held.
	term *term
}

// NewParty returns a party without locks.
func (db *Database) NewParty() *Party {
	p := &Party{db: db}
	p.session.Party, p.transaction.Party = &p.party, &p.party
	return p
}

// Begin is Database.Begin for a transaction of the party.
func (p *Party) Begin() *Txn {
	txn := p.db.Begin()
	txn.owner.Party = &p.party
	return txn
}

func (p *Party) request(a function.AdvisoryLock) (*lock.Owner, lock.Request) {
	owner, r := &p.transaction, lock.Request{ID: lock.ID{Space: wholeKeys, Number: uint64(a.Key)}, Shared: a.Shared}
	if a.IsPair {
		r.Space = pairedKeys
	}
	if !a.Transactional {
		owner = &p.session
	}
	return owner, r
}

// Lock takes a lock. A timeout that is not zero ends the wait with 55P03.
func (p *Party) Lock(ctx context.Context, a function.AdvisoryLock, timeout time.Duration) error {
	if err := p.prepare(); err != nil {
		return err
	}
	owner, r := p.request(a)
	if err := p.db.awaitLock(ctx, owner, r, timeout); err != nil {
		return err
	}
	return p.Check()
}

// TryLock takes a lock if that needs no wait.
func (p *Party) TryLock(a function.AdvisoryLock) (bool, error) {
	if err := p.prepare(); err != nil {
		return false, err
	}
	return p.db.locks.Try(p.request(a)), nil
}

func (p *Party) prepare() error {
	if err := p.Check(); err != nil {
		return err
	}
	current := p.db.term.Load()
	if !current.holds() {
		return ErrNotWriter
	}
	if session, transaction := p.Held(); session+transaction >= maxAdvisoryLocks {
		return pgerr.New(pgerr.OutOfMemory, "a session can hold at most %d advisory locks", maxAdvisoryLocks)
	}
	p.term = current
	return nil
}

// Unlock undoes one taking of one of the session's locks, and reports whether there was one.
func (p *Party) Unlock(a function.AdvisoryLock) bool { return p.db.locks.ReleaseOnce(p.request(a)) }

// UnlockAll gives up the session's locks.
func (p *Party) UnlockAll() { p.db.locks.Release(&p.session, 0) }

// Restore gives up the transaction's locks, but for the first keep.
func (p *Party) Restore(keep int) {
	if p.term != nil {
		p.db.locks.Release(&p.transaction, keep)
	}
}

// Held counts the locks of the session and of the transaction.
func (p *Party) Held() (session, transaction int) {
	if p.term == nil {
		return 0, 0
	}
	return p.db.locks.Held(&p.session), p.db.locks.Held(&p.transaction)
}

// ErrAdvisoryLost tells a session that others may now hold what it did.
var ErrAdvisoryLost = pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the session's advisory locks were lost with the database's writer").
	WithHint("Another session may have held them since. Take them again.")

// Check fails, once, if locks have outlived their term.
func (p *Party) Check() error {
	session, transaction := p.Held()
	if session+transaction > 0 && p.term.holds() {
		return nil
	}
	if session+transaction == 0 {
		p.term = nil
		return nil
	}
	p.UnlockAll()
	p.Restore(0)
	return ErrAdvisoryLost
}

// awaitLock ends a wait with the term too, as the holder may be idle and not know of that.
func (db *Database) awaitLock(ctx context.Context, owner *lock.Owner, r lock.Request, timeout time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errLockTimeout)
		defer cancel()
	}
	return db.locks.Acquire(ctx, db.tasks.context(), owner, r)
}
