package cache

import (
	"errors"
	"io/fs"
	"log/slog"
	"path"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// Decoder reads a column from its segment.
type Decoder func() (*vector.Vector, error)

// Entry is one column of one segment. It is safe for concurrent use.
type Entry struct {
	mapped atomic.Pointer[Column]
	used   atomic.Bool
	cache  *Cache
	name   string
	decode Decoder

	mu      sync.Mutex // taken before Cache.mu
	decoded decoded
	dropped bool
}

// Get returns the column, which is read-only, and valid while the caller holds
// a Pin that it took before. A goroutine that reads it should set
// debug.SetPanicOnFault, since a disk can fail under a mapping.
func (e *Entry) Get() (*Column, error) { return e.GetOr(e.decode) }

// GetOr is Get with a decoder of the caller's.
func (e *Entry) GetOr(decode Decoder) (*Column, error) {
	column := e.mapped.Load()
	if column == nil {
		return e.load(decode)
	}
	if !e.used.Load() {
		e.used.Store(true)
	}
	return column, nil
}

// Fill writes the file of a new segment's column ahead of its first reader, if
// there is room.
func (e *Entry) Fill(column *Column) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.deleteFile()
	e.place(column)
}

// Drop deletes the file of a column whose segment is gone.
func (e *Entry) Drop() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dropped = true
	e.deleteFile()
}

func (e *Entry) load(decode Decoder) (*Column, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.used.Store(true)
	if column := e.mapped.Load(); column != nil {
		return column, nil
	}
	if column := e.mapFile(); column != nil {
		return column, nil
	}
	return e.decoded.get(decode, e.place)
}

// place returns a column as it is mapped from its new file, or nil if it gets none.
func (e *Entry) place(column *Column) *Column {
	if !e.writeFile(column) {
		return nil
	}
	return e.mapFile()
}

func (e *Entry) file() *file {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	return e.cache.files[e.name]
}

func (e *Entry) deleteFile() {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.files[e.name]; f != nil {
		c.delete(f)
	}
}

func (e *Entry) writeFile(column *Column) bool {
	c, size := e.cache, int64(len(column.Bytes()))
	if e.dropped || !c.reserve(size) {
		return false
	}
	err := c.store.PutUnsynced(e.name, column.Bytes())
	warn(err)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil || c.closed {
		c.live.remove(size)
		return false
	}
	c.add(&file{name: e.name, size: size, entry: e})
	return true
}

// mapFile returns nil unless the entry has a sound file.
func (e *Entry) mapFile() *Column {
	c, f := e.cache, e.file()
	if f == nil {
		return nil
	}
	mapping, column, err := viewFile(c.store, e.name)
	if err != nil {
		warn(err)
		e.deleteFile()
		return nil
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files[e.name] != f || f.entry != e {
		warn(mapping.Close())
		return nil
	}
	f.mapping = mapping
	e.mapped.Store(column)
	return column
}

func viewFile(store blob.Disk, name string) (blob.Mapping, *Column, error) {
	mapping, err := store.Map(name)
	if err != nil {
		return nil, nil, err
	}
	column, err := viewMapped(mapping.Bytes())
	if err != nil {
		return nil, nil, errors.Join(blob.Error("read", name, err), mapping.Close())
	}
	column.file = path.Base(name)
	return mapping, column, nil
}

func viewMapped(data []byte) (column *Column, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer pgerr.Recover(&err)
	return View(data)
}

// warn logs a failure that costs only time, as the segment has the data.
func warn(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("column cache", "error", err)
	}
}
