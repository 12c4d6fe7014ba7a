package blob_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
)

// What every implementation must do. Each test gets an empty one.
var (
	filesContract = map[string]func(*testing.T, blob.Files){
		"commit": fileAppearsOnlyWhenCommitted, "read": readsAnyRange, "list": listsInOrder,
	}
	bucketContract = map[string]func(*testing.T, blob.Bucket){
		"race": oneRacingPutWins, "repeat": putKnowsItsOwnFile, "replace": readerNeverMixesFiles,
	}
)

func TestDiskContract(t *testing.T) {
	for name, test := range filesContract {
		t.Run(name, func(t *testing.T) { eachDisk(t, func(t *testing.T, disk blob.Disk) { test(t, disk) }) })
	}
}

func TestMemoryBucketContract(t *testing.T) {
	testBucket(t, func(*testing.T) blob.Bucket { return blobtest.NewBucket() })
}

func testBucket(t *testing.T, open func(*testing.T) blob.Bucket) {
	for name, test := range filesContract {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
	for name, test := range bucketContract {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func expectFiles(t *testing.T, store blob.Files, dir string, want ...blob.Info) {
	t.Helper()
	if got, err := store.List(dir); err != nil || !slices.Equal(got, want) {
		t.Fatalf("under %q are %v, %v; want %v", dir, got, err, want)
	}
}

func fileAppearsOnlyWhenCommitted(t *testing.T, store blob.Files) {
	w, err := store.Create("a/b/aborted")
	check(t, err)
	_, err = w.Write([]byte("x"))
	check(t, err)
	if _, err := store.Open("a/b/aborted"); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("opening an uncommitted file: %v", err)
	}
	w.Abort()
	const odd = "ab +%2F&é"
	check(t, blob.Put(store, "a/b/c", []byte("old")), blob.Put(store, "a/b/c", []byte("newer")), blob.Put(store, odd, nil))
	expectFiles(t, store, "a", blob.Info{Name: "a/b/c", Size: 5})
	check(t, store.Remove("a"), store.Remove("missing"), store.Delete("missing"), store.Delete())
	expectFiles(t, store, "", blob.Info{Name: odd})
	check(t, store.Remove(odd))
	expectFiles(t, store, "")
}

func readsAnyRange(t *testing.T, store blob.Files) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 64 << 10, 64<<10 + 1, 16<<20 + 1} {
		want := noise(size)
		check(t, blob.Put(store, "file", want))
		if got, err := blob.Get(store, "file"); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes for %d: %v", len(got), size, err)
		}
		r, err := store.Open("file")
		check(t, err)
		for range 10 {
			offset, got := size-random.IntN(min(size, 300_000)+1), make([]byte, 1+random.IntN(100_000))
			n, err := r.ReadAt(got, int64(offset))
			if !bytes.Equal(got[:n], want[offset:min(size, offset+len(got))]) || n < len(got) && !errors.Is(err, io.EOF) {
				t.Fatalf("%d bytes at %d of %d: got %d, %v", len(got), offset, size, n, err)
			}
		}
		check(t, r.Close())
	}
}

func listsInOrder(t *testing.T, store blob.Files) {
	names := []string{"d/1.x", "d/1/x", "d/10/x"}
	// Only a bucket has pages, of 1,000 files.
	if _, paged := store.(blob.Bucket); paged {
		for i := range 1100 {
			names = append(names, fmt.Sprintf("d/%d/log/%04d", i%3, i))
		}
	}
	slices.Sort(names)
	var want []blob.Info
	var puts errgroup.Group
	puts.SetLimit(8)
	for _, name := range names {
		want = append(want, blob.Info{Name: name, Size: 1})
		puts.Go(func() error { return blob.Put(store, name, []byte("x")) })
	}
	check(t, puts.Wait())
	expectFiles(t, store, "d", want...)
	check(t, store.Delete(names[1:]...))
	expectFiles(t, store, "", want[0])
}

func oneRacingPutWins(t *testing.T, bucket blob.Bucket) {
	var results [20][2]error
	var racers sync.WaitGroup
	for slot := range results {
		for i := range byte(2) {
			racers.Go(func() { results[slot][i] = bucket.PutIfAbsent(fmt.Sprint("slot/", slot), []byte{i}) })
		}
	}
	racers.Wait()
	for slot, errs := range results {
		got, err := blob.Get(bucket, fmt.Sprint("slot/", slot))
		check(t, err)
		if winner := got[0]; errs[winner] != nil || !errors.Is(errs[1-winner], fs.ErrExist) {
			t.Errorf("racer %d has won, and they were told %v", winner, errs)
		}
	}
}

func putKnowsItsOwnFile(t *testing.T, bucket blob.Bucket) {
	data := noise(100_000)
	check(t, bucket.PutIfAbsent("slot", data), bucket.PutIfAbsent("slot", data))
	data[0]++
	if err := bucket.PutIfAbsent("slot", data); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("other bytes: %v", err)
	}
	check(t, bucket.Delete("slot"), bucket.PutIfAbsent("slot", data))
}

func readerNeverMixesFiles(t *testing.T, bucket blob.Bucket) {
	check(t, blob.Put(bucket, "file", noise(100_000)))
	r, err := bucket.Open("file")
	check(t, err, blob.Put(bucket, "file", noise(100_001)))
	defer r.Close()
	if _, err := r.ReadAt(make([]byte, 10), 0); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("reading a replaced file: %v", err)
	}
}

func TestMemoryBucketLosesRequestsAndAnswers(t *testing.T) {
	for lost, want := range map[blobtest.Action]struct{ unknown, written bool }{
		blobtest.Put: {}, blobtest.Send: {unknown: true}, blobtest.Answer: {unknown: true, written: true},
	} {
		bucket := blobtest.NewBucket()
		bucket.SetHook(func(action blobtest.Action, _ string) error {
			if action == lost {
				return io.ErrUnexpectedEOF
			}
			return nil
		})
		err := bucket.PutIfAbsent("slot", nil)
		_, missing := blob.Get(bucket.Connect(), "slot")
		if err == nil || pgerr.Is(err, pgerr.TransactionResolutionUnknown) != want.unknown || (missing == nil) != want.written {
			t.Errorf("%s: the put gave %v, and the read %v", lost, err, missing)
		}
	}
}
