package storage

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
)

func (f *fixture) table(def *catalog.Table) *Table { return f.durable.Load().table(def.ID) }

func TestDeletesThatArriveDuringAMergeAreCarriedOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def := f.create("hashed")
		check(t, f.upsert(def, sequence(0, 200, "old")...), f.upsert(def, sequence(190, 210, "old")...))
		fsync, vacuumed := f.stall(".parquet"), make(chan error)
		go func() { vacuumed <- f.Vacuum(t.Context(), nil, false) }()
		synctest.Wait()
		check(t, f.upsert(def, sequence(185, 205, "new")...))
		close(fsync)
		check(t, <-vacuumed)

		want := slices.Concat(sequence(0, 185, "old"), sequence(185, 205, "new"), sequence(205, 210, "old"))
		f.expect(def, want)
		f.stop()
		f = start(t, f.disk, tiny)
		f.expect(def, want)
		f.stop()
	})
}

func TestFullVacuumErasesOnceOldSnapshotsAreReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def := f.create("hashed")
		check(t, f.upsert(def, sequence(0, 100, "secret")...), f.upsert(def, sequence(100, 105, "secret")...))
		old := f.Snapshot()
		check(t, f.upsert(def, sequence(0, 105, "public")...))
		vacuumed := make(chan error, 1)
		go func() { vacuumed <- f.Vacuum(t.Context(), nil, true) }()
		synctest.Wait()
		if rows, err := scan(old.Table(def.ID)); len(vacuumed) > 0 || !slices.Equal(rows, sortRows(sequence(0, 105, "secret"))) {
			t.Fatalf("the vacuum did not wait for a snapshot, which has %v, %v", rows, err)
		}
		old.Release()
		check(t, <-vacuumed)
		for _, name := range f.names(t, "") {
			if data, err := blob.Get(f.files, name); err != nil || bytes.Contains(data, []byte("secret")) {
				t.Errorf("%s still has a replaced value, or: %v", name, err)
			}
		}
		f.stop()
	})
}

func TestCheckpointDoesNotWaitForAnOpenTransaction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def, txn := f.create("hashed"), f.Begin()
		check(t, f.upsert(def, sequence(0, 5, "a")...))
		_, err := f.write(txn, def, Replace, sequence(3, 8, "b"))
		check(t, err, f.Checkpoint(t.Context()), txn.Commit())
		f.stop()
		f = start(t, f.disk, tiny)
		f.expect(def, slices.Concat(sequence(0, 3, "a"), sequence(3, 8, "b")))
		f.stop()
	})
}

func TestFailedMergeIsTriedAgainWithoutAnotherWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def := f.create("hashed")
		fsync := f.stall(".parquet")
		check(t, f.upsert(def, sequence(0, 20, "a")...), f.upsert(def, sequence(20, 40, "a")...))
		fsync <- syscall.ENOSPC
		close(fsync)
		time.Sleep(mergePause + time.Minute)
		if runs := f.table(def).runs; len(runs) != 1 || runs[0].inMemory() || f.files.Handles() != len(f.names(t, cacheDir)) {
			t.Fatalf("the runs are %+v, and %d files are open or mapped", runs, f.files.Handles())
		}
		if got := f.store.Activity(); got.Merges != 1 || got.MergedRows != 40 {
			t.Fatalf("the activity is %+v", got)
		}
		f.expect(def, sequence(0, 40, "a"))
		f.stop()
	})
}

func TestSteadyWriterLeavesFewRunsAndSparesTheLargest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := tiny
		limits.chunk.rows, limits.segment.rows, limits.log = 1000, 10_000, 1<<20
		f := start(t, newDisk(), limits)
		def := f.create("hashed")
		check(t, f.upsert(def, sequence(0, 60_000, "a")...))
		largest, random := f.table(def).runs[0].id, rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			id := random.Int64N(70_000)
			check(t, f.upsert(def, sequence(id, id+10, "b")...))
			synctest.Wait()
			if runs := f.table(def).runs; len(runs) > 6 || runs[0].id != largest {
				t.Fatalf("there are %d runs, and the first has %d rows", len(runs), runs[0].size().rows)
			}
		}
		f.stop()
	})
}

func TestLoadInOrderWritesEachRowOnce(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def, rows := f.create("searched"), sortRows(sequence(0, 500, "a"))
	written := make(chan string, 1000)
	f.files.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Create && bytes.HasSuffix([]byte(name), []byte(".parquet")) {
			written <- name
		}
		return nil
	})
	check(t, f.upsert(def, rows...))
	if runs := f.table(def).runs; len(runs) != 1 || len(runs[0].Parts) != 10 || len(written) != 10 {
		t.Fatalf("%d segments were written for %d runs", len(written), len(runs))
	}
	f.expect(def, rows)
}

func TestLoadLargerThanMemoryMakesOneRun(t *testing.T) {
	limits, d := tiny, newDisk()
	limits.segment.rows = 5000
	store, err := open(d.files, d.meta, memory.NewPool(4<<20), limits)
	check(t, err)
	db, err := store.Database(1)
	check(t, err)
	f := &fixture{disk: d, Database: db, t: t}
	defer f.stop()
	def := f.create("hashed")
	var rows []row
	for _, r := range sequence(0, 120_000, "") {
		r.note = string(bytes.Repeat([]byte{'a' + byte(r.id%26)}, 13+int(r.id%37)))
		rows = append(rows, r)
	}
	check(t, f.upsert(def, rows...))
	if f.expect(def, rows); len(f.table(def).runs) != 1 {
		t.Fatalf("there are %d runs", len(f.table(def).runs))
	}
}

func TestLoadNamesTheRowOfADuplicate(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(1000, 1001, "a")...))
	// The key is that of a row in the same piece, in another, and in the table.
	for _, id := range []int64{110, 7, 1000} {
		rows, txn := sequence(0, 300, "b"), f.Begin()
		rows[133] = sequence(id, id+1, "c")[0]
		_, err := f.write(txn, def, Fail, rows)
		txn.Rollback()
		if refusal, ok := errors.AsType[*DuplicateError](err); !ok || refusal.Row != 133 {
			t.Errorf("key %d: got %#v", id, err)
		}
	}
}

func TestStatsFollowEachWrite(t *testing.T) {
	limits := tiny
	limits.chunk.rows, limits.segment.rows = 1000, 5000
	f := start(t, newDisk(), limits)
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(0, 20_000, "a")...))
	f.stop()
	f = start(t, f.disk, limits)
	defer f.stop()
	check(t, f.upsert(f.def("hashed"), row{tenant: 9, id: -5, note: "b"}))
	for id, want := range map[catalog.ColumnID]float64{1: 4, 2: 20_001, 3: 1000, 4: 2} {
		stats, err := f.table(def).Stats(id)
		if err != nil || math.Abs(stats.Distinct-want) > want/15 || (stats.NullFraction > 0) != (id == 3) {
			t.Errorf("column %d: %+v, %v; want about %v values", id, stats, err, want)
		}
		if id == 2 && (stats.Min.Int() != -5 || stats.Max.Int() != 19_999) {
			t.Errorf("ids are from %v to %v", stats.Min, stats.Max)
		}
	}
}
