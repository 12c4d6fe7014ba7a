package storage

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
)

func TestLateUploadDoesNotOutliveAFullVacuum(t *testing.T) {
	for _, suffix := range []string{".parquet", ".manifest"} {
		for _, away := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) { testLateUpload(t, suffix, away) })
		}
	}
}

// testLateUpload holds an upload of the writer back, while its successor deletes all
// rows and vacuums. A node that is away is not waited for.
func testLateUpload(t *testing.T, suffix string, away bool) {
	old, next, def := pair(t, roomy())
	c := old.cluster
	defer c.stop()
	check(t, old.upsert(def, sequence(0, 10, "secret")...))
	var late atomic.Value
	var arrived atomic.Bool
	old.bucket.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Create && strings.HasSuffix(name, suffix) {
			late.Store(name)
			time.Sleep(10 * time.Second)
			arrived.Store(true)
		}
		return nil
	})
	go func() { _ = old.Checkpoint(t.Context()) }()
	synctest.Wait()
	old.away.Store(away)

	check(t, next.takeOver())
	txn := next.Begin()
	check(t, next.delete(txn, next.def("searched"), func(row) bool { return true }), txn.Commit(), next.Vacuum(t.Context(), nil, true))
	if arrived.Load() == away {
		t.Errorf("%s: the vacuum has waited: %t", suffix, away)
	}
	if away {
		time.Sleep(11 * time.Second)
	}
	if name := late.Load().(string); slices.Contains(c.stored(databasesDir), name) {
		t.Errorf("%s is left", name)
	}
}
