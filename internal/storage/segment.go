package storage

import (
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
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
	// released is closed after that.
	released chan struct{}
	db       *Database
	name     string
	bytes    int64
	// columns counts those in the file, dropped ones included.
	columns int

	prefix string
	// index is nil unless the table's keys are found by hash.
	index *cache.Entry
	mu    sync.Mutex
	// entries are all that the cache may have for the segment, by name.
	entries map[string]*cache.Entry
}

// entry returns the cache's place for something that follows from the segment.
func (f *segmentFile) entry(name string, decode cache.Decoder) *cache.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.entries[name] == nil {
		f.entries[name] = f.db.store.cache.Entry(f.prefix+name, decode)
	}
	return f.entries[name]
}

// writeSegment makes a chunk's rows durable as a segment, with its columns in
// the cache. The caller has the one reference to the result.
func (db *Database) writeSegment(chunk *part) (*part, error) {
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
	id := rand.Uint64()
	bytes, err := putSegment(db.store.files, db.segmentName(id), fields, vectors)
	if err != nil {
		return nil, err
	}
	p := newPart(chunk.def, &body{id: id, rows: chunk.rows, file: &segmentFile{bytes: bytes, columns: n}}, columns)
	p.file.references.Store(1)
	db.attach(p)
	for i, c := range columns {
		c.entry.Fill(chunk.columns[i].values)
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
func (db *Database) attach(p *part) {
	f, def := p.file, p.def
	f.db, f.name, f.released = db, db.segmentName(p.id), make(chan struct{})
	f.prefix, f.entries = fmt.Sprintf("%d.%016x.", db.id, p.id), map[string]*cache.Entry{}
	for i, c := range p.columns {
		if c.generate == nil {
			c.entry = f.entry(fmt.Sprint(c.id), func() (*vector.Vector, error) { return p.decode(c.id, def.Columns[i].Type) })
		}
	}
	for _, columns := range indexedBy(def) {
		p.addOrdering(columns)
	}
	if hashesKeys(def) {
		f.index = f.entry(fmt.Sprint("key", key.Version), func() (*vector.Vector, error) {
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
	file, err := p.file.db.store.files.Open(p.file.name)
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
