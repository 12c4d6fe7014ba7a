package session

import (
	"context"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

var (
	errCanceled = pgerr.New(pgerr.QueryCanceled, "canceling statement due to user request")
	errTimeout  = pgerr.New(pgerr.QueryCanceled, "canceling statement due to statement timeout")
)

// interrupt gives statements their context. They all share one until it is
// cancelled, so that a statement need not allocate its own.
type interrupt struct {
	parent context.Context
	ctx    context.Context
	timer  *time.Timer

	mu      sync.Mutex
	cancel  context.CancelCauseFunc
	running bool
	// deadline is zero unless a statement with a timeout is running.
	deadline time.Time
}

func (i *interrupt) renew() { i.ctx, i.cancel = context.WithCancelCause(i.parent) }

func (i *interrupt) enter() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.ctx.Err() != nil {
		i.renew()
	}
	i.running = true
}

func (i *interrupt) leave() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.running = false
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

func (i *interrupt) arm(timeout time.Duration) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.deadline = time.Now().Add(timeout)
	if i.timer == nil {
		i.timer = time.AfterFunc(timeout, i.expire)
	} else {
		i.timer.Reset(timeout)
	}
}

func (i *interrupt) disarm() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.deadline = time.Time{}
	i.timer.Stop()
}

// expire may run late, for a statement that has ended.
func (i *interrupt) expire() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.deadline.IsZero() && !time.Now().Before(i.deadline) {
		i.cancel(errTimeout)
	}
}
