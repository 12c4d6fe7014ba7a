package meta

import (
	"bytes"
	"time"

	"go.etcd.io/bbolt"

	"github.com/terrace/terrace/internal/blob"
)

// bucket holds every key. Its name is the format's version.
var bucket = []byte("v1")

// Open opens, or creates, the Store in a local file.
func Open(path string) (Store, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, blob.Error("open", path, err)
	}
	return boltStore{db}, nil
}

type boltStore struct{ db *bbolt.DB }

func (s boltStore) View(read func(Reader) error) error {
	tx, err := s.db.Begin(false)
	if err != nil {
		return blob.Error("read", s.db.Path(), err)
	}
	defer end(tx)
	return read(boltTx{tx.Bucket(bucket)})
}

func (s boltStore) Update(change func(Tx) error) error {
	tx, err := s.db.Begin(true)
	if err != nil {
		return blob.Error("write to", s.db.Path(), err)
	}
	defer end(tx)
	b, err := tx.CreateBucketIfNotExists(bucket)
	if err != nil {
		return blob.Error("write to", s.db.Path(), err)
	}
	if err := change(boltTx{b}); err != nil {
		return err
	}
	return blob.Error("write to", s.db.Path(), tx.Commit())
}

func (s boltStore) Close() error { return blob.Error("close", s.db.Path(), s.db.Close()) }

// end rolls a transaction back, which fails only if it has been committed.
func end(tx *bbolt.Tx) { _ = tx.Rollback() }

// boltTx has no bucket when it reads a store that was never written.
type boltTx struct{ b *bbolt.Bucket }

func (t boltTx) Get(key string) ([]byte, error) {
	if t.b == nil {
		return nil, nil
	}
	return bytes.Clone(t.b.Get([]byte(key))), nil
}

func (t boltTx) List(prefix string) ([]Entry, error) {
	if t.b == nil {
		return nil, nil
	}
	var entries []Entry
	start, cursor := []byte(prefix), t.b.Cursor()
	for k, v := cursor.Seek(start); k != nil && bytes.HasPrefix(k, start); k, v = cursor.Next() {
		entries = append(entries, Entry{Key: string(k), Value: bytes.Clone(v)})
	}
	return entries, nil
}

func (t boltTx) Put(key string, value []byte) error {
	if value == nil {
		value = []byte{} // Get must tell it from a missing key.
	}
	return t.b.Put([]byte(key), value)
}

func (t boltTx) Delete(key string) error { return t.b.Delete([]byte(key)) }
