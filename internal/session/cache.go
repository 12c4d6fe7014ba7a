package session

import (
	"container/list"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// maxVariants is how many plans, with different guards, one key keeps.
	maxVariants = 8
	// No plan may take more than one part in maxShare of the cache.
	maxShare = 8
)

// planCache holds the plans of all sessions, within a limit of bytes. It evicts
// by second chance, so that a hit changes no list and needs only a read lock.
type planCache struct {
	mu      sync.RWMutex
	entries map[string]*cacheEntry
	// queue holds the entries, the next to be looked at in front.
	queue        list.List
	bytes, limit int
}

type cacheEntry struct {
	key string
	// variants has the newest first.
	variants []*compiled
	bytes    int
	hit      atomic.Bool
}

func newPlanCache(limit int) *planCache {
	return &planCache{entries: map[string]*cacheEntry{}, limit: limit}
}

// find returns the newest plan under key whose guards admit the literals, or nil.
func (c *planCache) find(key []byte, literals []string) *compiled {
	c.mu.RLock()
	defer c.mu.RUnlock()
	entry := c.entries[string(key)]
	if entry == nil {
		return nil
	}
	for _, variant := range entry.variants {
		if variant.slots.Admits(literals) {
			if !entry.hit.Load() {
				entry.hit.Store(true)
			}
			return variant
		}
	}
	return nil
}

// add keeps a plan that was made for some literals, in place of any that
// admitted them.
func (c *planCache) add(key []byte, literals []string, plan *compiled) {
	if plan.bytes > c.limit/maxShare {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[string(key)]
	if entry == nil {
		entry = &cacheEntry{key: string(key)}
		c.entries[entry.key] = entry
		c.queue.PushBack(entry)
	}
	others := slices.DeleteFunc(entry.variants, func(old *compiled) bool { return old.slots.Admits(literals) })
	entry.variants = slices.Insert(others[:min(len(others), maxVariants-1)], 0, plan)

	c.bytes -= entry.bytes
	entry.bytes = len(key)
	for _, variant := range entry.variants {
		entry.bytes += variant.bytes
	}
	c.bytes += entry.bytes
	c.evict()
}

func (c *planCache) evict() {
	for c.bytes > c.limit {
		entry, _ := c.queue.Remove(c.queue.Front()).(*cacheEntry)
		if entry.hit.Swap(false) {
			c.queue.PushBack(entry)
			continue
		}
		delete(c.entries, entry.key)
		c.bytes -= entry.bytes
	}
}
