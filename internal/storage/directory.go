package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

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

	formatKey     = "storage/format"
	pointerPrefix = "storage/manifest/"
)

// formatVersion covers the directory's layout, manifests and the log's records.
const formatVersion = 1

const (
	// dropped is the generation of a database whose files may not all be gone.
	dropped = 0
	// firstGeneration is that of a database that is created or restored.
	firstGeneration = 1
)

func databaseDir(id uint64) string { return fmt.Sprintf("%s/%d", databasesDir, id) }

func pointerKey(id uint64) string { return pointerPrefix + strconv.FormatUint(id, 10) }

func logDir(id uint64) string { return databaseDir(id) + "/log" }

func (db *Database) manifestName(generation uint64) string {
	return fmt.Sprintf("%s/%012d.manifest", logDir(db.id), generation)
}

func (db *Database) segmentName(id uint64) string {
	return fmt.Sprintf("%s/segments/%016x.parquet", db.dir, id)
}

// Open takes a data directory for this process alone, creating it if need be,
// and recovers its databases. It reads no segment.
func Open(dir string, options Options) (*Store, error) {
	lock, err := lockDirectory(dir)
	if err != nil {
		return nil, err
	}
	metadata, err := meta.Open(filepath.Join(dir, metaFile))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s, err := open(blob.Dir(dir), metadata, options.Memory, defaultLimits(options.Memory))
	if err != nil {
		return nil, errors.Join(err, metadata.Close(), lock.Close())
	}
	s.owned = append(s.owned, metadata, lock)
	return s, nil
}

func lockDirectory(dir string) (*flock.Flock, error) {
	if err := checkOwnership(dir); err != nil {
		return nil, err
	}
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
	if _, err := os.Stat(filepath.Join(dir, metaFile)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return checkNoData(blob.Dir(dir))
}

func checkNoData(files blob.Store) error {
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

// readPointers returns the generation of each database's manifest.
func readPointers(files blob.Store, metadata meta.Store) (map[uint64]uint64, error) {
	var format []byte
	var entries []meta.Entry
	err := metadata.View(func(r meta.Reader) (err error) {
		if format, err = r.Get(formatKey); err == nil {
			entries, err = r.List(pointerPrefix)
		}
		return err
	})
	current := strconv.Itoa(formatVersion)
	switch {
	case err != nil:
		return nil, err
	case format == nil:
		return nil, checkNoData(files)
	case string(format) != current:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "the data directory has format %s, and this release reads only format %s", format, current)
	}
	pointers := map[uint64]uint64{}
	for _, entry := range entries {
		id, badKey := strconv.ParseUint(strings.TrimPrefix(entry.Key, pointerPrefix), 10, 64)
		generation, badValue := strconv.ParseUint(string(entry.Value), 10, 64)
		if badKey != nil || badValue != nil {
			return nil, pgerr.New(pgerr.DataCorrupted, "the entry %q of %s is damaged", entry.Key, metaFile)
		}
		pointers[id] = generation
	}
	return pointers, nil
}

func putFormat(tx meta.Tx) error { return tx.Put(formatKey, []byte(strconv.Itoa(formatVersion))) }

func (db *Database) movePointer(generation uint64) error {
	return db.store.meta.Update(func(tx meta.Tx) error {
		return tx.Put(pointerKey(db.id), strconv.AppendUint(nil, generation, 10))
	})
}
