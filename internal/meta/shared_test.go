package meta_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/meta/metatest"
	"github.com/terrace/terrace/internal/pgerr"
)

// cluster is an empty Shared store with two clients, of which one can be cut off.
type cluster struct {
	store, other meta.Shared
	setCut       func(bool)
	compact      func()
}

var sharedContract = map[string]func(*testing.T, cluster){
	"lease": keysEndWithTheirLease, "expiry": leaseExpires, "size": largeChangeIsRefused, "watch": watchMissesNothing,
}

func TestMemoryContract(t *testing.T) {
	testShared(t, func(t *testing.T, test func(*testing.T, cluster)) {
		synctest.Test(t, func(t *testing.T) {
			var server metatest.Server
			client := server.Connect()
			test(t, cluster{store: client, other: server.Connect(), setCut: client.SetCut, compact: server.Compact})
		})
	})
}

func testShared(t *testing.T, run func(*testing.T, func(*testing.T, cluster))) {
	for name, test := range storeContract {
		t.Run(name, func(t *testing.T) { run(t, func(t *testing.T, c cluster) { test(t, c.store) }) })
	}
	for name, test := range sharedContract {
		t.Run(name, func(t *testing.T) { run(t, test) })
	}
}

func putLeased(store meta.Shared, key string, lease meta.Lease) (meta.Revision, error) {
	return store.Transact(context.Background(), func(tx meta.SharedTx) error { return tx.PutLeased(key, nil, lease) })
}

func keysEndWithTheirLease(t *testing.T, c cluster) {
	ctx := t.Context()
	lease, err := c.store.Grant(ctx, time.Minute)
	check(t, err, c.store.Renew(ctx, lease))
	created, err := putLeased(c.store, "bound", lease)
	check(t, err)
	_, err = putLeased(c.store, "freed", lease)
	check(t, err, put(c.store, "freed", ""))
	modified, err := putLeased(c.store, "bound", lease)
	check(t, err)
	read, err := c.other.Transact(ctx, func(tx meta.SharedTx) error {
		got, err := tx.Record("bound")
		if got.Created != created || got.Modified != modified || got.Lease != lease || created >= modified {
			t.Errorf("got %+v after the revisions %d and %d", got, created, modified)
		}
		return err
	})
	check(t, err, c.store.Revoke(ctx, lease), c.store.Revoke(ctx, lease))
	if left := list(t, c.other, ""); len(left) != 1 || left[0].Key != "freed" || read < modified {
		t.Errorf("%q are left, and the read was at %d", left, read)
	}
	if _, err := putLeased(c.store, "late", lease); !errors.Is(err, meta.ErrLeaseLost) {
		t.Errorf("a put: %v", err)
	}
	if err := c.store.Renew(ctx, lease); !errors.Is(err, meta.ErrLeaseLost) {
		t.Errorf("a renewal: %v", err)
	}
}

// watch returns a function that waits for the next changes under "w/", and checks them.
func watch(t *testing.T, store meta.Shared) (expect func(want string)) {
	got := make(chan string, 100)
	var watcher sync.WaitGroup
	t.Cleanup(watcher.Wait)
	watcher.Go(func() {
		store.Watch(t.Context(), "w/", func(changes meta.Changes) {
			var words []string
			if changes.Reset {
				words = append(words, "reset")
			}
			for _, r := range changes.Records {
				if r.Value == nil {
					words = append(words, "-"+r.Key)
				} else {
					words = append(words, r.Key+"="+string(r.Value))
				}
			}
			got <- strings.Join(words, " ")
		})
	})
	return func(want string) {
		t.Helper()
		select {
		case changes := <-got:
			if changes != want {
				t.Fatalf("the watch gave %q, want %q", changes, want)
			}
		case <-time.After(30 * time.Second):
			t.Fatalf("the watch never gave %q", want)
		}
	}
}

func leaseExpires(t *testing.T, c cluster) {
	expect := watch(t, c.other)
	expect("reset")
	lease, err := c.store.Grant(t.Context(), 2*time.Second)
	check(t, err)
	_, err = putLeased(c.store, "w/node", lease)
	check(t, err)
	expect("w/node=")
	expect("-w/node")
}

func largeChangeIsRefused(t *testing.T, c cluster) {
	check(t, put(c.store, "fits", strings.Repeat("x", 1<<20-100)))
	if err := put(c.store, "large", strings.Repeat("x", 1<<20)); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func watchMissesNothing(t *testing.T, c cluster) {
	check(t, put(c.other, "w/a", "1"))
	expect := watch(t, c.store)
	expect("reset w/a=1")
	check(t, put(c.other, "x", "1"), meta.PutAll(c.other, []meta.Entry{entry("w/b", "2"), entry("w/c", "3")}))
	expect("w/b=2 w/c=3")

	c.setCut(true)
	check(t, remove(c.other, "w/a"))
	c.setCut(false)
	expect("-w/a")

	// The deletion is at the very revision that is compacted.
	c.setCut(true)
	check(t, remove(c.other, "w/b"))
	c.compact()
	c.setCut(false)
	expect("reset w/c=3")
	check(t, put(c.other, "w/c", "4"))
	expect("w/c=4")
}
