package advisory

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
)

// Owners take random locks in any order. No two may hold one in conflict, each
// deadlock must be found, and nothing may be left.
func TestRandomOwners(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			table     Table
			mu        sync.Mutex
			held      = map[*Owner][]function.AdvisoryLock{}
			deadlocks int
			owners    sync.WaitGroup
		)
		take := func(o *Owner, wanted function.AdvisoryLock, wait bool) bool {
			got, err := o.Lock(t.Context(), wanted, wait)
			mu.Lock()
			defer mu.Unlock()
			if pgerr.Is(err, pgerr.DeadlockDetected) {
				deadlocks++
			} else if err != nil || wait && !got {
				t.Errorf("got %v, %v", got, err)
			}
			for other, locks := range held {
				for _, l := range locks {
					if got && other != o && l.Key == wanted.Key && (!l.Shared || !wanted.Shared) {
						t.Errorf("%+v was granted beside %+v", wanted, l)
					}
				}
			}
			if got {
				held[o] = append(held[o], wanted)
			}
			return got
		}
		for seed := range uint64(6) {
			owners.Go(func() {
				o, random := table.NewOwner(), rand.New(rand.NewPCG(seed, 0))
				for range 300 {
					for n := 0; n < 3 && take(o, function.AdvisoryLock{Key: random.Int64N(4), Shared: random.IntN(2) == 0, Transactional: n == 1}, random.IntN(4) > 0); n++ {
						time.Sleep(time.Duration(random.IntN(9)))
					}
					mu.Lock()
					delete(held, o)
					mu.Unlock()
					o.Restore(0)
					o.UnlockAll()
				}
			})
		}
		if owners.Wait(); deadlocks == 0 || len(table.locks) > 0 {
			t.Errorf("%d deadlocks, and %d locks left", deadlocks, len(table.locks))
		}
	})
}

func TestWaitersKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table Table
		shared := function.AdvisoryLock{Shared: true}
		reader, late := table.NewOwner(), table.NewOwner()
		tries := func(o *Owner, want bool) {
			t.Helper()
			if got, err := o.Lock(t.Context(), shared, false); got != want || err != nil {
				t.Errorf("got %v, %v", got, err)
			}
		}
		tries(reader, true)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			if _, err := table.NewOwner().Lock(ctx, function.AdvisoryLock{}, true); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}()
		synctest.Wait()
		tries(late, false)
		tries(reader, true)
		cancel()
		synctest.Wait()
		tries(late, true)
	})
}
