package meta_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/meta"
)

// storeContract is what every Store must do. Each test gets an empty one.
var storeContract = map[string]func(*testing.T, meta.Store){
	"own writes": readsItsOwnWrites, "serializable": updatesAreSerializable, "many keys": holdsManyKeys,
}

func TestFileContract(t *testing.T) {
	for name, test := range storeContract {
		t.Run(name, func(t *testing.T) {
			store, err := meta.Open(filepath.Join(t.TempDir(), "meta"))
			check(t, err)
			defer store.Close()
			test(t, store)
		})
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func entry(key, value string) meta.Entry { return meta.Entry{Key: key, Value: []byte(value)} }

func put(store meta.Store, key, value string) error {
	return meta.PutAll(store, []meta.Entry{entry(key, value)})
}

func remove(store meta.Store, key string) error {
	return store.Update(func(tx meta.Tx) error { return tx.Delete(key) })
}

func list(t *testing.T, store meta.Store, prefix string) (entries []meta.Entry) {
	t.Helper()
	check(t, store.View(func(r meta.Reader) (err error) {
		entries, err = r.List(prefix)
		return err
	}))
	return entries
}

func readsItsOwnWrites(t *testing.T, store meta.Store) {
	check(t, put(store, "a/2", "old"), put(store, "a/3", "old"), put(store, "a0", "outside"))
	want := []meta.Entry{entry("a/1", ""), entry("a/2", "new")}
	check(t, store.Update(func(tx meta.Tx) error {
		check(t, tx.Put("a/2", []byte("new")), tx.Put("a/1", nil), tx.Delete("a/3"), tx.Put("b", nil), tx.Delete("b"))
		listed, err := tx.List("a/")
		empty, _ := tx.Get("a/1")
		if gone, _ := tx.Get("a/3"); !reflect.DeepEqual(listed, want) || empty == nil || gone != nil {
			t.Errorf("listed %q, and got %#v and %#v", listed, empty, gone)
		}
		return err
	}))
	refusal := errors.New("refused")
	if err := store.Update(func(tx meta.Tx) error { return errors.Join(tx.Delete("a/1"), refusal) }); !errors.Is(err, refusal) {
		t.Fatalf("got %v, want the change's own error", err)
	}
	if got := list(t, store, ""); !reflect.DeepEqual(got, append(want, entry("a0", "outside"))) {
		t.Errorf("got %q", got)
	}
}

// Each update adds a key of its own, with the number of those that it saw.
func updatesAreSerializable(t *testing.T, store meta.Store) {
	var updates errgroup.Group
	updates.SetLimit(4)
	for i := range 20 {
		updates.Go(func() error {
			return store.Update(func(tx meta.Tx) error {
				seen, err := tx.List("n/")
				return errors.Join(err, tx.Put(fmt.Sprint("n/", i), []byte(strconv.Itoa(len(seen)))))
			})
		})
	}
	check(t, updates.Wait())
	counts := map[string]bool{}
	for _, e := range list(t, store, "n/") {
		counts[string(e.Value)] = true
	}
	if len(counts) != 20 {
		t.Errorf("some updates saw the same state: %v", counts)
	}
}

func holdsManyKeys(t *testing.T, store meta.Store) {
	var want []meta.Entry
	for i := range 20_000 {
		want = append(want, entry(fmt.Sprintf("%05d", i), "v"))
	}
	check(t, meta.PutAll(store, want))
	if got := list(t, store, ""); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %d entries of %d", len(got), len(want))
	}
	check(t, store.Update(func(tx meta.Tx) error {
		_, err := tx.List("000")
		for _, e := range want[:5000] {
			err = errors.Join(err, tx.Delete(e.Key))
		}
		return err
	}))
	if got := list(t, store, ""); !reflect.DeepEqual(got, want[5000:]) {
		t.Fatalf("%d entries are left", len(got))
	}
}
