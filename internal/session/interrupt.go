package session

import (
	"context"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/system"
)

var (
	errCanceled   = pgerr.New(pgerr.QueryCanceled, "canceling statement due to user request")
	errTerminated = pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command")
	errTimeout    = pgerr.New(pgerr.QueryCanceled, "canceling statement due to statement timeout")
)

// interrupt is the part of a session that other goroutines reach. It gives
// statements their context: they all share one until it is cancelled, so that a
// statement need not allocate its own.
type interrupt struct {
	parent context.Context
	ctx    context.Context

	mu      sync.Mutex
	cancel  context.CancelCauseFunc
	running bool
	query   system.Query
	// timeout limits a statement, and patience a wait for the client.
	timeout, patience alarm
	// idle is what an alarm rolls back between calls, and expired is its cause.
	idle    holder
	expired error

	// steps counts the calls and the waits for the client, and call is the step that began
	// the latest call. Hoard is zero but in such a wait.
	steps, call uint64
	hoard       hoard
	seen        sighting
}

// A holder is a storage transaction, or the link to a twin that has one.
type holder interface{ Rollback() }

// alarm is a timer that can be set again and again. It is off while its
// deadline is zero.
type alarm struct {
	timer    *time.Timer
	deadline time.Time
	cause    error
}

func (i *interrupt) renew() { i.ctx, i.cancel = context.WithCancelCause(i.parent) }

// enter begins a call of the session. It returns why the transaction was
// rolled back since the last, if it was.
func (i *interrupt) enter() (expired error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.ctx.Err() != nil {
		i.renew()
	}
	i.patience.clear()
	i.running, i.idle, expired, i.expired = true, nil, i.expired, nil
	i.steps++
	i.call, i.hoard = i.steps, hoard{}
	return expired
}

// leave ends a call. If patience is positive and passes before the next, the
// transaction expires.
func (i *interrupt) leave(txn holder, h hoard, patience time.Duration, cause error) {
	i.mu.Lock()
	i.running, i.idle, i.query.Text = false, txn, ""
	i.steps, i.hoard = i.steps+1, h
	i.mu.Unlock()
	if patience > 0 {
		i.arm(&i.patience, patience, cause)
	}
}

// step begins a wait for the client within a call or, with the zero hoard, ends it.
func (i *interrupt) step(h hoard) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.steps, i.hoard = i.steps+1, h
}

// expire rolls a transaction back at once, as an alarm would between calls.
func (i *interrupt) expire(txn holder, cause error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.expired = cause
	txn.Rollback()
}

func (i *interrupt) err() error {
	if i.ctx.Err() != nil {
		return context.Cause(i.ctx)
	}
	return nil
}

func (i *interrupt) cancelRunning() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.running {
		i.cancel(errCanceled)
	}
}

func (i *interrupt) arm(a *alarm, after time.Duration, cause error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	a.deadline, a.cause = time.Now().Add(after), cause
	if a.timer == nil {
		a.timer = time.AfterFunc(after, func() { i.ring(a) })
	} else {
		a.timer.Reset(after)
	}
}

func (i *interrupt) disarm(a *alarm) {
	i.mu.Lock()
	defer i.mu.Unlock()
	a.clear()
}

func (a *alarm) clear() {
	if !a.deadline.IsZero() {
		a.deadline = time.Time{}
		a.timer.Stop()
	}
}

// ring may run late, for an alarm that has since been cleared or set anew.
func (i *interrupt) ring(a *alarm) {
	i.mu.Lock()
	defer i.mu.Unlock()
	switch {
	case a.deadline.IsZero() || time.Now().Before(a.deadline):
	case i.running:
		i.cancel(a.cause)
	default:
		if i.expired = a.cause; i.idle != nil {
			i.idle.Rollback()
		}
	}
}
