package storage

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
)

func TestDirectoryServesOneKindOfStore(t *testing.T) {
	options := Options{Memory: memory.NewPool(64 << 20)}
	defer options.Memory.Close()
	shared := Shared{Files: blobtest.NewBucket(), Meta: newDisk().meta, Cluster: &testNode{}}
	single, node := t.TempDir(), t.TempDir()
	s, err := Open(single, options)
	check(t, err, s.Close())
	s, err = OpenShared(node, shared, options)
	check(t, err, s.Close())

	_, asNode := OpenShared(single, shared, options)
	_, asSingle := Open(node, options)
	if !pgerr.Is(asNode, pgerr.ObjectNotInPrerequisiteState) || !pgerr.Is(asSingle, pgerr.ObjectNotInPrerequisiteState) {
		t.Fatalf("got %v and %v", asNode, asSingle)
	}
	if _, err := os.Stat(filepath.Join(single, identityFile)); err == nil {
		t.Fatal("a refusal has changed the directory")
	}
}

func TestBucketAndMetadataMustMatch(t *testing.T) {
	a, _, _ := pair(t, tinyShared())
	b, _, _ := pair(t, tinyShared())
	a.cluster.stop()
	b.cluster.stop()
	for name, shared := range map[string]Shared{
		"empty bucket":   {Files: blobtest.NewBucket(), Meta: a.meta},
		"empty metadata": {Files: a.bucket, Meta: newDisk().meta},
		"two clusters":   {Files: a.bucket, Meta: b.meta},
	} {
		if _, err := openShared(&blobtest.Store{}, shared, nil, tiny); !pgerr.Is(err, pgerr.DataCorrupted) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCacheIsWarmOnlyInItsOwnCluster(t *testing.T) {
	n, _, def := pair(t, roomy())
	check(t, n.upsert(def, sequence(0, 10, "a")...), n.Checkpoint(t.Context()))
	image, release, err := n.store.Image()
	// A restored cluster has segments with the same ids.
	other := newCluster(t, roomy(), 0)
	check(t, err, RestoreShared(t.Context(), other.bucket, other.meta, image))
	release()
	n.cluster.stop()
	for _, c := range []*testCluster{n.cluster, other} {
		restarted := c.join(n.files)
		reads := restarted.count(blobtest.Open, ".parquet")
		if restarted.expectRows(sequence(0, 10, "a")); (reads.Load() > 0) != (c == other) {
			t.Errorf("segments were read %d times", reads.Load())
		}
		c.stop()
	}
}

func TestImageMovesBetweenClusterAndMachine(t *testing.T) {
	writer, follower, def := pair(t, tinyShared())
	defer writer.cluster.stop()
	rows := sequence(0, 210, "a")
	check(t, writer.upsert(def, rows[:200]...), writer.upsert(def, rows[200:]...))
	image, release, err := follower.store.Image()
	check(t, err)
	defer release()

	dir, pool := t.TempDir(), memory.NewPool(64<<20)
	defer pool.Close()
	check(t, Restore(t.Context(), dir, image))
	single, err := Open(dir, Options{Memory: pool})
	check(t, err)
	defer single.Close()
	image, release, err = single.Image()
	check(t, err)
	defer release()

	c := newCluster(t, tinyShared(), 0)
	defer c.stop()
	check(t, RestoreShared(t.Context(), c.bucket, c.meta, image))
	if err := RestoreShared(t.Context(), c.bucket, c.meta, image); !pgerr.Is(err, pgerr.DuplicateFile) {
		t.Fatalf("a second restore gave %v", err)
	}
	c.join(&blobtest.Store{}).expectRows(rows)
}

func TestDropReachesEveryNode(t *testing.T) {
	writer, follower, def := pair(t, tinyShared())
	c := writer.cluster
	defer c.stop()
	check(t, writer.upsert(def, sequence(0, 200, "a")...))
	follower.expectRows(sequence(0, 200, "a"))
	check(t, follower.store.DropDatabase(7))
	left := append(c.stored(databasesDir), append(writer.names(t, cacheDir), follower.names(t, cacheDir)...)...)
	if pointers, _ := c.meta.entries.List(pointerPrefix); len(left)+len(pointers) > 0 || writer.IsWriter() {
		t.Fatalf("%v and %v are left", left, pointers)
	}
}

func TestLoadKeepsScratchOnLocalDisk(t *testing.T) {
	writer, follower, def := pair(t, tinyShared())
	defer writer.cluster.stop()
	// A load moves its pieces to disk once a third of the memory is in use.
	arena := writer.store.memory.NewArena()
	new(memory.Buffer[byte]).Make(arena, int(writer.store.memory.Limit()/3)+1)
	scratch := make(chan string, 100)
	writer.files.SetHook(func(action blobtest.Action, name string) error {
		if action == blobtest.Create && strings.HasPrefix(name, scratchDir) {
			scratch <- name
		}
		return nil
	})
	uploads := writer.count(blobtest.Create, ".parquet")
	check(t, writer.upsert(def, sequence(0, 200, "a")...))
	arena.Release()
	follower.expectRows(sequence(0, 200, "a"))
	segments, left := len(writer.durable.Load().segments.parts), writer.names(t, scratchDir)
	if len(scratch) == 0 || uploads.Load() != int64(segments) || len(left) > 0 {
		t.Fatalf("%d pieces, %d uploads for %d segments, and %v is left", len(scratch), uploads.Load(), segments, left)
	}
}

// A dyingImage ends its goroutine, as a crash would, once a segment is written.
type dyingImage struct{ DatabaseImage }

func (d dyingImage) WriteSegment(w io.Writer, id uint64) error {
	if id != d.Segments()[0] {
		runtime.Goexit()
	}
	return d.DatabaseImage.WriteSegment(w, id)
}

func TestDeadRestoreIsSwept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, _, def := pair(t, tinyShared())
		c := n.cluster
		defer c.stop()
		check(t, n.upsert(def, sequence(0, 200, "a")...))
		image, release, err := n.store.Image()
		check(t, err, n.store.RestoreDatabase(t.Context(), 8, image.Databases[7]))
		defer release()
		go func() { t.Error(n.store.RestoreDatabase(t.Context(), 9, dyingImage{image.Databases[7]})) }()
		for _, kept := range []bool{true, false} {
			time.Sleep(restoreTime * 2 / 3)
			ids := c.join(&blobtest.Store{}).store.DatabaseIDs()
			if left := c.stored(databaseDir(9)); (len(left) > 0) != kept || !slices.Equal(ids, []uint64{7, 8}) {
				t.Fatalf("the databases are %v, and the restore has left %v", ids, left)
			}
		}
	})
}
