package meta

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/terrace/terrace/internal/pgerr"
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

func TestDamageIsReportedOrHarmless(t *testing.T) {
	path := filepath.Join(t.TempDir(), "meta")
	store, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{"earlier", "latest"} {
		err = errors.Join(err, store.Update(func(tx Tx) error { return tx.Put("the/key", []byte(value)) }))
	}
	sound, unread := os.ReadFile(path)
	if err := errors.Join(err, unread, store.Close()); err != nil {
		t.Fatal(err)
	}
	page := os.Getpagesize()
	damages := map[string][]byte{
		"key":   bytes.ReplaceAll(sound, []byte("the/key"), []byte("the/kex")),
		"value": bytes.ReplaceAll(sound, []byte("latest"), []byte("lateso")),
		"short": sound[:2*page],
	}
	for i := range min(8, len(sound)/page) {
		damaged := bytes.Clone(sound)
		clear(damaged[i*page:][:page])
		damages[fmt.Sprint("page", i)] = damaged
	}
	for name, damaged := range damages {
		if err := os.WriteFile(path+name, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		store, err := Open(path + name)
		if err != nil {
			if !strings.Contains(err.Error(), path+name) {
				t.Errorf("%s: the error lacks the file: %v", name, err)
			}
			continue
		}
		err = store.View(func(r Reader) error {
			value, err := r.Get("the/key")
			if string(value) != "latest" {
				t.Errorf("%s: read %q", name, value)
			}
			return err
		})
		if err := errors.Join(err, store.Close()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "meta")
	db, err := bbolt.Open(path, 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucket([]byte("v2"))
		return err
	})
	before, unread := os.ReadFile(path)
	if err := errors.Join(err, unread, db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(path); !pgerr.Is(err, pgerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
	if after, err := os.ReadFile(path); !bytes.Equal(after, before) {
		t.Errorf("the file has changed (%v)", err)
	}
}
