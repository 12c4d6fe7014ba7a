package storage

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// A cluster's identity is a random name that its bucket, its metadata and the cache of
// each node have in common.

func newIdentity() []byte { return []byte(rand.Text()) }

// joinStore returns the identity that a bucket and its metadata must share. The first
// node puts it in the metadata, then in the bucket, and only then creates a database.
func joinStore(bucket blob.Bucket, metadata meta.Store) (identity []byte, err error) {
	stored, err := blob.Get(bucket, identityFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []blob.Info
	if stored == nil {
		if files, err = bucket.List(databasesDir); err != nil {
			return nil, err
		}
	}
	var pointers []meta.Entry
	err = metadata.Update(func(tx meta.Tx) (err error) {
		if identity, err = tx.Get(identityKey); err != nil || stored != nil {
			return err
		}
		if pointers, err = tx.List(pointerPrefix); err != nil || identity != nil || len(files) > 0 {
			return err
		}
		identity = newIdentity()
		return errors.Join(tx.Put(identityKey, identity), putFormat(tx))
	})
	if err == nil && stored == nil && identity != nil {
		if len(pointers) == 0 {
			err = bucket.PutIfAbsent(identityFile, identity)
		}
		if err == nil {
			stored, err = blob.Get(bucket, identityFile)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return identity, compareIdentities(stored, identity)
}

func compareIdentities(inBucket, inMeta []byte) error {
	fault := "etcd describes another cluster than the store holds"
	switch {
	case inMeta == nil:
		fault = "the store holds a cluster that etcd does not describe"
	case inBucket == nil:
		fault = "etcd describes a cluster that the store does not hold"
	case bytes.Equal(inBucket, inMeta):
		return nil
	}
	return pgerr.New(pgerr.DataCorrupted, "%s", fault).
		WithHint("Check --etcd and --store, wait for a restore to end, or restore a backup under a new prefix. Nothing was changed.")
}

// adoptDirectory empties a cache that another cluster has filled.
func adoptDirectory(local blob.Disk, identity []byte) error {
	if err := local.Remove(scratchDir); err != nil {
		return err
	}
	if had, err := blob.Get(local, identityFile); err == nil && bytes.Equal(had, identity) {
		return nil
	}
	if err := local.Remove(cacheDir); err != nil {
		return err
	}
	return blob.Put(local, identityFile, identity)
}
