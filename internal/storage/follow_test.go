package storage

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// pair returns the writer and a follower of a database with one empty table.
func pair(t testing.TB, limits limits) (writer, follower *testNode, def *catalog.Table) {
	c := newCluster(t, limits, 2)
	writer, follower = c.nodes[0], c.nodes[1]
	check(t, writer.takeOver())
	return writer, follower, writer.create("searched")
}

// roomy limits leave the log and the chunks alone for a while.
func roomy() limits {
	l := tinyShared()
	l.chunk, l.segment, l.log, l.objects, l.heap = size{1 << 16, 16 << 20}, size{1 << 20, 64 << 20}, 32<<20, 1024, 64<<20
	return l
}

// count counts a node's requests of one kind for names with a suffix.
func (n *testNode) count(kind blobtest.Action, suffix string) *atomic.Int64 {
	requests := new(atomic.Int64)
	n.bucket.SetHook(func(action blobtest.Action, name string) error {
		if action == kind && strings.HasSuffix(name, suffix) {
			requests.Add(1)
		}
		return nil
	})
	return requests
}

func TestFollowerThatKeepsUpReadsNothing(t *testing.T) {
	writer, follower, def := pair(t, roomy())
	defer writer.cluster.stop()
	rows := sequence(0, 2000, "old")
	check(t, writer.upsert(def, rows...))
	follower.expectRows(rows)
	reads := follower.count(blobtest.Open, "")
	for i := range 300 {
		rows[i*5].note = "new"
		check(t, writer.upsert(def, rows[i*5]))
		follower.latest().Release()
	}
	follower.expectRows(rows)
	if runs := len(follower.durable.Load().tables[0].runs); reads.Load() > 0 || runs > 5 {
		t.Fatalf("the follower has read %d objects, and has %d runs", reads.Load(), runs)
	}
}

func TestFollowerKeepsColumnsAcrossCheckpoints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		writer, follower, def := pair(t, roomy())
		defer writer.cluster.stop()
		check(t, writer.upsert(def, sequence(0, 100, "a")...), writer.Checkpoint(t.Context()))
		follower.expectRows(sequence(0, 100, "a"))
		reads := follower.count(blobtest.Open, ".parquet")
		check(t, writer.deleteID(def, 99), writer.Checkpoint(t.Context()), writer.Checkpoint(t.Context()))
		time.Sleep(time.Minute) // The writer forgets its latest objects.
		if follower.expectRows(sequence(0, 99, "a")); reads.Load() > 0 {
			t.Fatalf("segments were read %d more times", reads.Load())
		}
	})
}

func (f *fixture) deleteID(def *catalog.Table, id int64) error {
	txn := f.Begin()
	defer txn.Rollback()
	if err := f.delete(txn, def, func(r row) bool { return r.id == id }); err != nil {
		return err
	}
	return txn.Commit()
}

func TestReadersShareQuestions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		writer, follower, _ := pair(t, roomy())
		defer writer.cluster.stop()
		follower.readers.turn <- struct{}{}
		var readers sync.WaitGroup
		for range 32 {
			readers.Go(func() { follower.latest().Release() })
		}
		synctest.Wait()
		<-follower.readers.turn
		if readers.Wait(); writer.cluster.questions.Load() != 1 {
			t.Fatalf("%d questions were asked", writer.cluster.questions.Load())
		}
	})
}

func TestTakeOverReadsFewObjects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := roomy()
		limits.objects = 64
		writer, follower, def := pair(t, limits)
		defer writer.cluster.stop()
		rows := sequence(0, 500, "a")
		for _, r := range rows {
			check(t, writer.upsert(def, r))
			synctest.Wait()
		}
		follower.bucket.SetHook(func(action blobtest.Action, _ string) error {
			if action == blobtest.Open {
				time.Sleep(time.Second)
			}
			return nil
		})
		began := time.Now()
		if check(t, follower.takeOver()); time.Since(began) > 4*time.Second {
			t.Fatalf("the take-over needed %v of requests, one after another", time.Since(began))
		}
		follower.expectRows(rows)
	})
}

func TestPinOutlivesHandOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, next, def := pair(t, roomy())
		c := old.cluster
		defer c.stop()
		check(t, old.upsert(def, sequence(0, 100, "a")...), old.Checkpoint(t.Context()))
		_, release, err := old.store.Image()
		check(t, err, next.takeOver(), next.upsert(next.def("searched"), sequence(0, 100, "b")...), next.Vacuum(t.Context(), nil, false))
		later := segmentName(7, c.epoch+1, 1)
		check(t, c.bucket.PutIfAbsent(later, nil))
		for _, want := range []int{3, 2} {
			time.Sleep(time.Second)
			if names := c.stored(segmentsDir(7)); len(names) != want || names[0] != later {
				t.Fatalf("the segments are %v, want %d with a later epoch's", names, want)
			}
			release()
			release = func() {}
		}
	})
}

func TestFollowerShedsChunks(t *testing.T) {
	for name, idle := range map[string]time.Duration{"idle": -1, "busy": time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			writer, _, def := pair(t, roomy())
			c := writer.cluster
			defer c.stop()
			c.limits.heap, c.limits.idle = 100, idle
			follower := c.join(&blobtest.Store{})
			check(t, writer.upsert(def, sequence(0, 100, "a")...))
			check(t, follower.catchUp(t.Context()))
			time.Sleep(time.Minute)
			flushed := writer.store.chunkBytes.Load() == 0
			if bytes := follower.store.chunkBytes.Load(); bytes > 0 || flushed != (name == "busy") {
				t.Fatalf("the %s follower has %d bytes of chunks, and the writer has flushed: %t", name, bytes, flushed)
			}
		})
	}
}

func TestTransactionEndsWithItsTerm(t *testing.T) {
	first, second, def := pair(t, tinyShared())
	defer first.cluster.stop()
	txn := first.Begin()
	defer txn.Rollback()
	_, err := first.write(txn, def, Replace, sequence(0, 3, "lost"))
	check(t, err, second.takeOver(), second.upsert(second.def("searched"), sequence(0, 3, "kept")...), first.takeOver())
	if _, err := txn.Latest(t.Context()); !errors.Is(err, ErrNotWriter) {
		t.Fatalf("its snapshot gave %v", err)
	}
	if err := txn.Commit(); !errors.Is(err, ErrNotWriter) {
		t.Fatalf("its commit gave %v", err)
	}
	second.expectRows(sequence(0, 3, "kept"))
}

func TestLockWaitEndsWithTheTerm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		writer, _, def := pair(t, roomy())
		defer writer.cluster.stop()
		holder := writer.Begin()
		defer holder.Rollback()
		check(t, holder.Lock(t.Context(), def))
		time.AfterFunc(time.Second, func() { writer.store.Resign(7) })
		if err := writer.upsert(def, row{id: 1}); !errors.Is(err, ErrNotWriter) {
			t.Fatalf("got %v", err)
		}
	})
}

func TestLateUploadIsSwept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, next, _ := pair(t, roomy())
		c := next.cluster
		defer c.stop()
		check(t, next.takeOver())
		time.Sleep(lateUploads / 2)
		check(t, c.bucket.PutIfAbsent(segmentName(7, c.epoch-1, 1), nil))
		if time.Sleep(lateUploads); len(c.stored(segmentsDir(7))) > 0 {
			t.Fatal("it is still there")
		}
	})
}

func TestHandOverKeepsIdentitiesAndDropsTemporaries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, next, _ := pair(t, roomy())
		defer old.cluster.stop()
		next.latest().Release()
		txn := old.Begin()
		check(t, txn.Alter(t.Context(), func(d *catalog.Database) (*catalog.Database, error) {
			d, _ = d.CreateTemporarySchema()
			return withSequence(d)
		}), txn.Commit())
		next.latest().Release()
		given := draw(t, old.Database, 5)
		check(t, next.takeOver())
		synctest.Wait()
		v := next.durable.Load()
		if first := draw(t, next.Database, 1); first <= given || len(v.catalog.Schemas) != 1 {
			t.Fatalf("the next value after %d is %d, and the schemas are %v", given, first, v.catalog.Schemas)
		}
	})
}

func TestWriterYieldsOnlyToNodeThatReachesBucket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		writer, other, def := pair(t, roomy())
		defer writer.cluster.stop()
		cut := func(blobtest.Action, string) error { return syscall.ECONNREFUSED }
		writer.bucket.SetHook(cut)
		other.bucket.SetHook(cut)
		for _, stays := range []bool{true, false} {
			err := writer.upsert(def, row{id: 1})
			if synctest.Wait(); !pgerr.Is(err, pgerr.IOError) || writer.IsWriter() != stays {
				t.Fatalf("got %v, and the writer has stayed: %t", err, !stays)
			}
			other.bucket.SetHook(nil)
		}
	})
}

func FuzzMessages(f *testing.F) {
	position := wal.Position{Number: 3, Sum: 4}
	f.Add(question{position, 5}.encode())
	f.Add(answer{position, [][]byte{{1}, {}}}.encode())
	f.Add(notice{noticeUnused, position, []uint64{1, 1 << 63}}.encode())
	f.Fuzz(func(t *testing.T, encoded []byte) {
		_, badQuestion := decodeQuestion(encoded)
		_, badAnswer := decodeAnswer(encoded)
		_, badNotice := decodeNotice(encoded)
		for _, err := range []error{badQuestion, badAnswer, badNotice} {
			if err != nil && !pgerr.Is(err, pgerr.ProtocolViolation) {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkFollow(b *testing.B) {
	writer, follower, def := pair(b, roomy())
	defer writer.cluster.stop()
	rows := sequence(0, 60_000, "a")
	check(b, writer.upsert(def, rows...))
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			follower.latest().Release()
		}
	})
	b.Run("after an upsert", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			b.StopTimer()
			check(b, writer.upsert(def, rows[i*7919%len(rows)]))
			b.StartTimer()
			follower.latest().Release()
		}
	})
}
