// Package cache owns the form in which the executor reads a part's column, and
// the files that keep that form ready for segments.
//
// The files are never the only copy of anything: one that is missing or damaged
// is made again from its segment. The package assumes a little-endian machine,
// and that a name is never used for two different columns.
package cache

import (
	"container/list"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
)

// Limits bound the files of a cache. Those that were deleted, but stay mapped
// for a pinned reader, can take about as much again.
type Limits struct {
	Bytes int64
	Files int
}

// headroom is the most of a disk that a cache leaves free for logs and segments.
const headroom = 4 << 30

// usage is measured against Limits.
type usage Limits

func (u *usage) add(size int64)    { u.Bytes, u.Files = u.Bytes+size, u.Files+1 }
func (u *usage) remove(size int64) { u.Bytes, u.Files = u.Bytes-size, u.Files-1 }

func (u *usage) hasRoom(size int64, limits Limits) bool {
	return u.Bytes+size <= limits.Bytes && u.Files < limits.Files
}

// Cache is a directory of column files. It is safe for concurrent use.
type Cache struct {
	store   blob.Disk
	dir     string
	limits  Limits
	current atomic.Pointer[epoch]
	// surplus names the files that are left to Tidy.
	surplus []string

	mu      sync.Mutex
	files   map[string]*file
	clock   list.List // of *file, the next to be evicted first
	live    usage     // includes the files being written
	retired usage
	ended   []*epoch // oldest first
	closed  bool
}

// file is a complete file in the directory. Cache.mu guards its fields.
type file struct {
	name    string
	size    int64
	place   *list.Element
	entry   *Entry       // nil until claimed after a restart
	mapping blob.Mapping // nil until first used
}

// Open returns the cache in a directory of store, with the files that an
// earlier process left there. It changes none.
func Open(store blob.Disk, dir string, limits Limits) (*Cache, error) {
	found, err := store.List(dir)
	if err != nil {
		return nil, err
	}
	c := &Cache{store: store, dir: dir, limits: limits, files: map[string]*file{}}
	c.current.Store(&epoch{cache: c})
	for _, info := range found {
		if strings.HasSuffix(info.Name, blob.TempSuffix) || !c.live.hasRoom(info.Size, limits) {
			c.surplus = append(c.surplus, info.Name)
			continue
		}
		c.live.add(info.Size)
		c.add(&file{name: info.Name, size: info.Size})
	}
	return c, nil
}

// Tidy deletes the files that Open found unfinished, or too many. It comes before
// the first read.
func (c *Cache) Tidy() error {
	err := c.store.Delete(c.surplus...)
	c.surplus = nil
	c.Trim()
	return err
}

// Entry returns the cache's place for one column of a segment, which decode
// reads. It touches no file. Each name has one Entry at a time.
func (c *Cache) Entry(name string, decode Decoder) *Entry {
	e := &Entry{cache: c, name: path.Join(c.dir, name), decode: decode}
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.files[e.name]; f != nil {
		c.unmap(f)
		f.entry = e
	}
	return e
}

// Sweep deletes the files that no Entry names.
func (c *Cache) Sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		if f.entry == nil {
			c.delete(f)
		}
	}
}

// DeleteFunc deletes the files whose names, as given to Entry, are doomed.
func (c *Cache) DeleteFunc(doomed func(name string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		if doomed(path.Base(f.name)) {
			c.delete(f)
		}
	}
}

// Close unmaps every file, once no reader is pinned, and leaves them all for
// the next Open.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		c.unmap(f)
	}
	clear(c.files)
	c.clock.Init()
	c.closed = true
	return nil
}

// Trim deletes files if the disk has grown short of room, and reports whether it did.
func (c *Cache) Trim() bool {
	free := c.store.Free()
	c.mu.Lock()
	defer c.mu.Unlock()
	before, most := c.live.Bytes, c.limitsWith(free).Bytes
	c.evict(func() bool { return c.live.Bytes > most })
	return c.live.Bytes < before
}

// limitsWith returns the limits on a disk that has some bytes free. Of the room that
// other files leave, the cache spares half, or headroom if that is less.
func (c *Cache) limitsWith(free int64) Limits {
	room := min(free, c.limits.Bytes+headroom) + c.live.Bytes + c.retired.Bytes
	return Limits{Bytes: min(c.limits.Bytes, room-min(room/2, headroom)), Files: c.limits.Files}
}

// reserve makes room for a file, if it can.
func (c *Cache) reserve(size int64) bool {
	free := c.store.Free()
	c.mu.Lock()
	defer c.mu.Unlock()
	limits := c.limitsWith(free)
	if c.closed || size > min(limits.Bytes, free/2) {
		return false
	}
	c.evict(func() bool { return c.retired.hasRoom(0, limits) && !c.live.hasRoom(size, limits) })
	if !c.retired.hasRoom(0, limits) || !c.live.hasRoom(size, limits) {
		return false
	}
	c.live.add(size)
	return true
}

// evict deletes files for as long as that is needed. One that was read since the
// clock last passed it gets a second chance.
func (c *Cache) evict(needed func() bool) {
	for chances := c.clock.Len(); c.clock.Len() > 0 && needed(); {
		f := c.clock.Front().Value.(*file)
		if chances > 0 && f.entry != nil && f.entry.used.Swap(false) {
			c.clock.MoveToBack(f.place)
			chances--
		} else {
			c.delete(f)
		}
	}
}

func (c *Cache) add(f *file) {
	c.files[f.name] = f
	f.place = c.clock.PushBack(f)
}

func (c *Cache) delete(f *file) {
	c.unmap(f)
	delete(c.files, f.name)
	c.clock.Remove(f.place)
	c.live.remove(f.size)
	warn(c.store.Remove(f.name))
}
