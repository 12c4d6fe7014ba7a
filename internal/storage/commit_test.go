package storage

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// stall makes each fsync of a file with a suffix wait for a result on the channel
// that it returns, or for that to be closed.
func (f *fixture) stall(suffix string) chan<- error {
	results := make(chan error)
	f.files.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Sync && strings.HasSuffix(name, suffix) {
			return <-results
		}
		return nil
	})
	return results
}

func (f *fixture) expect(def *catalog.Table, want []row) {
	f.t.Helper()
	if got := f.rows(def); !slices.Equal(got, sortRows(want)) {
		f.t.Fatalf("got\n%v\nwant\n%v", got, want)
	}
}

// queue starts an upsert, and returns when that can go no further.
func (f *fixture) queue(def *catalog.Table, rows ...row) <-chan error {
	result := make(chan error, 1)
	go func() { result <- f.upsert(def, rows...) }()
	synctest.Wait()
	return result
}

func TestQueuedCommitsShareAnFsyncAndShowOnlyAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def, rows := f.create("hashed"), sequence(0, 4, "a")
		fsync := f.stall(".log")
		var results []<-chan error
		for _, r := range rows {
			results = append(results, f.queue(def, r))
		}
		f.expect(def, nil)
		fsync <- nil
		check(t, <-results[0])
		f.expect(def, rows[:1])
		fsync <- nil
		check(t, <-results[1], <-results[2], <-results[3])
		f.expect(def, rows)
		f.stop()
	})
}

func TestABurstOfShortCommitsLeavesFewRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def, rows := f.create("hashed"), sequence(0, 4*burstRuns, "a")
		fsync := f.stall(".log")
		var results []<-chan error
		for _, r := range rows {
			results = append(results, f.queue(def, r))
		}
		fsync <- nil
		fsync <- nil
		for _, result := range results {
			check(t, <-result)
		}
		f.expect(def, rows)
		if runs := len(f.durable.Load().table(def.ID).runs); runs > burstRuns {
			t.Errorf("the table has %d runs", runs)
		}
		f.stop()
	})
}

func TestFailedCommitTakesThoseThatReadIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def := f.create("hashed")
		check(t, f.upsert(def, sequence(0, 5, "kept")...))
		fsync := f.stall(".log")
		first, second := f.queue(def, sequence(0, 2, "lost")...), f.queue(def, sequence(1, 7, "lost")...)
		open := f.Begin()
		_, err := f.write(open, def, Replace, sequence(2, 3, "lost"))
		check(t, err)

		fsync <- syscall.ENOSPC
		for _, err := range []error{<-first, <-second, open.Commit()} {
			if !pgerr.Is(err, pgerr.DiskFull) {
				t.Fatalf("got %v", err)
			}
		}
		close(fsync)
		check(t, f.upsert(def, sequence(5, 6, "kept")...))
		f.expect(def, sequence(0, 6, "kept"))
		f.stop()
		f = start(t, f.disk, tiny)
		f.expect(def, sequence(0, 6, "kept"))
		f.stop()
	})
}

func TestRefusalWaitsForWhatItRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def, rows := f.create("hashed"), sequence(1, 2, "a")
		fsync := f.stall(".log")
		first := f.queue(def, rows...)
		var answered atomic.Bool
		go func() {
			txn := f.Begin()
			_, err := f.write(txn, def, Fail, rows)
			if want := "Key (tenant, id)=(1, 1) already exists."; pgerr.From(err).Detail != want {
				t.Errorf("got %+v", err)
			}
			txn.Rollback()
			answered.Store(true)
		}()
		if synctest.Wait(); answered.Load() {
			t.Fatal("a duplicate of a row that is not durable was reported")
		}
		close(fsync)
		check(t, <-first)
		synctest.Wait()
		f.stop()
	})
}

func TestWriterOfADroppedTableIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		def, txn := f.create("hashed"), f.Begin()
		check(t, txn.Alter(t.Context(), func(d *catalog.Database) (*catalog.Database, error) { return d.DropTable(def.ID) }))
		result := f.queue(def, sequence(0, 200, "a")...)
		check(t, txn.Commit())
		if err := <-result; !pgerr.Is(err, pgerr.UndefinedTable) {
			t.Fatalf("got %v", err)
		}
		if names := f.names(t, f.dir+"/segments"); len(names) > 0 {
			t.Fatalf("the load left %v", names)
		}
		f.stop()
	})
}

// Each writer owns a tenant, and replaces all its rows in both tables at once.
func TestConcurrentWritersReadersAndMerges(t *testing.T) {
	const writers, rounds = 3, 150
	f := start(t, newDisk(), tiny)
	defs := []*catalog.Table{f.create("hashed"), f.create("searched")}
	generation := func(tenant, round int64) (rows []row) {
		for id := range 5 + tenant*12 {
			rows = append(rows, row{tenant: tenant, id: id, at: round})
		}
		return rows
	}
	replace := func(rows []row) error {
		txn, first := f.Begin(), rand.IntN(2)
		defer txn.Rollback()
		for _, def := range []*catalog.Table{defs[first], defs[1-first]} {
			if _, err := f.write(txn, def, Replace, rows); err != nil {
				return err
			}
		}
		return txn.Commit()
	}
	var running atomic.Int32
	var all sync.WaitGroup
	var want []row
	for tenant := range int64(writers) {
		running.Add(1)
		want = append(want, generation(tenant, rounds)...)
		all.Go(func() {
			defer running.Add(-1)
			for round := int64(1); round <= rounds; {
				if err := replace(generation(tenant, round)); err == nil {
					round++
				} else if !pgerr.Is(err, pgerr.DeadlockDetected) {
					t.Error(err)
					return
				}
			}
		})
	}
	all.Go(func() {
		for i := 0; running.Load() > 0; i++ {
			if err := errors.Join(f.Checkpoint(t.Context()), f.Vacuum(t.Context(), nil, i%2 == 0)); err != nil {
				t.Error(err)
			}
		}
	})
	for running.Load() > 0 {
		s := f.Snapshot()
		a, errA := scan(s.Table(defs[0].ID))
		b, errB := scan(s.Table(defs[1].ID))
		s.Release()
		if errA != nil || errB != nil || !slices.Equal(a, b) {
			t.Errorf("one snapshot has\n%v, %v\n%v, %v", a, errA, b, errB)
			break
		}
	}
	all.Wait()
	f.expect(defs[0], want)
	crashed := start(t, f.crash(rand.New(rand.NewPCG(1, 1))), tiny)
	crashed.expect(defs[0], want)
	crashed.expect(defs[1], want)
	crashed.stop()
	f.stop()
}

func TestLoadSeesWhatWasWrittenWhileItWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		defer f.stop()
		def, txn := f.create("hashed"), f.Begin()
		check(t, f.upsert(def, sequence(0, 300, "first")...), f.delete(txn, def, func(r row) bool { return r.id%10 == 0 }))
		_, err := f.write(txn, def, Replace, sequence(290, 310, "second"))
		loaded := f.queue(def, sequence(100, 305, "third")...)
		check(t, err, txn.Commit(), <-loaded)
		first := slices.DeleteFunc(sequence(0, 100, "first"), func(r row) bool { return r.id%10 == 0 })
		f.expect(def, slices.Concat(first, sequence(100, 305, "third"), sequence(305, 310, "second")))
	})
}
