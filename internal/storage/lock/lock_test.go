package lock

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

func numbered(n int) Request { return Request{ID: ID{Number: uint64(n)}} }

func TestWaitersAreServedInOrderAndMayLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Manager
		var holder Owner
		if err := errors.Join(m.Acquire(t.Context(), t.Context(), &holder, numbered(1)), m.Acquire(t.Context(), t.Context(), &holder, numbered(1))); err != nil {
			t.Fatal(err)
		}
		cause := errors.New("timed out")
		leaving, leave := context.WithCancelCause(t.Context())
		var served []int
		for i, ctx := range []context.Context{t.Context(), leaving, t.Context()} {
			go func() {
				var owner Owner
				defer m.Release(&owner, 0)
				if err := m.Acquire(ctx, t.Context(), &owner, numbered(1)); err == nil {
					served = append(served, i)
				} else if !errors.Is(err, cause) {
					t.Error(err)
				}
			}()
			synctest.Wait()
		}
		leave(cause)
		synctest.Wait()
		m.Release(&holder, 0)
		synctest.Wait()
		if !slices.Equal(served, []int{0, 2}) || len(m.locks) != 0 {
			t.Fatalf("served %v, and %d locks are left", served, len(m.locks))
		}
	})
}

func TestTheWaitThatClosesACycleFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Manager
		owners := make([]Owner, 3)
		for i := range owners {
			if err := m.Acquire(t.Context(), t.Context(), &owners[i], numbered(i)); err != nil {
				t.Fatal(err)
			}
		}
		for i := range owners {
			go func() {
				defer m.Release(&owners[i], 0)
				err := m.Acquire(t.Context(), t.Context(), &owners[i], numbered((i+1)%3))
				if pgerr.Is(err, pgerr.DeadlockDetected) != (i == 2) {
					t.Errorf("owner %d: %v", i, err)
				}
			}()
			synctest.Wait()
		}
	})
}

// A deadlock that is missed leaves all parties blocked, which synctest reports.
func TestRandomPartiesExcludeEachOtherAndAllFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Manager
		var parties sync.WaitGroup
		for seed := range uint64(6) {
			parties.Go(func() {
				random, party := rand.New(rand.NewPCG(seed, 1)), new(Party)
				owners := []*Owner{{Party: party}, {Party: party}}
				for range 2000 {
					owner, r := owners[random.IntN(2)], numbered(random.IntN(4))
					if r.Shared = random.IntN(2) == 0; random.IntN(3) == 0 {
						m.ReleaseOnce(owner, r)
					} else if m.Acquire(t.Context(), t.Context(), owner, r) != nil || random.IntN(4) == 0 {
						m.Release(owners[0], 0)
						m.Release(owners[1], 0)
					} else if conflicts(&m, owner, r) {
						t.Errorf("%v has a holder that conflicts", r)
					}
					time.Sleep(time.Duration(random.IntN(10)))
				}
				m.Release(owners[0], 0)
				m.Release(owners[1], 0)
			})
		}
		if parties.Wait(); len(m.locks) != 0 {
			t.Errorf("%d locks are left", len(m.locks))
		}
	})
}

func conflicts(m *Manager, owner *Owner, r Request) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.locks[r.ID].holds, func(h hold) bool { return h.owner.Party != owner.Party && (!h.shared || !r.Shared) })
}
