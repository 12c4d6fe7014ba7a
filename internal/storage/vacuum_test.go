package storage

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
)

func TestFullVacuumWaitsForTheSnapshotOfAWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t, newDisk(), tiny)
		defer f.stop()
		def, other, txn := f.create("hashed"), f.create("searched"), f.Begin()
		check(t, f.upsert(def, sequence(0, 100, "secret")...))
		_, err := f.write(txn, other, Replace, sequence(0, 100, "a"))
		check(t, err)
		own, err := txn.Latest(t.Context())
		check(t, err, txn.Commit(), f.upsert(def, sequence(0, 100, "public")...))
		vacuumed := make(chan error, 1)
		go func() { vacuumed <- f.Vacuum(t.Context(), []catalog.TableID{def.ID}, true) }()
		synctest.Wait()
		if len(vacuumed) > 0 {
			t.Error("the vacuum returned while a snapshot kept the old files")
		}
		own.Release()
		check(t, <-vacuumed)
	})
}

func TestFullVacuumReportsAFileThatStays(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(0, 40, "secret")...))
	old := f.names(t, f.dir+"/segments")[0]
	f.files.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Remove && name == old {
			return syscall.EIO
		}
		return nil
	})
	check(t, f.upsert(def, sequence(0, 40, "public")...))
	if err := f.Vacuum(t.Context(), nil, true); err == nil || !strings.Contains(err.Error(), old) {
		t.Errorf("got %v", err)
	}
	f.files.SetHook(nil)
	if check(t, f.Vacuum(t.Context(), nil, true)); slices.Contains(f.names(t, ""), old) {
		t.Error("the next vacuum left the file")
	}
}

func TestDroppedDatabaseLeavesNoFileOfAReplacedSegment(t *testing.T) {
	f := start(t, newDisk(), tiny)
	defer f.stop()
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(0, 40, "old")...))
	old := f.Snapshot()
	check(t, f.upsert(def, sequence(0, 40, "new")...), f.Vacuum(t.Context(), nil, false))
	check(t, f.store.DropDatabase(f.id))
	old.Release()
	if names := f.names(t, ""); len(names) > 0 {
		t.Fatalf("%v are left", names)
	}
}
