package blob_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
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

func eachStore(t *testing.T, test func(*testing.T, blob.Store)) {
	t.Run("dir", func(t *testing.T) { test(t, blob.Dir(filepath.Join(t.TempDir(), "new"))) })
	t.Run("memory", func(t *testing.T) { test(t, &blobtest.Store{}) })
}

func TestFileAppearsOnlyWhenCommitted(t *testing.T) {
	eachStore(t, func(t *testing.T, store blob.Store) {
		w, err := store.Create("a/b/aborted")
		check(t, err)
		_, err = w.Write([]byte("x"))
		check(t, err)
		if _, err := store.Open("a/b/aborted"); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("opening an uncommitted file: %v", err)
		}
		w.Abort()
		check(t, blob.Put(store, "a/b/c", []byte("old")), blob.Put(store, "a/b/c", []byte("newer")), blob.Put(store, "ab", nil))
		files, err := store.List("a")
		check(t, err)
		if want := []blob.Info{{Name: "a/b/c", Size: 5}}; !slices.Equal(files, want) {
			t.Fatalf("got %v, want %v", files, want)
		}

		m, err := store.Map("a/b/c")
		check(t, err, store.Remove("a"), store.Remove("missing"))
		if string(m.Bytes()) != "newer" {
			t.Fatalf("mapped %q", m.Bytes())
		}
		files, err = store.List("")
		check(t, err, m.Close())
		if want := []blob.Info{{Name: "ab"}}; !slices.Equal(files, want) {
			t.Fatalf("got %v, want %v", files, want)
		}
	})
}

func TestAppendDropsTheRest(t *testing.T) {
	eachStore(t, func(t *testing.T, store blob.Store) {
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
