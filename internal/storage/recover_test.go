package storage

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
	"github.com/terrace/terrace/internal/types"
)

func TestEmptiedChunkDoesNotOutliveAChangeOfType(t *testing.T) {
	limits := tiny
	limits.log = 1 << 30
	f := start(t, newDisk(), limits)
	def, txn := f.create("hashed"), f.Begin()
	check(t, f.upsert(def, sequence(0, 5, "a")...))
	check(t, f.delete(txn, def, func(row) bool { return true }), txn.Commit())
	check(t, txn.Alter(t.Context(), altering(def, func(t *catalog.Table) { t.Columns[2].Type = types.Of(types.Text) })), txn.Commit())
	for range 2 {
		f.stop()
		f = start(t, f.disk, limits)
		f.expect(def, nil)
		check(t, f.writeManifest(t.Context()))
	}
	f.stop()
}

func TestDatabaseThatTheMetadataLacksIsNotSwept(t *testing.T) {
	f, _, _ := stored(t)
	delete(f.meta.entries, pointerKey(f.id))
	before := f.names(t, "")
	_, err := open(f.files, f.meta, memory.NewPool(1<<20), tiny)
	if !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), f.dir) || !slices.Equal(before, f.names(t, "")) {
		t.Fatalf("got %v, and %v became %v", err, before, f.names(t, ""))
	}
}

func TestUnfinishedCreationsAndDropsAreSwept(t *testing.T) {
	f, _, _ := stored(t)
	f = start(t, f.disk, tiny)
	_, err := f.store.Database(8)
	check(t, err)
	delete(f.meta.entries, pointerKey(8))
	f.files.SetHook(func(blobtest.Action, string) error { return syscall.EIO })
	if f.store.DropDatabase(f.id) == nil {
		t.Fatal("the drop did not report the files that it left")
	}
	f.stop()
	for range 2 {
		store, err := open(f.files, f.meta, memory.NewPool(1<<20), tiny)
		check(t, err)
		check(t, store.Close())
	}
	if names, keys := f.names(t, ""), slices.Collect(maps.Keys(f.meta.entries)); len(names) > 0 || len(keys) != 1 {
		t.Fatalf("%v and %v are left", names, keys)
	}
}

func TestLogThatLostItsEndAfterAShutdownIsRefused(t *testing.T) {
	for kind, damage := range map[string]func(log []byte, at int) []byte{
		"cut":     func(log []byte, at int) []byte { return log[:at] },
		"zeroed":  func(log []byte, at int) []byte { return append(log[:at:at], make([]byte, len(log)-at)...) },
		"garbled": func(log []byte, at int) []byte { return append(log[:at:at], strings.Repeat("?", len(log)-at)...) },
	} {
		f, def, want := stored(t)
		end := f.term.Load().file.End()
		name := wal.FileName(logDir(f.id), end.Number)
		sound, err := blob.Get(f.files, name)
		check(t, err)
		// A record may end in zeros.
		for at := wal.EmptySize; at < len(bytes.TrimRight(sound[:end.Offset], "\x00")); at += 7 {
			check(t, blob.Put(f.files, name, damage(sound, at)))
			if _, err := open(f.files, f.meta, memory.NewPool(1<<20), tiny); !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), name) {
				t.Fatalf("%s from byte %d: got %v", kind, at, err)
			}
		}
		// What follows the last commit may go.
		check(t, blob.Put(f.files, name, damage(sound, int(end.Offset))))
		f = start(t, f.disk, tiny)
		f.expect(def, want)
		f.stop()
	}
}
