package storage

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/memory"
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
