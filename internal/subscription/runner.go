package subscription

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

const (
	// The pause before another try doubles, unless the last has run for longer than lastBackoff.
	firstBackoff, lastBackoff = 100 * time.Millisecond, 10 * time.Second
	// probeEvery is how often the slot of a paused feed is measured.
	probeEvery = 15 * time.Second
)

// runner is what the supervisor knows of one subscription.
type runner struct {
	key
	supervisor *Supervisor
	monitor    feed.Monitor

	// The supervisor's lock guards the rest. Wanted is nil once this process is not to run it.
	data    *storage.Database
	wanted  *catalog.Subscription
	holds   int
	current *shift
	// failure is the error of the shift's last try.
	failure string
	retries int64
	// retained is what the slot held when it was last measured, or nil.
	retained *int64
}

// A shift is a goroutine that serves one edition of a subscription, until it is cancelled.
type shift struct {
	*runner
	data         *storage.Database
	subscription *catalog.Subscription
	cancel       context.CancelFunc
	done         chan struct{}
}

// work goes on until ctx ends. Only an internal error makes it return one.
func (s *shift) work(ctx context.Context) (err error) {
	defer pgerr.Recover(&err)
	if s.subscription.Enabled {
		s.follow(ctx)
		return nil
	}
	for ok := true; ok; ok = sleep(ctx, probeEvery) {
		s.probe(ctx)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

func (s *shift) follow(ctx context.Context) {
	var backoff time.Duration
	for ok := true; ok; ok = sleep(ctx, backoff/2+rand.N(backoff/2)) {
		began := time.Now()
		err := s.try(ctx)
		if ctx.Err() != nil {
			return
		}
		if feed.IsLasting(err) && s.pause(ctx, describe(err)) == nil {
			s.log("a feed is paused", describe(err))
		} else {
			s.failed(describe(err))
		}
		if time.Since(began) > lastBackoff {
			backoff = 0
		}
		backoff = min(max(2*backoff, firstBackoff), lastBackoff)
	}
}

func (s *shift) try(ctx context.Context) (err error) {
	defer pgerr.Recover(&err)
	supervisor := s.supervisor
	supervisor.mu.Lock()
	// An earlier try may have added tables.
	config := feed.Config{Database: s.data, Subscription: cmp.Or(s.wanted, s.subscription), Monitor: &s.monitor}
	supervisor.mu.Unlock()
	config.Notice = func(notice *pgerr.Error) { s.log("a feed has a notice", describe(notice)) }
	source, err := supervisor.open(config.Subscription)
	if err := cmp.Or(context.Cause(ctx), feed.Lasting(err), supervisor.prepare(s.database, &config)); err != nil {
		return err
	}
	return cmp.Or(feed.Run(ctx, config, source), error(pgerr.Internal("the source has ended")))
}

// pause disables the subscription, unless it has been changed meanwhile.
func (s *shift) pause(ctx context.Context, fault string) error {
	txn := s.data.Begin()
	defer txn.Rollback()
	err := txn.Alter(ctx, func(d *catalog.Database) (*catalog.Database, error) {
		now := d.Subscription(s.id)
		if now == nil || now.Edition != s.subscription.Edition {
			return d, nil
		}
		paused := *now
		paused.Enabled, paused.Fault, paused.Edition = false, fault, now.Edition+1
		return d.PutSubscription(paused)
	})
	if err != nil {
		return err
	}
	return txn.Commit()
}

// failed logs only a failure that differs from the last.
func (s *shift) failed(failure string) {
	s.supervisor.mu.Lock()
	last := s.failure
	s.failure, s.retries = failure, s.retries+1
	s.supervisor.mu.Unlock()
	if failure != last {
		s.log("a feed has failed, and will try again", failure)
	}
}

func (s *shift) log(event, reason string) {
	s.supervisor.logger.Warn(event, "database_id", s.database, "subscription", s.subscription.Name, "reason", reason)
}

func (s *shift) probe(ctx context.Context) {
	var retained *int64
	ctx, cancel := context.WithTimeout(ctx, probeEvery)
	defer cancel()
	source, _ := s.supervisor.open(s.subscription)
	if publisher, ok := source.(Publisher); ok {
		if bytes, err := publisher.Retained(ctx); err == nil {
			retained = &bytes
		}
	}
	s.supervisor.mu.Lock()
	defer s.supervisor.mu.Unlock()
	s.retained = retained
}

// describe gives all parts of an error as one text.
func describe(err error) string {
	e := pgerr.From(err)
	return strings.Join(strings.Fields(e.Message+" (SQLSTATE "+string(e.Code)+"). "+e.Detail+" "+e.Hint), " ")
}
