package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/segment"
	"github.com/terrace/terrace/internal/storage/wal"
)

// Image is all that is needed to make a store again.
type Image struct {
	// Meta is the store's metadata, without the pointers to manifests.
	Meta      []meta.Entry
	Databases map[uint64]DatabaseImage
}

// DatabaseImage is one state of a database. A write fails, at the latest at its
// end, if what it has written is damaged.
type DatabaseImage interface {
	// Segments returns the ids of the segments. One id never has other contents.
	Segments() []uint64
	WriteSegment(w io.Writer, id uint64) error
	WriteManifest(w io.Writer) error
}

// Image pins the durable state of every database until release is called. It
// holds up neither readers nor writers.
func (s *Store) Image() (image Image, release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.meta.View(func(r meta.Reader) (err error) {
		image.Meta, err = r.List("")
		return err
	})
	if err != nil {
		return image, nil, err
	}
	image.Meta = slices.DeleteFunc(image.Meta, func(e meta.Entry) bool { return strings.HasPrefix(e.Key, pointerPrefix) })
	image.Databases = map[uint64]DatabaseImage{}
	var versions []*version
	for id, db := range s.databases {
		v := db.acquireDurable()
		image.Databases[id], versions = liveImage{db, v}, append(versions, v)
	}
	return image, func() {
		for _, v := range versions {
			v.release()
		}
	}, nil
}

type liveImage struct {
	db      *Database
	version *version
}

func (l liveImage) Segments() []uint64 {
	var ids []uint64
	for _, p := range l.version.segments.parts {
		ids = append(ids, p.id)
	}
	return ids
}

func (l liveImage) WriteSegment(w io.Writer, id uint64) error {
	file, err := l.db.openVerified(id)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, io.NewSectionReader(file, 0, file.Size()))
	return err
}

func (l liveImage) WriteManifest(w io.Writer) error {
	manifest, err := encodeManifest(l.version)
	if err == nil {
		_, err = w.Write(manifest)
	}
	return err
}

// openVerified opens a segment's file, once all its checksums have been checked.
func (db *Database) openVerified(id uint64) (blob.Reader, error) {
	name := db.segmentName(id)
	file, err := db.store.files.Open(name)
	if err != nil {
		return nil, err
	}
	reader, err := segment.Open(file, file.Size())
	if err == nil {
		err = reader.Verify()
	}
	if err != nil {
		file.Close()
		return nil, pgerr.New(pgerr.From(err).Code, "could not read segment %q: %w", name, err)
	}
	return file, nil
}

// putImage writes the files of a database that has none. They are swept unless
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
		if err := put(db.segmentName(id), func(w io.Writer) error { return image.WriteSegment(w, id) }); err != nil {
			return err
		}
	}
	if err := put(db.manifestName(firstGeneration), image.WriteManifest); err != nil {
		return err
	}
	return wal.Create(db.store.files, logDir(db.id), firstGeneration)
}

// RestoreDatabase makes a database from an image, under an id that is new and
// that nobody else uses meanwhile.
func (s *Store) RestoreDatabase(ctx context.Context, id uint64, image DatabaseImage) error {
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
	err = db.movePointer(firstGeneration)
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
	lock, err := lockDirectory(dir)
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
	entries := slices.Clone(image.Meta)
	for id, database := range image.Databases {
		if err := s.newDatabase(id).putImage(ctx, database); err != nil {
			return err
		}
		entries = append(entries, meta.Entry{Key: pointerKey(id), Value: []byte(strconv.Itoa(firstGeneration))})
	}
	return putMeta(filepath.Join(dir, metaFile), entries)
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
