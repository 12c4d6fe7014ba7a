package flow

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestDatabasesThenTenantsShareEvenlyWhateverTheirJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewScheduler(1)
		s.Eager = true
		defer s.Close()
		busy, neighbor, other := Owner{Database: 1, Tenant: 1}, Owner{Database: 1, Tenant: 2}, Owner{Database: 2, Tenant: 1}
		turns, all := map[Owner]int{}, 0
		var jobs sync.WaitGroup
		for _, owner := range []Owner{busy, busy, busy, neighbor, other} {
			jobs.Go(func() {
				err := s.run(new(owner), 1, largeRows, func(int) (bool, error) {
					time.Sleep(time.Millisecond)
					turns[owner]++
					all++
					return all < 1000, nil
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		jobs.Wait()
		for owner, want := range map[Owner]int{busy: 250, neighbor: 250, other: 500} {
			if gap := turns[owner] - want; gap < -5 || gap > 5 {
				t.Errorf("%v had %d turns, want about %d", owner, turns[owner], want)
			}
		}
	})
}

func TestShortStatementsGoFirstButStarveNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewScheduler(1)
		defer s.Close()
		statement := func(turns int) time.Duration {
			began := time.Now()
			if err := s.run(new(Owner), 1, largeRows, func(int) (bool, error) {
				time.Sleep(time.Millisecond)
				turns--
				return turns > 0, nil
			}); err != nil {
				t.Error(err)
			}
			return time.Since(began)
		}
		var clients sync.WaitGroup
		for range 4 {
			clients.Go(func() {
				for range 200 {
					if took := statement(1); took > 6*time.Millisecond {
						t.Errorf("a short statement took %v", took)
					}
				}
			})
		}
		if took := statement(10); took > 100*time.Millisecond {
			t.Errorf("the long statement took %v", took)
		}
		clients.Wait()
	})
}

func TestAFailingLaneEndsItsJobOnly(t *testing.T) {
	s := NewScheduler(2)
	defer s.Close()
	err := s.run(new(Owner), 2, largeRows, func(lane int) (bool, error) {
		if lane == 1 {
			panic(pgerr.New(pgerr.OutOfMemory, "out of memory"))
		}
		return true, nil
	})
	if !pgerr.Is(err, pgerr.OutOfMemory) {
		t.Errorf("got %v, want 53200", err)
	}
	if err := s.run(new(Owner), 2, largeRows, func(int) (bool, error) { return false, nil }); err != nil {
		t.Errorf("the next job: %v", err)
	}
}

func TestInACrowdedPoolOnlyLongWorkGetsMoreLanes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewScheduler(2)
		defer s.Close()
		var over atomic.Bool
		var crowd sync.WaitGroup
		for range 2 {
			crowd.Go(func() {
				_ = s.run(new(Owner), 1, largeRows, func(int) (bool, error) { time.Sleep(sliceTime); return !over.Load(), nil })
			})
		}
		time.Sleep(time.Millisecond)
		for turns, want := range map[int64]bool{10: false, 400: true} {
			var taken atomic.Int64
			var widened atomic.Bool
			err := s.run(new(Owner), 2, largeRows, func(lane int) (bool, error) {
				time.Sleep(sliceTime)
				widened.CompareAndSwap(false, lane > 0)
				return taken.Add(1) < turns, nil
			})
			if err != nil || widened.Load() != want {
				t.Errorf("work of %d turns had a second lane: %v (%v)", turns, widened.Load(), err)
			}
		}
		over.Store(true)
		crowd.Wait()
	})
}
