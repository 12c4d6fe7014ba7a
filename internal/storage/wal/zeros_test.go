package wal

import (
	"errors"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/blob"
)

func TestZerosMayEndAFileButNotReplaceItsFrames(t *testing.T) {
	store := blob.Dir(t.TempDir())
	var replayed []string
	open := func() (*File, error) {
		files, err := store.List("log")
		if replayed = nil; err != nil {
			return nil, err
		}
		return Open(store, "log", files, 1, End{}, func(payload []byte) error {
			replayed = append(replayed, string(payload))
			return nil
		})
	}
	must := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	must(Create(store, "log", 1))
	l, err := open()
	must(err)
	must(l.Append([]byte("a")), l.Append([]byte("b")), l.Append([]byte("c")), l.Append([]byte("d")))
	first, err := blob.Get(store, FileName("log", 1))
	if must(err); int64(len(first)) <= l.size {
		t.Fatal("the open file has no zeros ahead")
	}
	_, err = l.Rotate()
	// A crash may undo the cut that closing has made.
	must(err, l.Append([]byte("e")), blob.Put(store, FileName("log", 1), first))
	if _, err := open(); err != nil || !slices.Equal(replayed, []string{"a", "b", "c", "d", "e"}) {
		t.Errorf("replayed %q: %v", replayed, err)
	}

	clear(first[fileHeaderSize+frameHeaderSize+1:])
	must(l.Close(), blob.Put(store, FileName("log", 1), first))
	if _, err := open(); err == nil {
		t.Error("lost frames went unnoticed")
	}
}
