package meta

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// bucket holds every key. Its name is the format's version, and its sequence is the
// sum of all entries' hashes, as bbolt has no checksum for them.
var bucket = []byte("v1")

// Open opens, or creates, the Store in a local file, and checks all of it.
func Open(path string) (_ Store, err error) {
	// bbolt reads a mapping, and panics at a page that makes no sense.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = damaged(path, fault)
		}
	}()
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, blob.Error("open", path, err)
	}
	if err := db.View(func(tx *bbolt.Tx) error { return verify(tx, path) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return boltStore{db}, nil
}

func damaged(path string, fault any) error {
	return pgerr.New(pgerr.DataCorrupted, "file %q is damaged: %v", path, fault)
}

func verify(tx *bbolt.Tx, path string) error {
	return tx.ForEach(func(name []byte, b *bbolt.Bucket) error {
		if !bytes.Equal(name, bucket) {
			return pgerr.OtherFormat(fmt.Sprintf("file %q", path), string(name), string(bucket))
		}
		var sum uint64
		cursor := b.Cursor()
		for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
			sum += hash(key, value)
		}
		if sum != b.Sequence() {
			return damaged(path, "its checksum is wrong")
		}
		return nil
	})
}

// hash returns zero for a missing value.
func hash(key, value []byte) uint64 {
	if value == nil {
		return 0
	}
	return xxh3.HashSeed(value, xxh3.Hash(key))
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
	if err := tx.Commit(); err != nil {
		return blob.Error("write to", s.db.Path(), err)
	}
	// If the page of its last commit is damaged, bbolt silently goes back by one. So
	// that one is empty. The change stands without it.
	_ = s.db.Update(func(*bbolt.Tx) error { return nil })
	return nil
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
	return errors.Join(t.replaceInSum([]byte(key), value), t.b.Put([]byte(key), value))
}

func (t boltTx) Delete(key string) error {
	return errors.Join(t.replaceInSum([]byte(key), nil), t.b.Delete([]byte(key)))
}

func (t boltTx) replaceInSum(key, value []byte) error {
	return t.b.SetSequence(t.b.Sequence() - hash(key, t.b.Get(key)) + hash(key, value))
}
