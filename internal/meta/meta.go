// Package meta is the seam for the little state that belongs to a whole store:
// databases, roles and the pointers to manifests. It is a transactional map
// from keys to bytes, and knows nothing of their meaning. Each user keeps to
// keys that start with its package's name and a slash.
package meta

import (
	"slices"
	"strings"
)

// Store is a durable, ordered map. It is safe for concurrent use.
type Store interface {
	// View runs read on one consistent state.
	View(read func(Reader) error) error
	// Update runs change and, unless it fails, makes what it did durable, all
	// or nothing. Updates are serializable. Change may be run more than once,
	// and must not call the Store.
	Update(change func(Tx) error) error
	Close() error
}

// Reader reads within a transaction. The values are the caller's to keep.
type Reader interface {
	// Get returns nil for a missing key.
	Get(key string) ([]byte, error)
	// List returns the entries whose keys start with prefix, in their order.
	List(prefix string) ([]Entry, error)
}

// Tx is a transaction that reads its own writes.
type Tx interface {
	Reader
	// Put sets a key to a value, which must not change afterwards.
	Put(key string, value []byte) error
	// Delete removes a key, if it is there.
	Delete(key string) error
}

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value []byte
}

// Entries is the Reader of a copy of a store, in the order of its keys.
type Entries []Entry

// Get implements Reader.
func (e Entries) Get(key string) ([]byte, error) {
	if i := slices.IndexFunc(e, func(entry Entry) bool { return entry.Key == key }); i >= 0 {
		return e[i].Value, nil
	}
	return nil, nil
}

// List implements Reader.
func (e Entries) List(prefix string) ([]Entry, error) {
	return slices.DeleteFunc(slices.Clone(e), func(entry Entry) bool { return !strings.HasPrefix(entry.Key, prefix) }), nil
}
