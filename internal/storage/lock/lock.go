// Package lock owns locks, exclusive or shared, that are granted in order of
// arrival, and finds deadlocks among them.
package lock

import (
	"context"
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
)

// ID names a lock within its Manager.
type ID struct {
	// Space keeps apart numbers that mean different things.
	Space  uint8
	Number uint64
}

// Request asks for a lock in a mode.
type Request struct {
	ID
	Shared bool
}

// Manager is a set of locks. The zero Manager is ready, and one whose locks are
// all free holds nothing for them.
type Manager struct {
	mu    sync.Mutex
	locks map[ID]*lock
	// searches counts those for a cycle, each of which marks the parties that it has seen.
	searches uint64
}

type lock struct {
	holds   []hold
	waiters []*wait
	// first is room for the one hold that most locks ever have.
	first [1]hold
}

// A hold is an owner's share of a lock in one mode, which it has taken count times.
type hold struct {
	owner  *Owner
	shared bool
	count  int
}

type wait struct {
	Request
	owner   *Owner
	granted chan struct{}
}

// Party is one who waits for one lock at a time. Its owners never block one another.
type Party struct {
	waiting *wait
	seen    uint64
}

// Owner holds locks of one Manager. The zero Owner is ready, as a party of its
// own, and must not be copied once used.
type Owner struct {
	// Party must not change while the owner holds a lock.
	Party *Party
	own   Party
	held  []Request
}

func (o *Owner) party() *Party {
	if o.Party != nil {
		return o.Party
	}
	return &o.own
}

// Acquire returns when owner holds a lock. It fails with 40P01 if waiting would
// close a cycle, and with the cause of whichever context ends first: the owner's,
// or the one that all who wait for the manager's locks share.
func (m *Manager) Acquire(ctx, shared context.Context, owner *Owner, r Request) error {
	w, err := m.request(owner, r)
	if w == nil {
		return err
	}
	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	case <-shared.Done():
		ctx = shared
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if owner.party().waiting == nil {
		return nil // It was granted meanwhile.
	}
	l := m.locks[r.ID]
	owner.party().waiting, l.waiters = nil, slices.DeleteFunc(l.waiters, func(other *wait) bool { return other == w })
	m.serve(r.ID, l)
	return context.Cause(ctx)
}

// Try takes a lock if that needs no wait.
func (m *Manager) Try(owner *Owner, r Request) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.try(owner, r)
}

// try lets a party that has the lock already pass those who wait, as they wait for it.
func (m *Manager) try(owner *Owner, r Request) bool {
	l := m.locks[r.ID]
	if l == nil {
		if m.locks == nil {
			m.locks = map[ID]*lock{}
		}
		l = new(lock)
		l.holds, m.locks[r.ID] = l.first[:0], l
	}
	if !l.admits(owner, r) || len(l.waiters) > 0 && !l.isHeldBy(owner.party()) {
		return false
	}
	l.grant(owner, r)
	return true
}

func (m *Manager) request(owner *Owner, r Request) (*wait, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.try(owner, r) {
		return nil, nil
	}
	// A lock passes only to a party that then waits for nothing, so only a new
	// wait can close a cycle.
	l, party := m.locks[r.ID], owner.party()
	if m.searches++; m.leadsTo(l, party, party) {
		return nil, pgerr.New(pgerr.DeadlockDetected, "deadlock detected").
			WithDetail("This transaction waits for a lock whose holder waits for this transaction.").
			WithHint("Retry the transaction, and write tables in the same order everywhere.")
	}
	place := len(l.waiters)
	if l.isHeldBy(party) {
		place = 0
	}
	party.waiting = &wait{Request: r, owner: owner, granted: make(chan struct{})}
	l.waiters = slices.Insert(l.waiters, place, party.waiting)
	return party.waiting, nil
}

// leadsTo reports whether a waiter for a lock thereby waits for a party. It waits
// for all other holders, if not itself then through those ahead of it.
func (m *Manager) leadsTo(l *lock, waiter, sought *Party) bool {
	for _, h := range l.holds {
		switch holder := h.owner.party(); {
		case holder == waiter || holder.seen == m.searches:
		case holder == sought:
			return true
		case holder.waiting != nil:
			if holder.seen = m.searches; m.leadsTo(m.locks[holder.waiting.ID], holder, sought) {
				return true
			}
		}
	}
	return false
}

// Held returns the number of locks that an owner holds, one for each mode.
func (m *Manager) Held(owner *Owner) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(owner.held)
}

// Contended reports whether anyone waits for one of an owner's locks.
func (m *Manager) Contended(owner *Owner) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(owner.held, func(r Request) bool { return len(m.locks[r.ID].waiters) > 0 })
}

// Release gives up an owner's locks, but for the first keep that it took.
func (m *Manager) Release(owner *Owner, keep int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	keep = min(keep, len(owner.held))
	for _, r := range owner.held[keep:] {
		m.drop(owner, r)
	}
	owner.held = owner.held[:keep]
}

// ReleaseOnce undoes one taking of a lock, and reports whether there was one.
func (m *Manager) ReleaseOnce(owner *Owner, r Request) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.Index(owner.held, r)
	if i < 0 {
		return false
	}
	l := m.locks[r.ID]
	h := &l.holds[l.find(owner, r)]
	if h.count--; h.count == 0 {
		m.drop(owner, r)
		owner.held = slices.Delete(owner.held, i, i+1)
	}
	return true
}

func (m *Manager) drop(owner *Owner, r Request) {
	l := m.locks[r.ID]
	i := l.find(owner, r)
	l.holds = slices.Delete(l.holds, i, i+1)
	m.serve(r.ID, l)
}

// serve passes a lock to those at the head of its queue that can have it.
func (m *Manager) serve(id ID, l *lock) {
	for len(l.waiters) > 0 && l.admits(l.waiters[0].owner, l.waiters[0].Request) {
		next := l.waiters[0]
		l.waiters, next.owner.party().waiting = slices.Delete(l.waiters, 0, 1), nil
		l.grant(next.owner, next.Request)
		close(next.granted)
	}
	if len(l.holds) == 0 {
		delete(m.locks, id)
	}
}

func (l *lock) find(owner *Owner, r Request) int {
	return slices.IndexFunc(l.holds, func(h hold) bool { return h.owner == owner && h.shared == r.Shared })
}

func (l *lock) admits(owner *Owner, r Request) bool {
	return !slices.ContainsFunc(l.holds, func(h hold) bool { return h.owner.party() != owner.party() && (!h.shared || !r.Shared) })
}

func (l *lock) isHeldBy(party *Party) bool {
	return slices.ContainsFunc(l.holds, func(h hold) bool { return h.owner.party() == party })
}

func (l *lock) grant(owner *Owner, r Request) {
	if i := l.find(owner, r); i >= 0 {
		l.holds[i].count++
		return
	}
	l.holds, owner.held = append(l.holds, hold{owner: owner, shared: r.Shared, count: 1}), append(owner.held, r)
}
