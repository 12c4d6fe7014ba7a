package feed

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage"
)

// Feed is where a source puts its changes. All that follows the last mark is undone when
// the run ends. A Feed and its tables are for one goroutine at a time, except where a
// method says otherwise.
type Feed struct {
	config   Config
	ctx      context.Context
	fail     context.CancelCauseFunc
	position string
	queue    queue
	// wake tells the applier's goroutine that a batch may be due. It is nil if there is
	// none, and the source's own then applies. Room tells the source that one was taken.
	wake, room chan struct{}
	// turn is held by whichever of the two uses the applier.
	turn    sync.Mutex
	applier *applier
	// handles has, for each table, the one that was last written through.
	handles map[catalog.TableID]**Table
}

func newFeed(ctx context.Context, config Config, txn *storage.Txn) *Feed {
	config.Monitor = cmp.Or(config.Monitor, new(Monitor))
	f := &Feed{config: config, room: make(chan struct{}, 1), handles: map[catalog.TableID]**Table{}}
	f.ctx, f.fail = context.WithCancelCause(ctx)
	f.queue.limit = size{rows: batchRows, bytes: int(min(batchBytes, config.Memory.Limit()/128))}
	f.applier = newApplier(f.ctx, &f.config, txn)
	return f
}

func (f *Feed) close() {
	f.fail(nil)
	f.applier.txn.Rollback()
}

// Subscription returns the one that the run started with.
func (f *Feed) Subscription() *catalog.Subscription { return f.config.Subscription }

// Position returns the one that was stored when the run started, or "" if none was.
func (f *Feed) Position() string { return f.position }

// Durable returns the newest position that has been committed. Any goroutine may call it.
func (f *Feed) Durable() string { return *f.applier.durable.Load() }

// Mark lets all changes so far be committed, with the position that they lead to, which
// is text and is copied. At is the source's time of the last of them, or zero.
func (f *Feed) Mark(position []byte, at time.Time) error {
	if f.wake != nil && f.queue.mark(position, at) {
		signal(f.wake)
	}
	return f.failure()
}

// Flush waits until all that is marked is durable.
func (f *Feed) Flush() error {
	f.stepInTurn(takeMarked)
	return f.failure()
}

// Reject keeps a bad record, with the reason, as one more change.
func (f *Feed) Reject(r Record, reason error) error {
	return f.added(f.queue.reject(newRejection(r, reason)))
}

func (f *Feed) failure() error {
	if f.ctx.Err() == nil {
		return nil
	}
	return context.Cause(f.ctx)
}

// added follows each change, and waits while the queue is full.
func (f *Feed) added(full bool) error {
	if full && f.wake == nil {
		return f.drain()
	}
	for ; full && f.ctx.Err() == nil; full = f.queue.isFull() {
		signal(f.wake)
		select {
		case <-f.room:
		case <-f.ctx.Done():
		}
	}
	return f.failure()
}

// drain commits all that is marked, and applies the rest.
func (f *Feed) drain() error { return f.inOrder(func(*applier) error { return nil }) }

// inOrder does some work in the feed's transaction, after all changes so far. If it
// fails, it alone is undone.
func (f *Feed) inOrder(work func(*applier) error) error {
	f.turn.Lock()
	defer f.turn.Unlock()
	f.step(takeMarked)
	if f.step(takeAll); f.ctx.Err() != nil {
		return f.failure()
	}
	a := f.applier
	savepoint := a.txn.Savepoint()
	err := Guard(func() error { return work(a) })
	if err != nil {
		a.txn.RollbackTo(savepoint)
	}
	return classify(err)
}
