package storage

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/storage/segment"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// writeSegment makes a chunk's rows durable as a segment, with its columns in
// the cache. The caller has the one reference to the result. A scratch segment
// may lie where only this process finds it.
func (db *Database) writeSegment(chunk *part, scratch bool) (*part, error) {
	writer := db.term.Load()
	if writer == nil {
		return nil, ErrNotWriter
	}
	n := len(chunk.columns)
	columns, fields, vectors := make([]*column, n), make([]segment.Field, n), make([]*vector.Vector, n)
	for i, source := range chunk.columns {
		columns[i] = &column{id: source.id, lo: source.lo, hi: source.hi, nulls: source.nulls, bytes: source.bytes}
		columns[i].sketch.Store(source.distinct())
		fields[i] = segment.Field{ID: uint32(source.id), Name: chunk.def.Columns[i].Name, Type: chunk.def.Columns[i].Type}
		vectors[i] = &source.values.Values
	}
	db.store.cache.Trim()
	// Being random, an id is not used again even after a crash.
	file := &segmentFile{epoch: writer.lease.Epoch(), fields: fieldsOf(chunk.def), scratch: scratch && db.store.cluster != nil}
	file.written = make(chan struct{})
	defer close(file.written)
	p := newPart(chunk.def, &body{id: rand.Uint64(), rows: chunk.rows, file: file}, columns)
	// The reference keeps a sweep from the file as soon as it appears.
	db.attach(p)
	var err error
	file.bytes, err = putSegment(file.files, file.name, fields, vectors)
	if file.shared() && !writer.holds() {
		// The next writer's sweep may have come before the file.
		err = errors.Join(ErrNotWriter, file.files.Delete(file.name))
	}
	if err != nil {
		releaseSegments([]*part{p})
		return nil, err
	}
	for i, c := range columns {
		c.entry.Fill(chunk.columns[i].values)
	}
	return p, nil
}

// fieldsOf returns a hash of the ids and names of a table's columns.
func fieldsOf(def *catalog.Table) (hash uint64) {
	for _, c := range def.Columns {
		hash = xxh3.HashStringSeed(c.Name, hash+uint64(c.ID))
	}
	return hash
}

func putSegment(store blob.Files, name string, fields []segment.Field, vectors []*vector.Vector) (int64, error) {
	file, err := store.Create(name)
	if err != nil {
		return 0, err
	}
	defer file.Abort()
	counted := &countingWriter{to: file}
	if err := segment.Write(counted, fields, vectors); err != nil {
		return 0, err
	}
	return counted.bytes, file.Commit()
}

type countingWriter struct {
	to    io.Writer
	bytes int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.bytes += int64(n)
	return n, err
}

// attach ties a new part to its segment's file and to the cache, and touches
// neither. The caller gets a reference to the file.
func (db *Database) attach(p *part) {
	p.file = db.acquireFile(p)
	f, def := p.file, p.def
	for i, c := range p.columns {
		if c.generate == nil {
			c.entry = f.entry(fmt.Sprint(c.id), func() (*vector.Vector, error) { return p.decode(c.id, def.Columns[i].Type) })
		}
	}
	for _, columns := range indexedBy(def) {
		p.addOrdering(columns)
	}
	if hashesKeys(def) {
		p.hashed = f.entry(fmt.Sprint("key", key.Version), func() (*vector.Vector, error) {
			keys, err := p.keys(def.Key)
			if err != nil {
				return nil, err
			}
			slots := vector.New(types.IntegerClass, nil)
			vector.Wrap(slots, []int32(indexOf(keys)))
			return slots, nil
		})
	}
}

func (p *part) decode(id catalog.ColumnID, t types.Type) (*vector.Vector, error) {
	return readColumn(p.file.files, p.file.name, p.rows, id, t)
}

// readColumn reads one of a segment that must have a number of rows.
func readColumn(files blob.Files, name string, rows int, id catalog.ColumnID, t types.Type) (*vector.Vector, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values *vector.Vector
	reader, err := segment.Open(file, file.Size())
	if err == nil {
		values, err = reader.Column(uint32(id), t)
	}
	if err == nil && values.Len() != rows {
		err = pgerr.New(pgerr.DataCorrupted, "it has %d rows, not %d", values.Len(), rows)
	}
	if err != nil {
		return nil, pgerr.New(pgerr.From(err).Code, "could not read segment %q: %w", name, err)
	}
	return values, nil
}
