package meta

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"
)

func TestUpdatesAreAtomicAndDurable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "meta")
	store, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(want []Entry) {
		t.Helper()
		err := store.View(func(r Reader) error {
			got, err := r.List("a/")
			missing, _ := r.Get("a/3")
			if !reflect.DeepEqual(got, want) || missing != nil {
				t.Errorf("got %q and %q, want %q and nothing", got, missing, want)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	expect(nil)

	err = store.Update(func(tx Tx) error {
		return errors.Join(tx.Put("a/2", []byte("y")), tx.Put("a/1", nil), tx.Put("b/1", []byte("z")),
			tx.Put("a/3", []byte("x")), tx.Delete("a/3"))
	})
	if err != nil {
		t.Fatal(err)
	}
	refusal := errors.New("refused")
	if err := store.Update(func(tx Tx) error { return errors.Join(tx.Delete("a/1"), refusal) }); !errors.Is(err, refusal) {
		t.Fatalf("got %v, want the change's own error", err)
	}

	if err := store.Close(); err != nil {
		t.Fatal(err)
	}
	if store, err = Open(path); err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	expect([]Entry{{"a/1", []byte{}}, {"a/2", []byte("y")}})
}
