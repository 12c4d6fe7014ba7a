package feed

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/storage"
)

// Commits are at least a pause apart, so that a busy source's transactions share them. A
// position that comes with no change can wait longer.
const (
	shortPause = 5 * time.Millisecond
	longPause  = 40 * time.Millisecond
	idlePause  = time.Second
	// pausePerRow lengthens the short pause for each change of the commit before it.
	pausePerRow = 10 * time.Microsecond
)

// Config is what a feed needs of the engine.
type Config struct {
	Database     *storage.Database
	Memory       *memory.Pool
	Subscription *catalog.Subscription
	// Binder, if set, says how to bind a table's defaults and constraints, and as which role.
	Binder func(*catalog.Database) *bind.Env
	// Session is for the functions that those call. Like Binder and Notice, it may be
	// used by several goroutines.
	Session function.Session
	// Notice and Monitor may be nil.
	Notice  func(*pgerr.Error)
	Monitor *Monitor
	// Overwrite lets Replay change rows that may be newer than its records.
	Overwrite bool
}

func (c *Config) notify(notice *pgerr.Error) {
	if c.Notice != nil {
		c.Notice(notice)
	}
}

// Run follows a source from the stored position, until ctx ends or something fails.
// Unless it is the database that has failed, or ctx has ended, all that the source has
// marked is then committed.
func Run(ctx context.Context, config Config, source Source) error {
	f := newFeed(ctx, config, config.Database.Begin())
	defer f.close()
	defer f.config.Monitor.update(func(s *Status) { s.Connected = false })
	if err := f.applier.start(); err != nil {
		return err
	}
	f.position, f.wake = f.Durable(), make(chan struct{}, 1)

	var applying sync.WaitGroup
	stop := make(chan struct{})
	applying.Go(func() {
		if err := Guard(func() error { return f.applyUntil(stop) }); err != nil {
			f.fail(err)
		}
	})
	err := Guard(func() error { return source.Run(f.ctx, f) })
	close(stop)
	applying.Wait()
	return cmp.Or(f.Flush(), err)
}

// applyUntil applies each batch when it is due, while the source gathers the next.
func (f *Feed) applyUntil(stop <-chan struct{}) error {
	var last time.Time
	var pause time.Duration
	timer := time.NewTimer(0)
	defer timer.Stop()
	for f.ctx.Err() == nil {
		wait, due := f.queue.due(pause)
		if wait -= time.Since(last); due && wait <= 0 {
			last = time.Now()
			pause = min(longPause, shortPause+pausePerRow*time.Duration(f.stepInTurn(takeDue)))
			continue
		}
		if timer.Stop(); due {
			timer.Reset(wait)
		}
		select {
		case <-timer.C:
		case <-f.wake:
		case <-stop:
			return nil
		}
	}
	return f.failure()
}

func (f *Feed) stepInTurn(which take) (rows int) {
	f.turn.Lock()
	defer f.turn.Unlock()
	return f.step(which)
}

// step applies a batch, commits if that ends at a mark, and returns the number of its
// changes. A failure ends f.ctx. The caller has the turn.
func (f *Feed) step(which take) (rows int) {
	if f.ctx.Err() != nil {
		return 0
	}
	b := f.queue.take(which)
	signal(f.room)
	if err := Guard(func() error { return f.applier.apply(b) }); err != nil {
		f.fail(f.applier.explain(err))
	}
	return b.rows
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Guard runs work that may panic, as that which draws on the memory pool does.
func Guard(work func() error) (err error) {
	defer pgerr.Recover(&err)
	return work()
}
