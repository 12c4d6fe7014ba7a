package session

import (
	"context"
	"math"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/system"
)

// Login says whom to connect to what.
type Login struct {
	Database, Role string
	// Settings are the values that the session starts with, and RESET restores.
	Settings []Setting
	Client   Client
}

// Connect starts a session for a role that the caller has authenticated. Once
// ctx has ended, statements fail with its cause.
func (e *Engine) Connect(ctx context.Context, login Login) (*Session, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errShutdown
	}
	s, err := newSession(ctx, e, login)
	if err != nil {
		return nil, pgerr.From(err)
	}
	if err := s.admitConnection(); err != nil {
		s.terminate(err)
		return nil, err
	}
	for s.id == 0 || e.sessions[s.id] != nil {
		e.lastSession = (e.lastSession + 1) & math.MaxInt32
		s.id = e.lastSession
	}
	s.interrupt.query = system.Query{PID: s.id, Database: s.database, Role: s.standing.login, Current: s.role().ID, Tenant: s.settings.Tenant()}
	e.sessions[s.id] = s
	return s, nil
}

func (e *Engine) forget(s *Session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.sessions[s.id] == s {
		delete(e.sessions, s.id)
		s.countConnection(-1)
	}
	e.left.Broadcast()
}
