package spill

import "github.com/terrace/terrace/internal/memory"

// maxShelfWords is the size up to which a shelf's slabs grow.
const maxShelfWords = 1 << 20

// Shelf holds blocks in memory, until their arena is released. It serves rows that
// are partitioned to fit the processor's caches, and go to disk only if they must.
type Shelf struct {
	// IsFull says whether so many bytes would be too many.
	IsFull func(bytes int) bool

	words int
	room  []uint64
}

func (s *Shelf) makeRoom(arena *memory.Arena, words int) bool {
	if len(s.room) >= words {
		return true
	}
	size := max(words, min(max(s.words/2, maxShelfWords/16), maxShelfWords))
	// The blocks that are still being filled need room too.
	if s.IsFull(8*(s.words+size) + Fanout*blockBytes) {
		return false
	}
	s.room, s.words = new(memory.Buffer[uint64]).Make(arena, size), s.words+size
	return true
}
