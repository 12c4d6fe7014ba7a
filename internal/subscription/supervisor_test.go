package subscription

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
)

// unreachable is a source with a slot, for which no run can be prepared.
type unreachable struct {
	Publisher
	tries, probes atomic.Int64
}

func (u *unreachable) Retained(context.Context) (int64, error) { return u.probes.Add(1), nil }

func (u *unreachable) supervisor(t *testing.T) *Supervisor {
	s := NewSupervisor(slog.New(slog.DiscardHandler), func(uint64, *feed.Config) error {
		u.tries.Add(1)
		return errors.New("no route")
	})
	s.open = func(*catalog.Subscription) (Source, error) { return u, nil }
	t.Cleanup(s.Close)
	return s
}

// triesIn counts those that begin within some time.
func (u *unreachable) triesIn(d time.Duration) int64 {
	synctest.Wait()
	before := u.tries.Load()
	time.Sleep(d)
	synctest.Wait()
	return u.tries.Load() - before
}

func TestTriesSlowDownButNeverEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u unreachable
		s := u.supervisor(t)
		s.Watch(1, nil, []*catalog.Subscription{{ID: 7, Enabled: true}})
		if n := u.triesIn(time.Second); n < 3 || n > 4 {
			t.Errorf("%d tries in the first second", n)
		}
		u.triesIn(time.Minute)
		if n := u.triesIn(100 * lastBackoff); n < 100 || n > 200 {
			t.Errorf("%d tries in a hundred of the longest pauses", n)
		}
		if live := s.Live(1)[0]; !strings.Contains(live.Failure, "no route") || live.Retries != u.tries.Load() {
			t.Errorf("%+v after %d tries", live, u.tries.Load())
		}

		s.Watch(1, nil, nil)
		if n := u.triesIn(time.Hour); n > 0 || len(s.runners) > 0 {
			t.Errorf("%d tries and %d runners for a database that another node writes", n, len(s.runners))
		}
	})
}

func TestAFeedWaitsForItsLastHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u unreachable
		s := u.supervisor(t)
		s.Watch(1, nil, []*catalog.Subscription{{ID: 7, Enabled: true}})
		first, _ := s.Hold(t.Context(), 1, 7)
		second, _ := s.Hold(t.Context(), 1, 7)
		first()
		s.Watch(1, nil, []*catalog.Subscription{{ID: 7, Enabled: true, Edition: 1}})
		if n := u.triesIn(time.Hour); n > 0 {
			t.Errorf("%d tries of a feed that is held", n)
		}
		if second(); u.triesIn(time.Second) == 0 {
			t.Error("the feed has not started again")
		}
	})
}

func TestOnlyItsOwnSlotIsMeasuredForAPausedFeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u unreachable
		s := u.supervisor(t)
		s.Watch(1, nil, []*catalog.Subscription{{ID: 1, Slot: "a"}, {ID: 2, Slot: "b", Restored: true}, {ID: 3, Slot: "c", Idle: true}, {ID: 4}})
		if n := u.triesIn(2 * probeEvery); n > 0 {
			t.Errorf("%d tries of paused feeds", n)
		}
		for _, live := range s.Live(1) {
			if live.Measured != (live.ID == 1) || live.Measured && live.Retained != 3 {
				t.Errorf("%+v", live)
			}
		}
	})
}

func TestSlotNamesAreValidAndDiffer(t *testing.T) {
	valid := regexp.MustCompile(`^[a-z0-9_]{1,63}$`)
	for _, name := range []string{"app", `Café "x"`, strings.Repeat("é", 31), strings.Repeat("a", 63)} {
		if slot := NewSlotName(name); !valid.MatchString(slot) || slot == NewSlotName(name) {
			t.Errorf("%s: %s", name, slot)
		}
	}
}
