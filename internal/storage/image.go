package storage

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/segment"
)

// Image is all that is needed to make a store again.
type Image struct {
	// Meta is the store's metadata, without what ties it to its files and nodes.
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
	databases, err := s.listAll(&image.Meta)
	if err != nil {
		return image, nil, err
	}
	image.Meta = slices.DeleteFunc(image.Meta, func(e meta.Entry) bool {
		return strings.HasPrefix(e.Key, "storage/") && e.Key != formatKey || strings.HasPrefix(e.Key, clusterPrefix)
	})
	image.Databases = map[uint64]DatabaseImage{}
	var versions []*version
	release = func() {
		for _, v := range versions {
			v.release()
		}
	}
	for id, db := range databases {
		db.releaseReserves()
		v, err := db.acquireLatest(s.tasks.context())
		if err != nil {
			release()
			return image, nil, err
		}
		image.Databases[id], versions = liveImage{v}, append(versions, v)
	}
	return image, release, nil
}

// listAll reads all the metadata, and returns the databases that it points to.
func (s *Store) listAll(entries *[]meta.Entry) (map[uint64]*Database, error) {
	err := s.meta.View(func(r meta.Reader) (err error) {
		*entries, err = r.List("")
		return err
	})
	if err != nil {
		return nil, err
	}
	pointers, err := decodePointers(*entries)
	if err != nil {
		return nil, err
	}
	databases := map[uint64]*Database{}
	for id, generation := range pointers {
		if generation == dropped {
			continue
		}
		if databases[id], err = s.existing(id); databases[id] == nil {
			return nil, cmp.Or(err, error(errDropped))
		}
	}
	return databases, nil
}

type liveImage struct{ version *version }

func (l liveImage) Segments() []uint64 {
	var ids []uint64
	for _, p := range l.version.segments.parts {
		ids = append(ids, p.id)
	}
	return ids
}

func (l liveImage) WriteSegment(w io.Writer, id uint64) error {
	parts := l.version.segments.parts
	file, err := parts[slices.IndexFunc(parts, func(p *part) bool { return p.id == id })].file.openVerified()
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, io.NewSectionReader(file, 0, file.Size()))
	return err
}

func (l liveImage) WriteManifest(w io.Writer) error {
	manifest, err := encodeManifest(l.version, true)
	if err == nil {
		_, err = w.Write(manifest)
	}
	return err
}

// openVerified opens a segment's file, once all its checksums have been checked.
func (f *segmentFile) openVerified() (blob.Reader, error) {
	file, err := f.files.Open(f.name)
	if err != nil {
		return nil, err
	}
	reader, err := segment.Open(file, file.Size())
	if err == nil {
		err = reader.Verify()
	}
	if err != nil {
		file.Close()
		return nil, pgerr.New(pgerr.From(err).Code, "could not read segment %q: %w", f.name, err)
	}
	return file, nil
}
