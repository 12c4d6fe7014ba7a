package sqltest_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/sqltest"
)

func TestDeadlockBetweenATableAndAnAdvisoryLock(t *testing.T) {
	clients := bank(t, 2)
	steps := []string{"UPDATE a SET n = n + 1", "SELECT pg_advisory_xact_lock(1)"}
	for i, client := range clients {
		exec(t, client, "BEGIN; "+steps[i])
	}
	outcomes := make([]string, len(clients))
	var running sync.WaitGroup
	for i, client := range clients {
		running.Go(func() {
			outcomes[i] = last(t, client, "%s", steps[1-i])
			last(t, client, "COMMIT")
		})
	}
	if running.Wait(); !slices.Contains(outcomes, deadlock) || outcomes[0] == outcomes[1] {
		t.Errorf("got %q", outcomes)
	}
}

// With more waiters than cores on the pool, the holder could never unlock.
func TestWaitsForLocksLeaveThePoolFree(t *testing.T) {
	url := configuration{eager: true}.start(t)
	holder, waiters := connect(t, url, ""), make([]*sqltest.Client, runtime.NumCPU()+8)
	exec(t, holder, "SELECT pg_advisory_lock(1)")
	var running sync.WaitGroup
	for i := range waiters {
		waiters[i] = connect(t, url, "")
		running.Go(func() {
			expect(t, waiters[i], "SELECT count(pg_advisory_xact_lock(1)) FROM generate_series(1, 2)", "2")
		})
	}
	for last(t, holder, "SELECT count(*) > %d FROM terrace.queries", len(waiters)) == "f" {
		runtime.Gosched()
	}
	expect(t, holder, "SELECT pg_advisory_unlock(1)", "t")
	running.Wait()
}

func TestBinaryCursor(t *testing.T) {
	client := bank(t, 1)[0]
	exec(t, client, "BEGIN; DECLARE c BINARY CURSOR FOR SELECT 'ab'::bytea")
	expect(t, client, "FETCH c", "ab")
	expect(t, client, "SELECT length('ab'::bytea)", "2")
}
