package storage

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// RestoreShared makes a cluster from an image, in a bucket and metadata that hold
// none. Its identity comes first in the one and last in the other, so no node starts
// meanwhile, or on what a crash leaves.
func RestoreShared(ctx context.Context, bucket blob.Bucket, metadata meta.Store, image Image) error {
	if err := checkManifests(slices.Collect(maps.Values(image.Databases))...); err != nil {
		return err
	}
	identity := newIdentity()
	if err := occupy(bucket, metadata, identity); err != nil {
		return err
	}
	s := &Store{files: bucket, bucket: bucket}
	entries, err := s.putImages(ctx, image)
	if err != nil {
		return errors.Join(err, bucket.Remove(databasesDir), bucket.Delete(identityFile))
	}
	return meta.PutAll(metadata, append(entries, meta.Entry{Key: identityKey, Value: identity}))
}

// occupy puts an identity in the bucket of a cluster that does not exist.
func occupy(bucket blob.Bucket, metadata meta.Store, identity []byte) error {
	var entries []meta.Entry
	err := metadata.View(func(r meta.Reader) (err error) {
		entries, err = r.List("")
		return err
	})
	if err != nil {
		return err
	}
	files, err := bucket.List(databasesDir)
	if err != nil {
		return err
	}
	if err = fs.ErrExist; len(entries)+len(files) == 0 {
		err = bucket.PutIfAbsent(identityFile, identity)
	}
	if errors.Is(err, fs.ErrExist) {
		return pgerr.New(pgerr.DuplicateFile, "that store already holds a cluster, or part of one").
			WithHint("Restore under a new prefix, or restore one database under a new name.")
	}
	return err
}

// restoreTime is how long a database's restore may take before it counts as dead.
const restoreTime = 24 * time.Hour

// restoreShared is RestoreDatabase on a node. Until the pointer replaces it, an entry
// says when the restore began, so that its files are not forgotten after a crash.
func (s *Store) restoreShared(ctx context.Context, id uint64, image DatabaseImage) error {
	db, key := s.newDatabase(id), restorePrefix+strconv.FormatUint(id, 10)
	err := s.meta.Update(func(tx meta.Tx) error { return tx.Put(key, time.Now().AppendFormat(nil, time.RFC3339)) })
	if err == nil {
		err = db.putImage(ctx, image)
	}
	if err != nil {
		return errors.Join(err, s.files.Remove(databaseDir(id)))
	}
	return s.meta.Update(func(tx meta.Tx) error {
		began, err := tx.Get(key)
		if err == nil && began == nil {
			err = errDropped
		}
		return errors.Join(err, tx.Delete(key), setPointer(tx, id, firstGeneration))
	})
}

// abandonRestores marks the databases of dead restores as dropped.
func abandonRestores(metadata meta.Store) error {
	return metadata.Update(func(tx meta.Tx) error {
		entries, err := tx.List(restorePrefix)
		for _, entry := range entries {
			id, badKey := strconv.ParseUint(strings.TrimPrefix(entry.Key, restorePrefix), 10, 64)
			began, badValue := time.Parse(time.RFC3339, string(entry.Value))
			if err = errors.Join(err, badKey, badValue); err == nil && time.Since(began) > restoreTime {
				err = errors.Join(tx.Delete(entry.Key), setPointer(tx, id, dropped))
			}
		}
		return err
	})
}
