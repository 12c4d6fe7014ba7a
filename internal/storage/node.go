package storage

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// OpenShared opens one node's store, and creates the cluster's if need be. It takes
// dir for this process alone, as a cache. It reads no database, and sends no message.
func OpenShared(dir string, shared Shared, options Options) (*Store, error) {
	if err := checkNoStore(dir); err != nil {
		return nil, err
	}
	lock, err := lockDirectory(dir)
	if err != nil {
		return nil, err
	}
	s, err := openShared(blob.Dir(dir), shared, options.Memory, defaultLimits(options))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s.dir, s.owned = dir, append(s.owned, lock)
	return s, nil
}

// checkNoStore refuses a directory with files that are not a node's, where a node
// would delete them or a single machine keeps its data.
func checkNoStore(dir string) error {
	names := []string{metaFile, databasesDir, cacheDir, scratchDir}
	if _, err := os.Stat(filepath.Join(dir, identityFile)); err == nil {
		names = names[:2]
	}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "%q holds %q, as a single machine's store does, so it cannot be a node's cache", dir, name).
				WithHint("Choose another directory. To move a store into a cluster, back it up and restore it there. Nothing was changed.")
		}
	}
	return nil
}

func openShared(local blob.Disk, shared Shared, pool *memory.Pool, limits limits) (*Store, error) {
	if err := shared.Meta.View(CheckFormat); err != nil {
		return nil, err
	}
	identity, err := joinStore(shared.Files, shared.Meta)
	if err != nil {
		return nil, err
	}
	if err := abandonRestores(shared.Meta); err != nil {
		return nil, err
	}
	pointers, err := readPointers(shared.Files, shared.Meta)
	if err != nil {
		return nil, err
	}
	if err := adoptDirectory(local, identity); err != nil {
		return nil, err
	}
	s, err := newStore(local, shared.Meta, pool, limits)
	if err != nil {
		return nil, err
	}
	s.files, s.bucket, s.cluster = shared.Files, shared.Files, shared.Cluster
	for id, generation := range pointers {
		if generation != dropped {
			s.databases[id] = s.newFollower(id)
		} else if err == nil {
			err = s.removeDropped(id)
		}
	}
	if err := errors.Join(err, s.cache.Tidy(), s.pruneCaches()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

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

// pruneCaches is pruneCache for each database that the cache has columns of.
func (s *Store) pruneCaches() error {
	files, err := s.local.List(cacheDir)
	if err != nil {
		return err
	}
	seen := map[uint64]bool{}
	var pruners errgroup.Group
	pruners.SetLimit(16)
	for _, f := range files {
		if database, _ := cachedSegment(path.Base(f.Name)); !seen[database] {
			seen[database] = true
			pruners.Go(func() error { return s.pruneCache(database) })
		}
	}
	return pruners.Wait()
}

// pruneCache deletes the columns of segments that went while the node was away.
func (s *Store) pruneCache(database uint64) error {
	stored, err := listSegments(s, database)
	if err == nil {
		s.dropCached(database, func(id uint64) bool { return stored[id].name == "" })
	}
	return err
}

// reachTime is how long a bucket may take to answer, and still count as reached.
const reachTime = 2 * time.Second

func (s *Store) reachesBucket() bool {
	reached := make(chan bool, 1)
	go func() {
		_, err := blob.Get(s.bucket, identityFile)
		reached <- err == nil
	}()
	select {
	case ok := <-reached:
		return ok
	case <-time.After(reachTime):
		return false
	}
}
