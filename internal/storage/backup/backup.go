// Package backup owns backup directories. One holds numbered backups of a whole
// store, which share the segments that they have in common. It knows what is in
// neither a manifest nor a segment.
//
//	terrace-backups             marks the directory, and is its lock
//	000001.backup               an index, written last: without it there is no backup
//	manifests/000001.DB         the catalog, deletes and unflushed rows of a database
//	segments/DB/ID.parquet
package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

const markerFile = "terrace-backups"

// Dir is an open backup directory.
type Dir struct {
	path  string
	files blob.Disk
	lock  *flock.Flock
}

// Open opens a backup directory for reading, which others may do too.
func Open(path string) (*Dir, error) {
	if _, err := os.Stat(filepath.Join(path, markerFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, pgerr.New(pgerr.UndefinedFile, "%q is not a backup directory", path)
	}
	return lock(path, (*flock.Flock).TryRLock)
}

// Create opens a backup directory for this caller alone. If it is missing or
// empty, it becomes one.
func Create(path string) (*Dir, error) {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, blob.Error("list", path, err)
	}
	// A file system's root has this entry even when it is empty.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "lost+found" })
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == markerFile }) {
		return nil, pgerr.New(pgerr.DuplicateFile, "%q is neither empty nor a backup directory", path)
	}
	if err := touchMarker(blob.Dir(path)); err != nil {
		return nil, err
	}
	return lock(path, (*flock.Flock).TryLock)
}

func touchMarker(files blob.Disk) error {
	marker, err := files.Append(markerFile, 0)
	if err != nil {
		return err
	}
	return marker.Close()
}

func lock(path string, try func(*flock.Flock) (bool, error)) (*Dir, error) {
	d := &Dir{path: path, files: blob.Dir(path), lock: flock.New(filepath.Join(path, markerFile))}
	locked, err := try(d.lock)
	if err != nil {
		return nil, blob.Error("lock", d.lock.Path(), err)
	}
	if !locked {
		return nil, pgerr.New(pgerr.ObjectInUse, "backup directory %q is in use by another backup, restore or check", path)
	}
	return d, nil
}

// Close lets go of the directory.
func (d *Dir) Close() error { return d.lock.Close() }

// Numbers returns those of the backups, oldest first.
func (d *Dir) Numbers() ([]int, error) {
	files, err := d.files.List("")
	var numbers []int
	for _, f := range files {
		if n, err := strconv.Atoi(strings.TrimSuffix(f.Name, indexSuffix)); err == nil && n > 0 && f.Name == indexName(n) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Backup returns the backup with a number, or the latest for zero.
func (d *Dir) Backup(number int) (*Backup, error) {
	numbers, err := d.Numbers()
	switch {
	case err != nil:
		return nil, err
	case len(numbers) == 0:
		return nil, pgerr.New(pgerr.UndefinedFile, "%q holds no complete backup", d.path)
	case number == 0:
		number = numbers[len(numbers)-1]
	case !slices.Contains(numbers, number):
		return nil, pgerr.New(pgerr.UndefinedFile, "%q has no backup %d; its latest is %d", d.path, number, numbers[len(numbers)-1])
	}
	return d.readIndex(number)
}
