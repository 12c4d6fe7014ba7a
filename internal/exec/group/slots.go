package group

import (
	"math/bits"

	"github.com/terrace/terrace/internal/memory"
)

// Slots is an open-addressed index from hashes to numbers. A slot holds the
// upper half of a hash and one more than the number, or zero. The search for a
// hash starts at the slot that its top bits name, so growing needs no key.
type Slots struct {
	buffer memory.Buffer[uint64]
	// Items has a power of two of slots.
	Items []uint64
	// Shift turns a hash into its first slot.
	Shift uint
}

// Tag is the part of a slot, or of a hash, that the two have in common.
const Tag = uint64(1<<32-1) << 32

// Reset empties the index, with room for n numbers.
func (s *Slots) Reset(arena *memory.Arena, n int) {
	size := bits.Len(uint(max(2*n, 16) - 1))
	s.Items, s.Shift = s.buffer.Zeroed(arena, 1<<size), uint(64-size)
}

// Holds reports whether there is room for n numbers.
func (s *Slots) Holds(n int) bool { return 8*n <= 5*len(s.Items) }

// Reserve makes room for n numbers.
func (s *Slots) Reserve(arena *memory.Arena, n int) {
	if s.Holds(n) {
		return
	}
	var grown Slots
	grown.Reset(arena, n)
	items, wrap := grown.Items, uint64(len(grown.Items)-1)
	for _, slot := range s.Items {
		if slot != 0 {
			i := slot >> grown.Shift
			for items[i] != 0 {
				i = (i + 1) & wrap
			}
			items[i] = slot
		}
	}
	s.buffer.Free()
	*s = grown
}

// Free gives the index's memory back.
func (s *Slots) Free() {
	s.buffer.Free()
	s.Items = nil
}

// cachedSlots is the size up to which an index, and what it numbers, stay near the core.
const cachedSlots = 1 << 15

// guess fills found with the number that each hash is likely to find, or zero, unless the
// index is small. It has no branch to mispredict, so its cache misses overlap.
func (s *Slots) guess(found, hashes []uint64) bool {
	slots, shift := s.Items, s.Shift&63
	if len(slots) <= cachedSlots {
		return false
	}
	for row, hash := range hashes {
		first, second := slots[hash>>shift], slots[(hash>>shift+1)&uint64(len(slots)-1)]
		if (first^hash)&Tag != 0 {
			first = second
		}
		if (first^hash)&Tag != 0 {
			first = 0
		}
		found[row] = max(first&^Tag, 1) - 1
	}
	return true
}
