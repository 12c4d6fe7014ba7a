package wal

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func reopen(store blob.Disk) (*File, []string, error) {
	var payloads []string
	l, err := openListed(store, "log", 1, func(p []byte) error {
		payloads = append(payloads, string(p))
		return nil
	})
	return l, payloads, err
}

func expect(t testing.TB, store blob.Disk, want ...string) *File {
	t.Helper()
	l, got, err := reopen(store)
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("replayed %q, %v; want %q", got, err, want)
	}
	return l
}

// written returns a log of two frames, and its file.
func written(t testing.TB) (*blobtest.Store, *File, []byte) {
	store := &blobtest.Store{}
	check(t, Create(store, "log", 1))
	l := expect(t, store)
	check(t, l.Append([]byte("o"), []byte("ne")), l.Append([]byte("two")))
	file, err := blob.Get(store, FileName("log", 1))
	check(t, err)
	return store, l, file
}

func TestTornTailIsDroppedAndOverwritten(t *testing.T) {
	store, _, file := written(t)
	for size := len(file) - frameHeaderSize - len("two"); size < len(file); size++ {
		check(t, blob.Put(store, FileName("log", 1), file[:size]))
		check(t, expect(t, store, "one").Append([]byte("three")))
		expect(t, store, "one", "three")
	}
}

func TestDamageToAnyByteOfAClosedLogIsReported(t *testing.T) {
	store, l, file := written(t)
	check(t, l.Close())
	name := FileName("log", 1)
	closed, err := blob.Get(store, name)
	check(t, err)
	for i := range file {
		damaged := bytes.Clone(closed)
		damaged[i] ^= 0x10
		check(t, blob.Put(store, name, damaged))
		if _, _, err := reopen(store); !pgerr.Is(err, pgerr.DataCorrupted) || !strings.Contains(err.Error(), name) {
			t.Fatalf("byte %d: %v", i, err)
		}
	}
}

func TestEarlierFileMustBeWhole(t *testing.T) {
	store, l, file := written(t)
	_, err := l.Rotate()
	check(t, err, l.Append([]byte("three")))
	expect(t, store, "one", "two", "three")
	for _, size := range []int{len(file) - 1, fileHeaderSize} {
		check(t, blob.Put(store, FileName("log", 1), file[:size]))
		if _, _, err := reopen(store); !pgerr.Is(err, pgerr.DataCorrupted) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
	check(t, store.Remove(FileName("log", 1)))
	if _, _, err := reopen(store); err == nil {
		t.Fatal("opened a log that lacks a file")
	}
}

func TestFailedAppendIsErased(t *testing.T) {
	for _, failing := range [][]blobtest.Action{{blobtest.Sync}, {blobtest.Sync, blobtest.Create}} {
		store, l, _ := written(t)
		store.SetHook(func(action blobtest.Action, _ string) error {
			if slices.Contains(failing, action) {
				return syscall.EIO
			}
			return nil
		})
		err := l.Append([]byte("lost"))
		if err == nil || errors.Is(err, ErrUncertain) != (len(failing) == 2) {
			t.Fatalf("with %q failing: %v", failing, err)
		}
		store.SetHook(nil)
		check(t, l.Append([]byte("three")))
		expect(t, store, "one", "two", "three")
	}
}

func TestSyncKeepsWhatAKilledProcessWrote(t *testing.T) {
	store, l, _ := written(t)
	store.SetHook(func(action blobtest.Action, _ string) error {
		if action != blobtest.Write {
			return syscall.EIO
		}
		return nil
	})
	if err := l.Append([]byte("unsynced")); !errors.Is(err, ErrUncertain) {
		t.Fatal(err)
	}
	store.SetHook(nil)
	check(t, expect(t, store, "one", "two", "unsynced").Sync())
	expect(t, store.Crash(rand.New(rand.NewPCG(1, 2))), "one", "two", "unsynced")
}

func TestIdleLogHoldsNoFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, l, _ := written(t)
		time.Sleep(idleTime + time.Second)
		if n := store.Handles(); n != 0 {
			t.Fatalf("%d files are open", n)
		}
		check(t, l.Append([]byte("three")), l.Close())
		expect(t, store, "one", "two", "three")
	})
}

func FuzzOpen(f *testing.F) {
	_, _, file := written(f)
	f.Add(file)
	f.Fuzz(func(t *testing.T, file []byte) {
		store := &blobtest.Store{}
		check(t, blob.Put(store, FileName("log", 1), file))
		if _, _, err := reopen(store); err != nil && !pgerr.Is(err, pgerr.DataCorrupted) && !pgerr.Is(err, pgerr.FeatureNotSupported) {
			t.Fatal(err)
		}
	})
}

func openListed(store blob.Disk, dir string, first uint64, replay func([]byte) error) (*File, error) {
	files, err := store.List(dir)
	if err != nil {
		return nil, err
	}
	return Open(store, dir, files, first, End{}, replay)
}
