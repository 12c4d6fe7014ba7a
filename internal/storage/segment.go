package storage

import (
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/storage/segment"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A segmentFile is deleted when its last reference is released.
type segmentFile struct {
	references atomic.Int64
	store      blob.Store
	name       string
	bytes      int64
	// index is nil unless the table's keys are found by hash.
	index *cache.Entry
}

// writeSegment makes a chunk's rows durable as a segment, with its columns in
// the cache. The caller has the one reference to the result.
func (db *Database) writeSegment(def *catalog.Table, chunk *part) (*part, error) {
	// Being random, an id is not used again even after a crash.
	p := &part{id: rand.Uint64(), size: chunk.size, columns: make([]column, len(chunk.columns))}
	fields, vectors := make([]segment.Field, len(p.columns)), make([]*vector.Vector, len(p.columns))
	for i := range p.columns {
		c, source := &p.columns[i], &chunk.columns[i]
		c.id, c.lo, c.hi, c.nulls = source.id, source.lo, source.hi, source.nulls
		c.sketch.Store(source.distinct())
		fields[i] = segment.Field{ID: uint32(c.id), Name: def.Columns[i].Name, Type: def.Columns[i].Type}
		vectors[i] = &source.values.Values
	}
	bytes, err := putSegment(db.store.files, db.segmentName(p.id), fields, vectors)
	if err != nil {
		return nil, err
	}
	p.file = &segmentFile{bytes: bytes}
	p.file.references.Store(1)
	db.attach(def, p)
	for i := range p.columns {
		p.columns[i].entry.Fill(chunk.columns[i].values)
	}
	return p, nil
}

func putSegment(store blob.Store, name string, fields []segment.Field, vectors []*vector.Vector) (int64, error) {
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

// attach ties a segment to its file and to the cache, and touches neither.
func (db *Database) attach(def *catalog.Table, p *part) {
	p.file.store, p.file.name = db.store.files, db.segmentName(p.id)
	for i := range p.columns {
		id, t := p.columns[i].id, def.Columns[i].Type
		p.columns[i].entry = db.store.cache.Entry(fmt.Sprintf("%016x.%d", p.id, id), func() (*vector.Vector, error) {
			return p.decode(id, t)
		})
	}
	if hashesKeys(def) {
		p.file.index = db.store.cache.Entry(fmt.Sprintf("%016x.key%d", p.id, key.Version), func() (*vector.Vector, error) {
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
	file, err := p.file.store.Open(p.file.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values *vector.Vector
	reader, err := segment.Open(file, file.Size())
	if err == nil {
		values, err = reader.Column(uint32(id), t)
	}
	if err == nil && values.Len() != p.size.rows {
		err = pgerr.New(pgerr.DataCorrupted, "it has %d rows, not %d", values.Len(), p.size.rows)
	}
	if err != nil {
		return nil, pgerr.New(pgerr.From(err).Code, "could not read segment %q: %w", p.file.name, err)
	}
	return values, nil
}

// releaseSegments gives up one reference to each.
func releaseSegments(parts []*part) {
	for _, p := range parts {
		if p.file.references.Add(-1) > 0 {
			continue
		}
		p.dropCached()
		if err := p.file.store.Remove(p.file.name); err != nil {
			slog.Warn("an unused segment stays until the next start", "error", err)
		}
	}
}

func (p *part) dropCached() {
	for i := range p.columns {
		p.columns[i].entry.Drop()
	}
	if p.file.index != nil {
		p.file.index.Drop()
	}
}
