package lock

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestWaitersAreServedInOrderAndMayLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Manager
		var holder Owner
		if err := errors.Join(m.Acquire(t.Context(), t.Context(), &holder, 1), m.Acquire(t.Context(), t.Context(), &holder, 1)); err != nil {
			t.Fatal(err)
		}
		cause := errors.New("timed out")
		leaving, leave := context.WithCancelCause(t.Context())
		var served []int
		for i, ctx := range []context.Context{t.Context(), leaving, t.Context()} {
			go func() {
				var owner Owner
				defer m.Release(&owner, 0)
				if err := m.Acquire(ctx, t.Context(), &owner, 1); err == nil {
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
			if err := m.Acquire(t.Context(), t.Context(), &owners[i], ID(i)); err != nil {
				t.Fatal(err)
			}
		}
		for i := range owners {
			go func() {
				defer m.Release(&owners[i], 0)
				err := m.Acquire(t.Context(), t.Context(), &owners[i], ID((i+1)%3))
				if pgerr.Is(err, pgerr.DeadlockDetected) != (i == 2) {
					t.Errorf("owner %d: %v", i, err)
				}
			}()
			synctest.Wait()
		}
	})
}
