package subscription

import (
	"context"
	"log/slog"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/storage"
)

// Supervisor runs the feeds of the databases that this process writes. It has a
// goroutine for each, and none of its own. It is safe for concurrent use.
type Supervisor struct {
	logger  *slog.Logger
	prepare Prepare
	open    func(*catalog.Subscription) (Source, error)
	running sync.WaitGroup

	mu      sync.Mutex
	runners map[key]*runner
	closed  bool
}

// Prepare completes the configuration of one run, which has its database and subscription.
type Prepare func(database uint64, config *feed.Config) error

type key struct {
	database uint64
	id       catalog.SubscriptionID
}

// NewSupervisor returns one that runs nothing until Watch is called.
func NewSupervisor(logger *slog.Logger, prepare Prepare) *Supervisor {
	return &Supervisor{logger: logger, prepare: prepare, open: Open, runners: map[key]*runner{}}
}

// Watch is a storage.Watcher.
func (s *Supervisor) Watch(database uint64, data *storage.Database, subscriptions []*catalog.Subscription) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := make(map[*runner]*catalog.Subscription, len(subscriptions))
	for _, subscription := range subscriptions {
		wanted[s.runner(key{database, subscription.ID})] = subscription
	}
	for _, r := range s.runners {
		if r.database == database {
			r.data, r.wanted = data, wanted[r]
			s.reconcile(r)
		}
	}
}

// Hold stops a feed, and keeps it stopped until release is called, once.
func (s *Supervisor) Hold(ctx context.Context, database uint64, id catalog.SubscriptionID) (release func(), err error) {
	s.mu.Lock()
	r := s.runner(key{database, id})
	r.holds++
	s.reconcile(r)
	current := r.current
	s.mu.Unlock()
	release = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		r.holds--
		s.reconcile(r)
	}
	if current == nil {
		return release, nil
	}
	select {
	case <-current.done:
		return release, nil
	case <-ctx.Done():
		release()
		return nil, context.Cause(ctx)
	}
}

// Close stops all feeds, and waits for them.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.closed = true
	for _, r := range s.runners {
		s.reconcile(r)
	}
	s.mu.Unlock()
	s.running.Wait()
}

// runner finds or adds one. The caller holds mu.
func (s *Supervisor) runner(k key) *runner {
	if s.runners[k] == nil {
		s.runners[k] = &runner{key: k, supervisor: s}
	}
	return s.runners[k]
}

// reconcile takes one step towards what is wanted of a runner. The end of a shift calls it
// again, so no two overlap. The caller holds mu.
func (s *Supervisor) reconcile(r *runner) {
	due := r.wanted != nil && r.holds == 0 && !s.closed
	switch {
	case r.current != nil:
		if !due || r.wanted.Edition != r.current.subscription.Edition {
			r.current.cancel()
		}
	case due && (r.wanted.Enabled || r.wanted.MayHaveSlot()):
		s.begin(r)
	case r.wanted == nil && r.holds == 0:
		delete(s.runners, r.key)
	}
}

func (s *Supervisor) begin(r *runner) {
	ctx, cancel := context.WithCancel(context.Background())
	current := &shift{runner: r, data: r.data, subscription: r.wanted, cancel: cancel, done: make(chan struct{})}
	r.current, r.failure = current, ""
	s.running.Go(func() {
		for err := current.work(ctx); err != nil; err = current.work(ctx) {
			if current.failed(describe(err)); !sleep(ctx, lastBackoff) {
				break
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		r.current = nil
		close(current.done)
		s.reconcile(r)
	})
}
