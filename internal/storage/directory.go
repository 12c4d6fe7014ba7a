package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// The names in a data directory, and the keys in its metadata.
const (
	lockFile     = "lock"
	metaFile     = "meta.db"
	cacheDir     = "cache"
	databasesDir = "databases"
	scratchDir   = "scratch"
	// identityFile names a cluster, in its bucket and in each node's directory.
	identityFile = "cluster"

	formatKey     = "storage/format"
	pointerPrefix = "storage/manifest/"
	endsKey       = "storage/ends"
	identityKey   = "storage/identity"
	// restorePrefix starts the key of a database that a node is restoring.
	restorePrefix = "storage/restore/"
	// clusterPrefix starts the keys of members and leases.
	clusterPrefix = "cluster/"
)

const (
	// dropped is the generation of a database whose files may not all be gone.
	dropped = 0
	// firstGeneration is that of a database that is created or restored.
	firstGeneration = 1
)

func databaseDir(id uint64) string { return fmt.Sprintf("%s/%d", databasesDir, id) }

func logDir(id uint64) string { return databaseDir(id) + "/log" }

func (db *Database) manifestName(generation uint64) string {
	return fmt.Sprintf("%s/%012d.manifest", logDir(db.id), generation)
}

func segmentsDir(id uint64) string { return databaseDir(id) + "/segments" }

// segmentFormat takes a segment's id, and the epoch of its writer.
const segmentFormat = "%016x.%d.parquet"

func segmentName(database, epoch, id uint64) string {
	return segmentsDir(database) + "/" + fmt.Sprintf(segmentFormat, id, epoch)
}

// Open takes a data directory for this process alone, creating it if need be,
// and recovers its databases. It reads no segment.
func Open(dir string, options Options) (*Store, error) {
	lock, err := lockStore(dir)
	if err != nil {
		return nil, err
	}
	metadata, err := meta.Open(filepath.Join(dir, metaFile))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s, err := open(blob.Dir(dir), metadata, options.Memory, defaultLimits(options))
	if err != nil {
		return nil, errors.Join(err, metadata.Close(), lock.Close())
	}
	s.dir, s.owned = dir, append(s.owned, metadata, lock)
	return s, nil
}

// lockStore is lockDirectory for a single machine.
func lockStore(dir string) (*flock.Flock, error) {
	if err := checkOwnership(dir); err != nil {
		return nil, err
	}
	return lockDirectory(dir)
}

func lockDirectory(dir string) (*flock.Flock, error) {
	// Making the file through the seam also makes the directory durable.
	file, err := blob.Dir(dir).Append(lockFile, 0)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, blob.Error("lock", lock.Path(), err)
	}
	if !locked {
		return nil, pgerr.New(pgerr.ObjectInUse, "data directory %q is in use by another process", dir).
			WithHint("Connect to that server with --url, or stop it first.")
	}
	return lock, nil
}

// checkOwnership refuses a directory that has no metadata, yet has files where
// a new store would sweep.
func checkOwnership(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, identityFile)); err == nil {
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "%q is the cache of a cluster's node, not a store", dir).
			WithHint("Connect to the cluster with --url, or choose another directory. Nothing was changed.")
	}
	if _, err := os.Stat(filepath.Join(dir, metaFile)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return checkNoData(blob.Dir(dir))
}

func checkNoData(files blob.Files) error {
	for _, dir := range []string{databasesDir, cacheDir} {
		found, err := files.List(dir)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			return pgerr.New(pgerr.DataCorrupted, "the data directory holds %q, but its %s is missing or empty", found[0].Name, metaFile).
				WithHint("Put that file back, or choose another directory. Nothing was changed.")
		}
	}
	return nil
}
