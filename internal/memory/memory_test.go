package memory_test

import (
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
)

func newPool(t *testing.T, limit int64) *memory.Pool {
	t.Helper()
	pool := memory.NewPool(limit)
	t.Cleanup(pool.Close)
	return pool
}

func TestGrowingKeepsContentsAndZeroesTheRest(t *testing.T) {
	arena := newPool(t, 64<<20).NewArena()
	defer arena.Release()
	// The second round gets the poisoned slabs of the first.
	for range 2 {
		var buffer memory.Buffer[int64]
		var want []int64
		for n := 1; n < 300_000; n = n*3 + 1 {
			got := buffer.Extend(arena, n)
			want = append(want, make([]int64, n-len(want))...)
			if !slices.Equal(got, want) {
				t.Fatalf("wrong contents at %d items", n)
			}
			got[n-1], want[n-1] = int64(n), int64(n)
		}
		buffer.Free()
	}
}

func TestReleaseEmptiesOnlyLargeBuffers(t *testing.T) {
	pool := newPool(t, 64<<20)
	statement, operator := pool.NewArena(), new(memory.Arena)
	operator.Within(statement)
	var small, large memory.Buffer[byte]
	small.Make(operator, 100)
	large.Make(operator, 1<<20)
	if statement.Peak() != 1<<20 || pool.Used() != 1<<20 {
		t.Errorf("peak %d, used %d; want a MiB each", statement.Peak(), pool.Used())
	}
	operator.Release()
	if len(small.Items()) != 100 || large.Items() != nil || pool.Used() != 0 {
		t.Errorf("after release: %d small, %d large, %d used", len(small.Items()), len(large.Items()), pool.Used())
	}
	if n := len(large.Zeroed(operator, 1<<19)); n != 1<<19 {
		t.Errorf("reused buffer has %d items", n)
	}
	operator.Release()
}

func TestPassingTheLimitIsAnError(t *testing.T) {
	arena := newPool(t, 1<<20).NewArena()
	defer arena.Release()
	var buffer memory.Buffer[byte]
	buffer.Zeroed(arena, 1<<19)[7] = 42
	err := func() (err error) {
		defer pgerr.Recover(&err)
		buffer.Resize(arena, 1<<20)
		return nil
	}()
	if !pgerr.Is(err, pgerr.OutOfMemory) || buffer.Items()[7] != 42 {
		t.Errorf("got %v, want 53200 and the buffer as it was", err)
	}
}

func TestStatementsShareTheirParentsLimit(t *testing.T) {
	database := newPool(t, 64<<20).NewArena()
	database.SetLimit(3 << 20)
	var statements [2]memory.Arena
	take := func(a *memory.Arena) (err error) {
		defer pgerr.Recover(&err)
		a.Within(database)
		new(memory.Buffer[byte]).Make(a, 2<<20)
		return nil
	}
	if first, second := take(&statements[0]), take(&statements[1]); first != nil || !pgerr.Is(second, pgerr.OutOfMemory) {
		t.Errorf("got %v and %v, want only the second refused", first, second)
	}
	statements[0].Release()
	if err := take(&statements[1]); err != nil {
		t.Errorf("after the first has ended: %v", err)
	}
	statements[1].Release()
}
