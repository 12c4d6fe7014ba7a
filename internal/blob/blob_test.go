package blob_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func eachDisk(t *testing.T, test func(*testing.T, blob.Disk)) {
	t.Run("dir", func(t *testing.T) { test(t, blob.Dir(filepath.Join(t.TempDir(), "new"))) })
	t.Run("memory", func(t *testing.T) { test(t, &blobtest.Store{}) })
}

func TestMappingOutlivesItsFile(t *testing.T) {
	eachDisk(t, func(t *testing.T, store blob.Disk) {
		check(t, blob.Put(store, "a/b", []byte("mapped")))
		m, err := store.Map("a/b")
		check(t, err, store.Remove("a"))
		if string(m.Bytes()) != "mapped" {
			t.Fatalf("mapped %q", m.Bytes())
		}
		check(t, m.Close())
	})
}

func TestAppendDropsTheRest(t *testing.T) {
	eachDisk(t, func(t *testing.T, store blob.Disk) {
		for i, text := range []string{"abcdef", "XY"} {
			a, err := store.Append("d/log", int64(3*i))
			check(t, err)
			_, err = a.Write([]byte(text))
			check(t, err, a.Sync(), a.Close())
		}
		if got, err := blob.Get(store, "d/log"); string(got) != "abcXY" {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestCrashKeepsWhatWasSynced(t *testing.T) {
	store := &blobtest.Store{}
	a, err := store.Append("log", 0)
	check(t, err)
	_, err = a.Write([]byte("kept"))
	check(t, err, a.Sync())
	_, err = a.Write([]byte("perhaps"))
	check(t, err)
	forgot := false
	for seed := range uint64(20) {
		got, err := blob.Get(store.Crash(rand.New(rand.NewPCG(seed, 0))), "log")
		if !strings.HasPrefix(string(got), "kept") {
			t.Fatalf("got %q, %v", got, err)
		}
		forgot = forgot || string(got) != "keptperhaps"
	}
	if !forgot {
		t.Fatal("no crash forgot anything")
	}
}

func TestFullDiskHasItsCode(t *testing.T) {
	store := &blobtest.Store{}
	store.SetHook(func(blobtest.Action, string) error { return syscall.ENOSPC })
	if err := blob.Put(store, "a", nil); !pgerr.Is(err, pgerr.DiskFull) {
		t.Fatalf("got %v", err)
	}
}
