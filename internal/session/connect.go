package session

import (
	"context"
	"math"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/tenant"
)

// nodeShift is where a process id has the number of its node, in a cluster.
const nodeShift = 20

// Login says whom to connect to what.
type Login struct {
	Database, Role string
	// Settings are the values that the session starts with, and RESET restores.
	Settings []Setting
	// Secret is what Engine.Cancel must be given. Without one, it cannot reach the session.
	Secret []byte
	Client Client
	// Gone, if set, reports whether the client has hung up, which ends the session. It is
	// asked from another goroutine while a statement takes long, and must not block.
	Gone func() bool
}

// Connect starts a session for a role that the caller has authenticated. Once
// ctx has ended, statements fail with its cause.
func (e *Engine) Connect(ctx context.Context, login Login) (*Session, error) {
	role, err := e.registry.State().RoleID(login.Role)
	if err != nil {
		return nil, pgerr.New(pgerr.InvalidAuthorization, "%w", err)
	}
	s, err := e.connect(ctx, login.Database, func(s *Session, state *tenant.State) error {
		s.client, s.pid, s.secret, s.gone = awaited{login.Client, s}, s.id, login.Secret, login.Gone
		if err := s.logIn(state, role); err != nil {
			return err
		}
		if err := s.startSettings(login.Settings); err != nil {
			return err
		}
		s.interrupt.query = system.Query{PID: s.id, Database: s.database, Role: s.standing.login, Current: s.role().ID, Tenant: s.settings.Tenant()}
		return s.admitConnection()
	})
	if err == nil && e.Health() != nil {
		if err := s.confirmLogin(); err != nil {
			s.Close()
			return nil, pgerr.From(err)
		}
	}
	return s, err
}

// confirmLogin is for a node without a lease, for which changes of the registry do
// not wait. The password that it has checked may be an old one.
func (s *Session) confirmLogin() error {
	checked := s.standing.login
	snapshot, err := s.data.Latest(s.Context())
	if err != nil {
		return err
	}
	snapshot.Release()
	if err := s.refresh(); err != nil || s.standing.login.Verifier == checked.Verifier {
		return err
	}
	return pgerr.New(pgerr.InvalidPassword, "password authentication failed for user \"%s\"", checked.Name)
}

// connect starts a session or a twin. It calls logIn with the engine locked.
func (e *Engine) connect(ctx context.Context, database string, logIn func(*Session, *tenant.State) error) (_ *Session, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := &Session{engine: e, statements: map[string]*Statement{}, portals: map[string]*Portal{}}
	state, err := e.awaitUnbarred(ctx, database)
	if err == nil {
		s.database, err = state.Database(database)
	}
	if err == nil {
		s.data, err = e.store.Database(s.database.ID)
	}
	if err == nil {
		s.id = e.nextID()
		err = logIn(s, state)
	}
	if err != nil {
		return nil, pgerr.From(err)
	}
	s.start(ctx)
	s.databaseUsage.users++
	e.sessions[s.id] = s
	e.startPatrol()
	return s, nil
}

// nextID returns an id that no session has, on any node. The engine must be locked.
func (e *Engine) nextID() int32 {
	node, mask := int32(0), int32(math.MaxInt32)
	if e.cluster != nil {
		node, mask = e.cluster.Self().Number()<<nodeShift, 1<<nodeShift-1
	}
	for {
		if e.lastSession = (e.lastSession + 1) & mask; e.lastSession != 0 && e.sessions[node|e.lastSession] == nil {
			return node | e.lastSession
		}
	}
}

// isTwin reports whether the session stands in for one on another node.
func (s *Session) isTwin() bool {
	_, is := s.client.(*twinClient)
	return is
}

func (e *Engine) forget(s *Session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.sessions[s.id] == s {
		delete(e.sessions, s.id)
		if s.databaseUsage.users--; !s.isTwin() {
			s.countConnection(-1)
		}
	}
	e.left.Broadcast()
}

// await returns once a condition holds that left is signalled for, or else when ctx
// ends. The engine must be locked.
func (e *Engine) await(ctx context.Context, holds func() bool) error {
	if holds() {
		return nil
	}
	defer context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.left.Broadcast()
	})()
	for !holds() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		e.left.Wait()
	}
	return nil
}
