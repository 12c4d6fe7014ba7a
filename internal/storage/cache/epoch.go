package cache

import (
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
)

// An epoch ends whenever a mapping is withdrawn. Only the readers that pinned
// it or an earlier epoch can have seen that mapping.
type epoch struct {
	cache   *Cache
	readers atomic.Int64
	mapping blob.Mapping
	size    int64
}

// Pin keeps the columns that a reader gets from being unmapped.
type Pin struct{ epoch *epoch }

// Pin starts a reader. It takes no lock and allocates nothing.
func (c *Cache) Pin() Pin {
	for {
		pin := Pin{c.current.Load()}
		pin.epoch.readers.Add(1)
		if c.current.Load() == pin.epoch {
			return pin
		}
		pin.Release()
	}
}

// Release ends the reader. Call it once.
func (p Pin) Release() {
	c := p.epoch.cache
	if p.epoch.readers.Add(-1) == 0 && c.current.Load() != p.epoch {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.collect()
	}
}

// unmap hides a file's mapping from new readers, and closes it after the
// present ones.
func (c *Cache) unmap(f *file) {
	if f.mapping == nil {
		return
	}
	f.entry.mapped.Store(nil)
	ending := c.current.Swap(&epoch{cache: c})
	ending.mapping, ending.size, f.mapping = f.mapping, f.size, nil
	c.ended = append(c.ended, ending)
	c.retired.add(f.size)
	c.collect()
}

func (c *Cache) collect() {
	for len(c.ended) > 0 && c.ended[0].readers.Load() == 0 {
		warn(c.ended[0].mapping.Close())
		c.retired.remove(c.ended[0].size)
		c.ended[0], c.ended = nil, c.ended[1:]
	}
}
