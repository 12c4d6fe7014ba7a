package storage

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

func withSequence(d *catalog.Database) (*catalog.Database, error) {
	s := catalog.Sequence{Kind: types.Int8, Start: 10, Increment: 5, Min: 1, Max: math.MaxInt64}
	s.Restart(s.Start)
	return d.CreateTable("public", catalog.NewSequence("s", s, catalog.Access{}))
}

func restartSequence(d *catalog.Database) (*catalog.Database, error) {
	table := d.Schemas["public"].Table("s").Clone()
	table.Sequence = new(*table.Sequence)
	table.Sequence.Restart(10)
	return d.AlterTable(table)
}

// draw takes n values, and returns the last.
func draw(t *testing.T, db *Database, n int) int64 {
	t.Helper()
	s, err := db.Sequence(nil, db.durable.Load().catalog.Schemas["public"].Table("s").ID)
	check(t, err)
	values := make([]int64, n)
	check(t, s.Next(values))
	return values[n-1]
}

func TestSequenceFollowsCommitsAndLeavesNoGapAtAStop(t *testing.T) {
	f := start(t, newDisk(), tiny)
	expect := func(n int, want int64) {
		t.Helper()
		if got := draw(t, f.Database, n); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
	txn := f.Begin()
	check(t, txn.Alter(t.Context(), withSequence), txn.Commit())
	expect(3, 20)
	check(t, txn.Alter(t.Context(), restartSequence))
	txn.Rollback()
	expect(1, 25)
	check(t, f.Checkpoint(t.Context()))
	f.stop()

	f = start(t, f.disk, tiny)
	defer f.stop()
	expect(1, 30)
	txn = f.Begin()
	check(t, txn.Alter(t.Context(), restartSequence), txn.Commit())
	expect(1, 10)
	if kept := f.durable.Load().counters; len(kept) != 1 {
		t.Errorf("the log keeps the counters %v", kept)
	}
}

func TestNoValueComesAgainAfterACrash(t *testing.T) {
	f := start(t, newDisk(), tiny)
	txn := f.Begin()
	check(t, txn.Alter(t.Context(), withSequence), txn.Commit())
	var given int64
	for _, n := range []int{1, 31, 32, 33, 34, 5000} {
		if first := draw(t, f.Database, 1); first <= given {
			t.Fatalf("%d came after %d", first, given)
		}
		given = draw(t, f.Database, n)
		cut := f.crash(rand.New(rand.NewPCG(1, 1)))
		f.stop()
		f = start(t, cut, tiny)
	}
	f.stop()
}
