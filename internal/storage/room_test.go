package storage

import (
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
)

func TestChunksOfAllDatabasesShareOneLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := tiny
		limits.heap = 8 << 10
		f := start(t, newDisk(), limits)
		defer f.stop()
		var all []*fixture
		fill := func(most int64) {
			for range 30 {
				db, err := f.store.Database(uint64(100 + len(all)))
				check(t, err)
				g := &fixture{disk: f.disk, Database: db, t: t}
				all = append(all, g)
				check(t, g.upsert(g.create("hashed"), sequence(0, 20, "a")...))
				synctest.Wait()
				var bytes int64
				for _, g := range all {
					bytes += g.table(g.def("hashed")).heap
				}
				if bytes > most || bytes != f.store.chunkBytes.Load() {
					t.Fatalf("the chunks take %d bytes, and count as %d", bytes, f.store.chunkBytes.Load())
				}
			}
		}
		fill(limits.heap)

		// A locked table cannot be flushed.
		var holders []*Txn
		f.store.relieving.Store(true)
		fill(2*limits.heap + 2<<10)
		for _, g := range all {
			holders = append(holders, g.Begin())
			check(t, holders[len(holders)-1].Lock(t.Context(), g.def("hashed")))
		}
		f.store.tasks.start(f.store.relieve)
		time.Sleep(time.Minute)
		for _, txn := range holders {
			txn.Rollback()
		}
		if time.Sleep(time.Minute); f.store.chunkBytes.Load() > limits.heap {
			t.Fatalf("%d bytes stay", f.store.chunkBytes.Load())
		}
		for _, g := range all {
			g.expect(g.def("hashed"), sequence(0, 20, "a"))
			check(t, f.store.DropDatabase(g.id))
		}
		if bytes := f.store.chunkBytes.Load(); bytes != 0 {
			t.Fatalf("%d bytes are counted for no database", bytes)
		}
	})
}

func TestCacheGivesWayOnAFullDisk(t *testing.T) {
	limits := tiny
	limits.log = 1 << 30
	f := start(t, newDisk(), limits)
	defer f.stop()
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(0, 500, "a")...))
	f.files.SetFree(0)
	f.files.SetHook(func(action blobtest.Action, name string) error {
		if action != blobtest.Write || f.files.Free() > 0 {
			return nil
		}
		if strings.HasPrefix(name, cacheDir) {
			t.Errorf("%s was written to a full disk", name)
		}
		return syscall.ENOSPC
	})
	check(t, f.upsert(def, sequence(500, 501, "a")...))
	if f.expect(def, sequence(0, 501, "a")); f.files.Free() <= 0 {
		t.Fatal("reading filled the disk again")
	}
}
