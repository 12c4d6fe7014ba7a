package storage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
)

func TestDirectoryHasOneOwnerAndNeedsItsMetadata(t *testing.T) {
	dir, options := filepath.Join(t.TempDir(), "data"), Options{Memory: memory.NewPool(64 << 20)}
	store, err := Open(dir, options)
	check(t, err)
	for _, id := range []uint64{1, 2} {
		_, err = store.Database(id)
		check(t, err)
	}
	if _, err := Open(dir, options); !pgerr.Is(err, pgerr.ObjectInUse) {
		t.Fatalf("a second owner got %v", err)
	}
	check(t, store.DropDatabase(1), store.Close())

	metaPath := filepath.Join(dir, metaFile)
	check(t, os.Rename(metaPath, metaPath+".away"))
	before, _ := blob.Dir(dir).List("")
	_, err = Open(dir, options)
	if after, _ := blob.Dir(dir).List(""); !pgerr.Is(err, pgerr.DataCorrupted) || !slices.Equal(before, after) {
		t.Fatalf("without metadata: %v, and %v became %v", err, before, after)
	}

	check(t, os.Rename(metaPath+".away", metaPath))
	store, err = Open(dir, options)
	check(t, err)
	if ids := store.DatabaseIDs(); !slices.Equal(ids, []uint64{2}) {
		t.Fatalf("the databases are %v", ids)
	}
	check(t, store.Close())
}

// stored returns a closed store with segments, and a log that deletes from them.
func stored(t testing.TB) (*fixture, *catalog.Table, []row) {
	f := start(t, newDisk(), limits{chunk: tiny.chunk, segment: tiny.segment, log: 1 << 30, heap: tiny.heap, cache: tiny.cache})
	def := f.create("hashed")
	check(t, f.upsert(def, sequence(0, 200, "old")...), f.Checkpoint(t.Context()))
	check(t, f.upsert(def, sequence(195, 205, "new")...), f.upsert(def, sequence(200, 210, "new")...))
	f.stop()
	return f, def, slices.Concat(sequence(0, 195, "old"), sequence(195, 210, "new"))
}

func TestStartReadsNoSegmentAndTheCacheIsSafeToDelete(t *testing.T) {
	f, def, want := stored(t)
	check(t, f.files.Remove(cacheDir))
	f.files.SetHook(func(_ blobtest.Action, name string) error {
		if !strings.Contains(name, "/log/") {
			t.Errorf("start-up touched %s", name)
		}
		return nil
	})
	f = start(t, f.disk, tiny)
	defer f.stop()
	f.files.SetHook(nil)
	f.expect(def, want)
}

func TestDamageIsReportedWithItsFile(t *testing.T) {
	damages := map[string]func(*blobtest.Store, string, []byte) error{
		"missing": func(files *blobtest.Store, name string, _ []byte) error { return files.Remove(name) },
		"changed": func(files *blobtest.Store, name string, data []byte) error {
			data[40] ^= 1
			return blob.Put(files, name, data)
		},
	}
	for _, suffix := range []string{".manifest", ".log", ".parquet"} {
		for kind, damage := range damages {
			f, def, _ := stored(t)
			names := f.names(t, databasesDir)
			name := names[slices.IndexFunc(names, func(n string) bool { return strings.HasSuffix(n, suffix) })]
			data, err := blob.Get(f.files, name)
			check(t, err, damage(f.files, name, data), f.files.Remove(cacheDir))

			store, err := open(f.files, f.meta, memory.NewPool(1<<20), tiny)
			if err == nil {
				s := store.databases[f.id].Snapshot()
				_, err = scan(s.Table(def.ID))
				s.Release()
				check(t, store.Close())
			}
			if err == nil || !strings.Contains(err.Error(), name) || len(f.names(t, databasesDir)) < len(names)-1 {
				t.Errorf("%s %s: %v", kind, name, err)
			}
		}
	}
}

func TestDroppedDatabaseLeavesNoFile(t *testing.T) {
	f, _, _ := stored(t)
	f = start(t, f.disk, tiny)
	defer f.stop()
	check(t, f.store.DropDatabase(f.id))
	if names := f.names(t, ""); len(names) > 0 {
		t.Fatalf("%v are left", names)
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	f, def, _ := stored(t)
	f = start(t, f.disk, tiny)
	defer f.stop()
	// The race detector makes pools drop some of what they are given.
	if allocations := testing.AllocsPerRun(100, func() {
		s := f.Snapshot()
		for _, run := range s.Table(def.ID).Runs() {
			if _, err := run.Parts[0].Column(2); err != nil {
				t.Fatal(err)
			}
		}
		s.Release()
	}); allocations >= 1 {
		t.Fatalf("a read allocates %v times", allocations)
	}
}

func FuzzReplay(f *testing.F) {
	stopped, _, _ := stored(f)
	running := start(f, stopped.disk, tiny)
	v := running.durable.Load()
	record, err := appendChanges(nil, &catalog.Database{}, v.catalog, []change{{id: v.tables[0].def.ID, after: v.tables[0]}})
	check(f, err)
	running.stop()
	f.Add(record)
	f.Fuzz(func(t *testing.T, record []byte) {
		r := newReplay(&version{catalog: &catalog.Database{}})
		if r.apply(record) != nil {
			return
		}
		for _, table := range r.tables {
			for i := 1; i < len(table.runs); i++ {
				if table.runs[i-1].to > table.runs[i].from {
					t.Fatal("accepted runs that overlap")
				}
			}
		}
	})
}
