package storage

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// checkManifests refuses, before anything is written, what no start could read.
func checkManifests(databases ...DatabaseImage) error {
	var file bytes.Buffer
	for _, image := range databases {
		file.Reset()
		if err := image.WriteManifest(&file); err != nil {
			return err
		}
		if _, err := decodeManifest(file.Bytes()); err != nil {
			return pgerr.Unreadable("a manifest of the backup", err)
		}
	}
	return nil
}

// putImage writes the files of a database that has none. They count only once
// a pointer follows.
func (db *Database) putImage(ctx context.Context, image DatabaseImage) error {
	put := func(name string, write func(io.Writer) error) error {
		file, err := db.store.files.Create(name)
		if err != nil {
			return err
		}
		defer file.Abort()
		if err := errors.Join(write(file), context.Cause(ctx)); err != nil {
			return err
		}
		return file.Commit()
	}
	for _, id := range image.Segments() {
		if err := put(segmentName(db.id, 0, id), func(w io.Writer) error { return image.WriteSegment(w, id) }); err != nil {
			return err
		}
	}
	if err := put(db.manifestName(firstGeneration), image.WriteManifest); err != nil {
		return err
	}
	if db.store.bucket != nil {
		return wal.CreateObjects(db.store.bucket, logDir(db.id), firstGeneration)
	}
	return wal.Create(db.store.files, logDir(db.id), firstGeneration)
}

// RestoreDatabase makes a database from an image, under an id that is new and
// that nobody else uses meanwhile.
func (s *Store) RestoreDatabase(ctx context.Context, id uint64, image DatabaseImage) error {
	if err := checkManifests(image); err != nil {
		return err
	}
	if s.cluster != nil {
		return s.restoreShared(ctx, id, image)
	}
	db := s.newDatabase(id)
	err := db.putImage(ctx, image)
	if err == nil {
		db, err = s.recoverNew(id)
	}
	if err != nil {
		return errors.Join(err, s.files.Remove(databaseDir(id)))
	}
	// Even a failed move may have happened, so from here on only a drop deletes files.
	s.mu.Lock()
	s.databases[id] = db
	err = s.putPointer(id, firstGeneration)
	s.mu.Unlock()
	if err == nil {
		db.resume()
	}
	return err
}

// Exists reports whether dir is a data directory, sound or not.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, metaFile))
	return !errors.Is(err, fs.ErrNotExist) || checkNoData(blob.Dir(dir)) != nil
}

// Restore makes a store from an image, in a directory that holds none. The metadata
// comes last and at once, so what a crash leaves refuses to start.
func Restore(ctx context.Context, dir string, image Image) (err error) {
	errExists := pgerr.New(pgerr.DuplicateFile, "%q already holds a store, or part of one", dir).
		WithHint("Restore into a new directory, or restore one database under a new name.")
	if Exists(dir) {
		return errExists
	}
	if err := checkManifests(slices.Collect(maps.Values(image.Databases))...); err != nil {
		return err
	}
	lock, err := lockStore(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if Exists(dir) {
		return errExists
	}
	s := &Store{files: blob.Dir(dir)}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.files.Remove(metaFile), s.files.Remove(databasesDir))
		}
	}()
	entries, err := s.putImages(ctx, image)
	if err != nil {
		return err
	}
	return putMeta(filepath.Join(dir, metaFile), entries)
}

// putImages writes the files of all databases, and returns the metadata for them.
func (s *Store) putImages(ctx context.Context, image Image) ([]meta.Entry, error) {
	entries := slices.Clone(image.Meta)
	for id, database := range image.Databases {
		if err := s.newDatabase(id).putImage(ctx, database); err != nil {
			return nil, err
		}
		entries = append(entries, meta.Entry{Key: pointerKey(id), Value: []byte(strconv.Itoa(firstGeneration))})
	}
	return entries, nil
}

func putMeta(path string, entries []meta.Entry) error {
	metadata, err := meta.Open(path)
	if err != nil {
		return err
	}
	err = metadata.Update(func(tx meta.Tx) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			err = tx.Put(entries[i].Key, entries[i].Value)
		}
		return err
	})
	return errors.Join(err, metadata.Close())
}
