package flow

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestTenantsShareEvenlyWhateverTheirJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewScheduler(1)
		defer s.Close()
		var turns [2]int
		var jobs sync.WaitGroup
		for _, tenant := range []uint64{0, 0, 0, 1} {
			jobs.Go(func() {
				err := s.run(tenant, 1, largeRows, func(int) (bool, error) {
					time.Sleep(time.Millisecond)
					turns[tenant]++
					return turns[0]+turns[1] < 1000, nil
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		jobs.Wait()
		if gap := turns[0] - turns[1]; gap < -5 || gap > 5 {
			t.Errorf("three jobs of one tenant had %d turns, and one of another %d", turns[0], turns[1])
		}
	})
}

func TestAFailingLaneEndsItsJobOnly(t *testing.T) {
	s := NewScheduler(2)
	defer s.Close()
	err := s.run(0, 2, largeRows, func(lane int) (bool, error) {
		if lane == 1 {
			panic(pgerr.New(pgerr.OutOfMemory, "out of memory"))
		}
		return true, nil
	})
	if !pgerr.Is(err, pgerr.OutOfMemory) {
		t.Errorf("got %v, want 53200", err)
	}
	if err := s.run(0, 2, largeRows, func(int) (bool, error) { return false, nil }); err != nil {
		t.Errorf("the next job: %v", err)
	}
}
