package session

import (
	"cmp"
	"context"
	"crypto/subtle"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/tenant"
)

// service answers the sessions of other nodes.
type service struct {
	peer.UnimplementedSessionsServer
	engine *Engine
}

func (e *Engine) serveSessions(r grpc.ServiceRegistrar) {
	peer.RegisterSessionsServer(r, service{engine: e})
}

// gather returns this node's list, followed by those of the others that answer.
func gather[T any](e *Engine, own []T, ask func(peer.SessionsClient) []T) []T {
	if e.cluster == nil {
		return own
	}
	members := e.cluster.Members()
	lists := make([][]T, len(members))
	var calls sync.WaitGroup
	for i, m := range members {
		if m.ID != e.cluster.Self().ID {
			calls.Go(func() { lists[i] = ask(peer.NewSessionsClient(e.cluster.Dial(m))) })
		}
	}
	calls.Wait()
	return append(own, slices.Concat(lists...)...)
}

// allQueries returns the running statements of every node that answers, by process id.
func (e *Engine) allQueries(ctx context.Context) []system.Query {
	all := gather(e, e.queries(), func(node peer.SessionsClient) []system.Query {
		listed, _ := node.List(ctx, &peer.Nothing{})
		return convert(listed.GetQueries(), decodeQuery)
	})
	slices.SortFunc(all, func(a, b system.Query) int { return cmp.Compare(a.PID, b.PID) })
	return all
}

// List implements peer.SessionsServer.
func (v service) List(context.Context, *peer.Nothing) (*peer.Queries, error) {
	return &peer.Queries{Queries: convert(v.engine.queries(), encodeQuery)}, nil
}

// Cancel fails the running statement of the session with a process id, on any node,
// if the secret is that of its login.
func (e *Engine) Cancel(ctx context.Context, pid int32, secret []byte) {
	// Whoever asks has not logged in, and learns nothing.
	_, _ = e.cancel(ctx, &peer.Cancellation{Pid: pid, Secret: secret})
}

// Cancel implements function.Session.
func (e *execution) Cancel(pid int32, terminate bool) (bool, error) {
	roles := e.standing.roles
	return e.session.engine.cancel(e.env.Context, &peer.Cancellation{Pid: pid, Terminate: terminate, Reader: &peer.Reader{
		Database: encodeDatabase(e.standing.database), User: uint64(roles.Session.ID), Role: uint64(roles.Current.ID), Tenant: []byte(e.settings.Tenant()),
	}})
}

// cancel passes a cancellation to its session's node, and reports whether there is one.
func (e *Engine) cancel(ctx context.Context, c *peer.Cancellation) (found bool, err error) {
	if e.cluster != nil {
		for _, m := range e.cluster.Members() {
			if m.Number() == c.Pid>>nodeShift && m.ID != e.cluster.Self().ID {
				answer, err := peer.NewSessionsClient(e.cluster.Dial(m)).Cancel(ctx, c)
				return answer.GetFound(), err
			}
		}
	}
	return e.cancelHere(c)
}

// Cancel implements peer.SessionsServer.
func (v service) Cancel(_ context.Context, c *peer.Cancellation) (*peer.Canceled, error) {
	found, err := v.engine.cancelHere(c)
	return &peer.Canceled{Found: found}, err
}

func (e *Engine) cancelHere(c *peer.Cancellation) (found bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.sessions[c.Pid]
	if s == nil || s.isTwin() {
		return false, nil
	}
	if c.Reader == nil {
		if found = len(s.secret) > 0 && subtle.ConstantTimeCompare(s.secret, c.Secret) == 1; found {
			s.Cancel()
		}
		return found, nil
	}
	state := e.registry.State()
	database, err := state.Database(c.Reader.Database.GetName())
	if err != nil {
		return false, err
	}
	roles := state.Roles(database.Owner, catalog.RoleID(c.Reader.User), catalog.RoleID(c.Reader.Role))
	reader := system.Reader{Database: database, Roles: roles, Tenant: string(c.Reader.Tenant)}
	// The lock keeps the session from going on to another tenant's statement.
	i := &s.interrupt
	i.mu.Lock()
	defer i.mu.Unlock()
	if !reader.Reaches(&i.query) {
		return false, tenant.Denied("to cancel query").WithDetail("Only roles that see it in terrace.queries may.")
	}
	if c.Terminate {
		s.terminate(errTerminated)
	} else if i.query.Text != "" {
		i.cancel(errCanceled)
	}
	return true, nil
}
