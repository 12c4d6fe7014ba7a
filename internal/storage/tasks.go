package storage

import (
	"context"
	"sync"
	"sync/atomic"
)

// tasks are the goroutines of a database, or of a store.
type tasks struct {
	ctx atomic.Pointer[context.Context]

	mu      sync.Mutex
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

// allow lets tasks start, at first and after a stop.
func (t *tasks) allow() {
	t.mu.Lock()
	defer t.mu.Unlock()
	ctx, cancel := context.WithCancelCause(context.Background())
	t.ctx.Store(&ctx)
	t.cancel = cancel
}

// context ends when the tasks are told to stop.
func (t *tasks) context() context.Context { return *t.ctx.Load() }

// start runs task in a goroutine, unless the tasks have been stopped.
func (t *tasks) start(task func()) (started bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.context().Err() != nil {
		return false
	}
	t.running.Go(task)
	return true
}

func (t *tasks) stop(cause error) {
	t.mu.Lock()
	t.cancel(cause)
	t.mu.Unlock()
	t.running.Wait()
}

// wait returns when done is closed, or else with the cause of the context's end.
func wait(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// take fills a slot of a channel, as wait waits.
func take(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
