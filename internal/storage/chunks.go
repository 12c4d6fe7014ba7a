package storage

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
)

// Chunks live on the heap, so those of all databases share limits.heap. Past it the
// largest are flushed, and past twice that writes go straight to segments.

// heapBytes measures the chunks of t, which may be nil.
func (t *Table) heapBytes() int64 {
	if t == nil {
		return 0
	}
	return t.heap
}

// countChunks makes bytes the database's share of the store's chunks. The caller
// holds db.mu.
func (db *Database) countChunks(bytes int64) {
	s := db.store
	total := s.chunkBytes.Add(bytes - db.chunkBytes)
	if db.chunkBytes = bytes; total > s.limits.heap && !s.relieving.Swap(true) {
		s.tasks.start(s.relieve)
	}
}

// crowded reports whether the heap has no room for another chunk of the transaction.
func (txn *Txn) crowded() bool {
	s := txn.db.store
	bytes := s.chunkBytes.Load()
	for _, c := range txn.changes {
		bytes += c.after.heapBytes() - c.before.heapBytes()
	}
	return bytes > 2*s.limits.heap
}

// relieve flushes tables until the chunks are within their limit.
func (s *Store) relieve() {
	ctx := s.tasks.context()
	for ctx.Err() == nil {
		if !s.flushLargest(ctx) {
			select {
			case <-time.After(patience):
			case <-ctx.Done():
			}
		}
		// A commit that passes the limit after this starts the next relief.
		s.relieving.Store(false)
		if s.chunkBytes.Load() <= s.limits.heap || s.relieving.Swap(true) {
			return
		}
	}
}

// flushLargest aims at half of the limit, and reports whether it got there.
func (s *Store) flushLargest(ctx context.Context) bool {
	for _, h := range s.chunkHolders() {
		if s.chunkBytes.Load() <= s.limits.heap/2 || ctx.Err() != nil {
			break
		}
		if err := h.flush(ctx); err != nil && ctx.Err() == nil && s.known(h.db.id) == h.db {
			slog.Warn("rows stay in memory", "error", err)
			return false
		}
	}
	return s.chunkBytes.Load() <= s.limits.heap/2
}

type chunkHolder struct {
	db    *Database
	table catalog.TableID
	bytes int64
}

func (h chunkHolder) flush(ctx context.Context) error {
	if h.db.term.Load() == nil {
		return h.db.shedChunks(ctx, h.table)
	}
	return h.db.flushTables(ctx, []catalog.TableID{h.table})
}

// chunkHolders returns the tables that have chunks, largest first.
func (s *Store) chunkHolders() (holders []chunkHolder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, db := range s.databases {
		for _, t := range db.durable.Load().tables {
			if t.heap > 0 {
				holders = append(holders, chunkHolder{db, t.def.ID, t.heap})
			}
		}
	}
	slices.SortFunc(holders, func(a, b chunkHolder) int { return cmp.Compare(b.bytes, a.bytes) })
	return holders
}
