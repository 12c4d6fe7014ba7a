// Package advisory owns a database's advisory locks: shared or exclusive, taken any
// number of times, and granted in order of arrival. It finds deadlocks among them.
package advisory

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
)

// MaxHeld is the most locks that one owner may hold, repeats included.
const MaxHeld = 10_000

// Table is the locks of a database. The zero Table is ready.
type Table struct {
	mu    sync.Mutex
	locks map[key]*lock
}

type key struct {
	value  int64
	isPair bool
}

func keyOf(l function.AdvisoryLock) key { return key{l.Key, l.IsPair} }

type lock struct {
	// holds counts how often each holder has it.
	holds   map[holder]int
	waiters []*request
}

type holder struct {
	owner  *Owner
	shared bool
}

type request struct {
	holder
	wanted  function.AdvisoryLock
	granted chan struct{}
}

// Owner is a session's part in a Table. It is safe for concurrent use.
type Owner struct {
	table *Table
	// The rest is guarded by the table's lock. Both lists are in order of taking.
	session, transaction []function.AdvisoryLock
	waiting              []*request
}

// NewOwner returns an owner that holds nothing.
func (t *Table) NewOwner() *Owner { return &Owner{table: t} }

// In reports whether the owner is of a table.
func (o *Owner) In(t *Table) bool { return o.table == t }

// Lock reports whether it has taken a lock. If it may wait it always has, unless
// waiting would close a cycle, or ctx ends.
func (o *Owner) Lock(ctx context.Context, wanted function.AdvisoryLock, wait bool) (bool, error) {
	t, r := o.table, &request{holder{o, wanted.Shared}, wanted, make(chan struct{})}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(o.session)+len(o.transaction) >= MaxHeld {
		return false, pgerr.New(pgerr.OutOfMemory, "a session can hold at most %d advisory locks", MaxHeld)
	}
	l := t.lock(keyOf(wanted))
	l.waiters, o.waiting = append(l.waiters, r), append(o.waiting, r)
	if t.grant(keyOf(wanted)); !slices.Contains(o.waiting, r) {
		return true, nil
	}
	var err error
	if wait && t.waitsFor(o, o, map[*Owner]bool{}) {
		err = pgerr.New(pgerr.DeadlockDetected, "deadlock detected").WithDetail("This session waits for an advisory lock whose holder waits for this session.")
	} else if wait {
		t.mu.Unlock()
		select {
		case <-r.granted:
		case <-ctx.Done():
		}
		t.mu.Lock()
		if err = context.Cause(ctx); !slices.Contains(o.waiting, r) {
			return true, nil
		}
	}
	l.withdraw(r)
	t.grant(keyOf(wanted))
	return false, err
}

func (t *Table) lock(k key) *lock {
	if t.locks == nil {
		t.locks = map[key]*lock{}
	}
	if t.locks[k] == nil {
		t.locks[k] = &lock{holds: map[holder]int{}}
	}
	return t.locks[k]
}

func (l *lock) withdraw(r *request) {
	isIt := func(other *request) bool { return other == r }
	l.waiters, r.owner.waiting = slices.DeleteFunc(l.waiters, isIt), slices.DeleteFunc(r.owner.waiting, isIt)
}

// blockers yields the owners that stand in a request's way. One that has the lock
// already goes ahead of those who wait, since they wait for it.
func (l *lock) blockers(r *request) iter.Seq[*Owner] {
	return func(yield func(*Owner) bool) {
		pass := func(h holder) bool { return h.owner == r.owner || h.shared && r.shared || yield(h.owner) }
		for h := range l.holds {
			if !pass(h) {
				return
			}
		}
		if l.holds[holder{r.owner, true}]+l.holds[holder{r.owner, false}] > 0 {
			return
		}
		for _, earlier := range l.waiters {
			if earlier == r || !pass(earlier.holder) {
				return
			}
		}
	}
}

func (l *lock) isBlocked(r *request) bool {
	for range l.blockers(r) {
		return true
	}
	return false
}

// grant gives a lock to each waiter that can have it, and forgets one that is free.
func (t *Table) grant(k key) {
	l := t.locks[k]
	for _, r := range slices.Clone(l.waiters) {
		if l.isBlocked(r) {
			continue
		}
		l.withdraw(r)
		l.holds[r.holder]++
		if o := r.owner; r.wanted.Transactional {
			o.transaction = append(o.transaction, r.wanted)
		} else {
			o.session = append(o.session, r.wanted)
		}
		close(r.granted)
	}
	if len(l.holds) == 0 {
		delete(t.locks, k)
	}
}

func (t *Table) waitsFor(waiter, target *Owner, seen map[*Owner]bool) bool {
	seen[waiter] = true
	for _, r := range waiter.waiting {
		for blocker := range t.locks[keyOf(r.wanted)].blockers(r) {
			if blocker == target || !seen[blocker] && t.waitsFor(blocker, target, seen) {
				return true
			}
		}
	}
	return false
}

func (o *Owner) release(held []function.AdvisoryLock) {
	for _, given := range held {
		l, h := o.table.locks[keyOf(given)], holder{o, given.Shared}
		if l.holds[h]--; l.holds[h] == 0 {
			delete(l.holds, h)
			o.table.grant(keyOf(given))
		}
	}
}

// Unlock gives up one of the session's locks, and reports whether it had that.
func (o *Owner) Unlock(held function.AdvisoryLock) bool {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	i := slices.Index(o.session, held)
	if i >= 0 {
		o.session = slices.Delete(o.session, i, i+1)
		o.release([]function.AdvisoryLock{held})
	}
	return i >= 0
}

// UnlockAll gives up the session's locks. Like the methods below it takes a nil
// owner for one that holds nothing.
func (o *Owner) UnlockAll() {
	if o != nil {
		o.keep(&o.session, 0)
	}
}

// Restore gives up the transaction's locks, but for the first few.
func (o *Owner) Restore(kept int) {
	if o != nil {
		o.keep(&o.transaction, kept)
	}
}

func (o *Owner) keep(held *[]function.AdvisoryLock, kept int) {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	if all := *held; kept < len(all) {
		*held = slices.Clip(all[:kept])
		o.release(all[kept:])
	}
}

// Held counts the locks of the session and of the transaction.
func (o *Owner) Held() (session, transaction int) {
	if o == nil {
		return 0, 0
	}
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	return len(o.session), len(o.transaction)
}
