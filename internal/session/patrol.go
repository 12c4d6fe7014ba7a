package session

import (
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

const (
	patrolPeriod = 200 * time.Millisecond
	// trifleBytes is the memory that a session may keep however long it waits.
	trifleBytes = 1 << 20
	// deafPatience is how long a cancelled statement may still wait for its client.
	deafPatience = time.Second
)

var (
	errClientGone = pgerr.New(pgerr.ConnectionFailure, "connection to client lost")
	errHoarding   = pgerr.New(pgerr.IdleInTransactionSessionTimeout, "terminating connection that held what other sessions need while it waited for its client").
			WithHint("Read results without long pauses, and close cursors and transactions promptly.")
)

// A hoard is what a session holds while it waits for its client. Locks are not part
// of it: they cost only the transaction, which an alarm rolls back.
type hoard struct {
	standing *standing
	// patience is how long it may be kept from others, or zero for ever.
	patience         time.Duration
	memory, snapshot bool
	// places says which limits on concurrent statements it counts against.
	places [2]bool
}

func (s *Session) hoard() hoard {
	h := hoard{standing: s.standing, patience: s.patience(), snapshot: s.txn.data != nil && s.txn.isolation != storage.ReadCommitted}
	var bytes int64
	add := func(p *Portal) {
		// One that runs at the twin has its place here, but no snapshot.
		h.places = [2]bool{h.places[0] || p.occupied[0] != nil, h.places[1] || p.occupied[1] != nil}
		if p.snapshot != nil {
			h.snapshot, bytes = true, bytes+p.env.Arena.Peak()
		}
	}
	add(s.unnamed)
	if len(s.portals) > 0 { // Even an empty map takes time to range over.
		for _, p := range s.portals {
			add(p)
		}
	}
	h.memory = bytes > trifleBytes
	return h
}

// isWanted reports whether something that the session holds is scarce.
func (s *Session) isWanted(h hoard) bool {
	for i, u := range s.usages() {
		if limit := h.standing.limits[i].Statements; h.places[i] && limit > 0 && u.statements.Load() >= int64(limit) {
			return true
		}
	}
	if h.memory {
		for used, limit := range h.standing.budget.Budgets {
			if used > limit/2 {
				return true
			}
		}
	}
	return h.snapshot && s.databaseUsage.erasures.Load() > 0
}

// sighting is what the patrol remembers of a session: since when it has seen one
// step, and since when that step has been cancelled.
type sighting struct {
	step            uint64
	since, canceled time.Time
}

// startPatrol sees to it that a patrol is due. The engine must be locked.
func (e *Engine) startPatrol() {
	if e.patrolling {
		return
	}
	e.patrolling = true
	time.AfterFunc(patrolPeriod, func() {
		e.patrol(time.Now())
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.patrolling = false; len(e.sessions) > 0 {
			e.startPatrol()
		}
	})
}

// patrol ends the sessions that work for a client that has gone, and those whose
// client keeps others waiting. It costs a statement nothing but a count of its steps.
func (e *Engine) patrol(now time.Time) {
	e.mu.Lock()
	sessions := slices.AppendSeq(make([]*Session, 0, len(e.sessions)), maps.Values(e.sessions))
	e.mu.Unlock()
	for _, s := range sessions {
		if cause := s.inspect(now); cause != nil {
			s.terminate(cause)
		}
	}
}

// inspect returns why the session must end, if it must.
func (s *Session) inspect(now time.Time) error {
	i := &s.interrupt
	i.mu.Lock()
	defer i.mu.Unlock()
	seen := &i.seen
	// A short call is left to finish. A long one may take many steps, and yet write nothing.
	if i.running && i.call <= seen.step && s.gone != nil && s.gone() {
		return errClientGone
	}
	if seen.step != i.steps {
		*seen = sighting{step: i.steps, since: now}
		return nil
	}
	switch h := i.hoard; {
	case h.standing == nil:
	case i.running && i.ctx.Err() != nil:
		if seen.canceled.IsZero() {
			seen.canceled = now
		} else if now.Sub(seen.canceled) >= deafPatience {
			return i.err()
		}
	case h.patience > 0 && now.Sub(seen.since) >= h.patience && s.isWanted(h):
		return errHoarding
	}
	return nil
}
