package login

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/pgerr"
)

const here = "192.0.2.1:1000"

func onFakeClock(t *testing.T, test func(t *testing.T, g *Guard)) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGuard(slog.New(slog.DiscardHandler))
		test(t, g)
		time.Sleep(time.Minute)
		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.gates) > 0 {
			t.Errorf("%d gates are left", len(g.gates))
		}
	})
}

// waits makes an attempt, and returns how long it took.
func waits(t *testing.T, g *Guard, client, role string, right bool) time.Duration {
	t.Helper()
	start := time.Now()
	if err := g.Try(t.Context(), client, role, func() bool { return right }); pgerr.Is(err, pgerr.InvalidPassword) == right {
		t.Fatalf("got %v", err)
	}
	return time.Since(start)
}

func TestGuessingIsSlowed(t *testing.T) {
	for _, c := range []struct {
		guesser, client, role string
		want                  time.Duration
	}{
		{here, "192.0.2.1:2000", "ann", time.Second},
		{here, "[::ffff:192.0.2.1]:2000", "ann", time.Second},
		{here, here, "bob", 0},
		{here, "192.0.2.2:1000", "ann", 0},
		{"[2001:db8::1]:1", "[2001:db8::2]:1", "ann", time.Second},
		{"[2001:db8::1]:1", "[2001:db8:1::1]:1", "ann", 0},
	} {
		onFakeClock(t, func(t *testing.T, g *Guard) {
			for i := range forOneRole.free {
				if waited := waits(t, g, c.guesser, "ann", false); waited != 0 {
					t.Errorf("failure %d waited %s", i, waited)
				}
			}
			if waited := waits(t, g, c.client, c.role, true); waited != c.want {
				t.Errorf("%+v: waited %s", c, waited)
			}
		})
	}
}

func TestGuessingInParallelGainsNothing(t *testing.T) {
	for roles, allowed := range map[int]allowance{1: forOneRole, 1000: forAllRoles} {
		onFakeClock(t, func(t *testing.T, g *Guard) {
			var checked, slowed atomic.Int64
			var group sync.WaitGroup
			for i := range 1000 {
				group.Go(func() {
					if errors.Is(g.Try(t.Context(), here, fmt.Sprint(i%roles), func() bool { return checked.Add(1) < 0 }), ErrSlowed) {
						slowed.Add(1)
					}
				})
			}
			group.Wait()
			if most := int64(allowed.free) + int64(patience/allowed.pace); checked.Load() > most || checked.Load()+slowed.Load() != 1000 {
				t.Errorf("checked %d, of at most %d, and slowed %d", checked.Load(), most, slowed.Load())
			}
		})
	}
}

func attempt(t *testing.T, password string) Attempt {
	stored, err := Derive(password, scram.KeyFactors{Salt: "salt", Iters: 16})
	if err != nil {
		t.Fatal(err)
	}
	return Attempt{Client: here, Role: "ann", Password: password, Stored: stored}
}

func TestPlainPasswords(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *Guard) {
		first, second := attempt(t, "first"), attempt(t, "sec\aond")
		wrong, stale, underivable, costly := first, first, first, second
		wrong.Password, stale.Stored = "other", second.Stored
		underivable.Stored.Salt, costly.Stored.Iters = "another", 1<<30
		var last Proof
		for i, step := range []struct {
			Attempt
			right bool
		}{
			{wrong, false}, {underivable, false}, {costly, false}, {first, true}, {first, true}, {wrong, false},
			{underivable, true}, {stale, false}, {second, true}, {stale, false},
		} {
			if err := g.Check(t.Context(), step.Attempt, &last); (err == nil) != step.right {
				t.Errorf("step %d: got %v", i, err)
			}
		}
	})
}

func TestAConnectionThatHasLoggedInDoesNotWait(t *testing.T) {
	onFakeClock(t, func(t *testing.T, g *Guard) {
		var last Proof
		a := attempt(t, "secret")
		if err := g.Check(t.Context(), a, &last); err != nil {
			t.Fatal(err)
		}
		for range forOneRole.free {
			waits(t, g, here, "ann", false)
		}
		start := time.Now()
		if err := g.Check(t.Context(), a, &last); err != nil || time.Since(start) != 0 {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
		if err := g.Check(t.Context(), a, new(Proof)); err != nil || time.Since(start) != time.Second {
			t.Errorf("a new connection got %v after %s", err, time.Since(start))
		}
	})
}
