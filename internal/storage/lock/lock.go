// Package lock owns exclusive locks that are granted in order of arrival, and
// finds deadlocks among them.
package lock

import (
	"context"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
)

// ID names a lock within its Manager.
type ID uint32

// Manager is a set of locks. The zero Manager is ready, and one whose locks are
// all free holds nothing for them.
type Manager struct {
	mu    sync.Mutex
	locks map[ID]*lock
}

type lock struct {
	id      ID
	holder  *Owner
	waiters []*Owner
}

// Owner holds locks of one Manager, and waits for one at a time. The zero Owner
// is ready, and must not be copied once used.
type Owner struct {
	held    []*lock
	waiting *lock
	granted chan struct{}
}

// Acquire returns when owner holds a lock. It fails with 40P01 if waiting would
// close a cycle, and with the cause of whichever context ends first: the owner's,
// or the one that all who wait for the manager's locks share.
func (m *Manager) Acquire(ctx, shared context.Context, owner *Owner, id ID) error {
	if wait, err := m.request(owner, id); !wait {
		return err
	}
	select {
	case <-owner.granted:
		return nil
	case <-ctx.Done():
	case <-shared.Done():
		ctx = shared
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	l := owner.waiting
	if l == nil {
		return nil // It was granted meanwhile.
	}
	owner.waiting = nil
	l.waiters = slices.DeleteFunc(l.waiters, func(o *Owner) bool { return o == owner })
	return context.Cause(ctx)
}

func (m *Manager) request(owner *Owner, id ID) (wait bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.locks[id]
	if l == nil {
		if m.locks == nil {
			m.locks = map[ID]*lock{}
		}
		l = &lock{id: id}
		m.locks[id] = l
		l.grant(owner)
	}
	if l.holder == owner {
		return false, nil
	}
	// A lock passes only to an owner that then waits for nothing, so only a new
	// wait can close a cycle.
	for next := l; next != nil; next = next.holder.waiting {
		if next.holder == owner {
			return false, pgerr.New(pgerr.DeadlockDetected, "deadlock detected").
				WithDetail("This transaction waits for a lock whose holder waits for this transaction.").
				WithHint("Retry the transaction, and write tables in the same order everywhere.")
		}
	}
	owner.waiting, owner.granted = l, make(chan struct{})
	l.waiters = append(l.waiters, owner)
	return true, nil
}

// Held returns the number of locks that an owner holds.
func (m *Manager) Held(owner *Owner) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(owner.held)
}

// Contended reports whether anyone waits for one of an owner's locks.
func (m *Manager) Contended(owner *Owner) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(owner.held, func(l *lock) bool { return len(l.waiters) > 0 })
}

// Release gives up an owner's locks, but for the first keep that it took.
func (m *Manager) Release(owner *Owner, keep int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range owner.held[keep:] {
		if len(l.waiters) == 0 {
			delete(m.locks, l.id)
			continue
		}
		next := l.waiters[0]
		l.waiters = slices.Delete(l.waiters, 0, 1)
		l.grant(next)
		close(next.granted)
	}
	owner.held = owner.held[:keep]
}

func (l *lock) grant(owner *Owner) {
	l.holder, owner.waiting, owner.held = owner, nil, append(owner.held, l)
}
