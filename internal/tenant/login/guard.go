// Package login owns what the doors share in checking a password: it slows
// guessing, and spares a password that was right another key derivation. It may
// assume that an unknown role has credentials that nothing matches.
package login

import (
	"context"
	"crypto/rand"
	"hash/maphash"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// patience is the longest that an attempt waits for its turn.
const patience = 5 * time.Second

// ErrSlowed answers an attempt whose turn did not come. Its password was not checked.
var ErrSlowed = pgerr.New(pgerr.InvalidAuthorization, "too many failed logins from this address").
	WithHint("Try again in a few seconds.")

// allowance lets some failures pass at once, and after those one at each pace.
type allowance struct {
	free int
	pace time.Duration
}

// The second bounds the work of a client that tries one role after another.
var (
	forOneRole  = allowance{10, time.Second}
	forAllRoles = allowance{100, 20 * time.Millisecond}
)

// Guard checks the logins of all doors. It is safe for concurrent use.
//
// It delays attempts and locks no role, so a guesser cannot keep out a client at
// another address. A right password waits as a wrong one does, or the wait would
// tell them apart.
type Guard struct {
	logger *slog.Logger
	seed   maphash.Seed
	secret string
	// proofs maps the name of a role to the Proof of its last right password.
	proofs sync.Map

	mu    sync.Mutex
	gates map[origin]*gate
}

// origin is where attempts come from. Its role is a hash, or zero for all roles.
type origin struct {
	network netip.Prefix
	role    uint64
}

// gate lets the attempts of one origin through one at a time, so that sending
// many at once gains nothing.
type gate struct {
	origin origin
	turn   chan struct{}
	// due is when all failures will be forgiven.
	due time.Time
	// uses counts attempts, and failures that are not yet forgiven.
	uses int
}

// NewGuard returns a guard that logs each failure.
func NewGuard(logger *slog.Logger) *Guard {
	return &Guard{logger: logger, seed: maphash.MakeSeed(), secret: rand.Text(), gates: map[origin]*gate{}}
}

// Try calls check when it is the turn of a client, given as HOST:PORT, and returns
// nil if that reports the password to be right.
func (g *Guard) Try(ctx context.Context, client, role string, check func() bool) error {
	from := networkOf(client)
	wrong := false
	for _, step := range [...]struct {
		role      uint64
		allowance allowance
	}{{maphash.String(g.seed, role), forOneRole}, {0, forAllRoles}} {
		passed, err := g.enter(ctx, origin{from, step.role})
		if err != nil {
			return err
		}
		defer func() { g.leave(passed, step.allowance, wrong) }()
	}
	if wrong = !check(); wrong {
		g.logger.Warn("password authentication failed", "role", role, "client", client)
		return pgerr.New(pgerr.InvalidPassword, `password authentication failed for user "%s"`, role)
	}
	return nil
}

// networkOf takes all of an IPv6 subnet for one client, since one host can use it.
func networkOf(client string) netip.Prefix {
	hostPort, _ := netip.ParseAddrPort(client)
	address := hostPort.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network
}

func (g *Guard) enter(ctx context.Context, from origin) (*gate, error) {
	g.mu.Lock()
	at := g.gates[from]
	if at == nil {
		at = &gate{origin: from, turn: make(chan struct{}, 1)}
		g.gates[from] = at
	}
	at.uses++
	g.mu.Unlock()

	select {
	case at.turn <- struct{}{}:
		return at, nil
	default:
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, ErrSlowed)
	defer cancel()
	select {
	case at.turn <- struct{}{}:
		return at, nil
	case <-ctx.Done():
		g.release(at)
		return nil, context.Cause(ctx)
	}
}

// leave ends a turn. A failure past the allowance holds the next attempt back.
func (g *Guard) leave(at *gate, allowed allowance, wrong bool) {
	if !wrong {
		<-at.turn
		g.release(at)
		return
	}
	debt := max(time.Until(at.due), 0) + allowed.pace
	at.due = time.Now().Add(debt)
	time.AfterFunc(debt, func() { g.release(at) })
	time.AfterFunc(debt-time.Duration(allowed.free-1)*allowed.pace, func() { <-at.turn })
}

func (g *Guard) release(at *gate) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if at.uses--; at.uses == 0 {
		delete(g.gates, at.origin)
	}
}
