package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
)

// An array is used while it takes at most ArrayBytesPerGroup for each group, or
// minArrayBytes, which is quicker to clear than a block is to hash.
const (
	ArrayBytesPerGroup = 64
	minArrayBytes      = 32 << 10
	minBitmapBytes     = 512 << 10
)

// index finds a group by its packed words.
type index struct {
	arena *memory.Arena
	// isSet says that no group's number is needed, so an array may be a bitmap.
	isSet   bool
	isArray bool
	// least is the number of groups that there is always room for.
	least int

	array  memory.Buffer[uint32] // One more than each word's group, or zero.
	bitmap memory.Buffer[uint64]

	slots           Slots
	stored          memory.Buffer[uint64] // The words of each group, together.
	hashes, touched memory.Buffer[uint64]
}

func (x *index) suitsArray(l layout, groups int) bool {
	if x.isSet {
		return l.words == 1 && l.last/8 < uint64(max(minBitmapBytes, ArrayBytesPerGroup*groups))
	}
	return l.words == 1 && l.last < uint64(max(minArrayBytes, ArrayBytesPerGroup*groups)/4)
}

// isOutgrown reports whether, rather than grow, the index should become an array.
func (x *index) isOutgrown(l layout, groups int) bool {
	return !x.isArray && !x.slots.Holds(groups) && x.suitsArray(l, groups)
}

func (x *index) reset(l layout, groups, expected int) {
	x.free()
	x.isArray = x.suitsArray(l, max(groups, expected, x.least))
	switch {
	case !x.isArray:
		x.slots.Reset(x.arena, max(groups, x.least))
	case x.isSet:
		x.bitmap.Zeroed(x.arena, int(l.last/64)+1)
	default:
		x.array.Zeroed(x.arena, int(l.last)+1)
	}
}

func (x *index) size() int {
	return 4*len(x.array.Items()) + 8*(len(x.bitmap.Items())+len(x.slots.Items)+len(x.stored.Items()))
}

func (x *index) free() {
	x.array.Free()
	x.bitmap.Free()
	x.slots.Free()
	x.stored.Free()
}

// add fills ids with the groups of some rows, of which there are so many so
// far, and appends to fresh the rows that start a new one.
func (x *index) add(words [][]uint64, rows, groups int, ids, fresh []uint32) []uint32 {
	switch {
	case x.isArray && x.isSet:
		return addToBitmap(x.bitmap.Items(), words[0][:rows], fresh)
	case x.isArray:
		return addToArray(x.array.Items(), words[0][:rows], uint32(groups), ids, fresh)
	}
	x.slots.Reserve(x.arena, groups+rows)
	stored, hashes := x.stored.Resize(x.arena, (groups+rows)*len(words)), x.hashes.Make(nil, rows)
	kernel.Hash(hashes, words[0][:rows])
	for _, w := range words[1:] {
		kernel.HashMore(hashes, w[:rows])
	}
	if found := x.touched.Make(nil, rows); x.slots.guess(found, hashes) {
		for row, id := range found {
			found[row] = stored[int(id)*len(words)]
		}
	}
	if len(words) == 1 {
		return addWord(&x.slots, stored, hashes, uint32(groups), ids, fresh)
	}
	return addWords(&x.slots, stored, hashes, words, uint32(groups), ids, fresh)
}

func addToBitmap(bitmap, words []uint64, fresh []uint32) []uint32 {
	fresh = fresh[:len(words)]
	n := 0
	for row, word := range words {
		old := bitmap[word>>6]
		bitmap[word>>6] = old | 1<<(word&63)
		fresh[n] = uint32(row)
		n += int(^old >> (word & 63) & 1)
	}
	return fresh[:n]
}

func addToArray(array []uint32, words []uint64, groups uint32, ids, fresh []uint32) []uint32 {
	ids, fresh = ids[:len(words)], fresh[:len(words)]
	known := groups
	for row := findKnown(array, words, ids); row < len(words); row++ {
		// This has no branch, since new and old groups may alternate at random.
		slot, next := &array[words[row]], groups+1
		id := *slot
		fresh[groups-known] = uint32(row)
		if id == 0 {
			id, groups = next, next
		}
		*slot, ids[row] = id, id-1
	}
	return fresh[:groups-known]
}

// findKnown fills ids, four rows at a time, until it meets a new group. It
// returns the number of rows that are done.
func findKnown(array []uint32, words []uint64, ids []uint32) (done int) {
	for ; done+4 <= len(words); done += 4 {
		w, out := (*[4]uint64)(words[done:]), (*[4]uint32)(ids[done:])
		a, b, c, d := array[w[0]]-1, array[w[1]]-1, array[w[2]]-1, array[w[3]]-1
		if int32(a|b|c|d) < 0 {
			break
		}
		out[0], out[1], out[2], out[3] = a, b, c, d
	}
	return done
}

// addWord stores hashes in place of words, since one word's hash is one to one.
func addWord(s *Slots, stored, hashes []uint64, groups uint32, ids, fresh []uint32) []uint32 {
	slots, shift := s.Items, s.Shift&63
	ids = ids[:len(hashes)]
	for row, hash := range hashes {
		for i := hash >> shift; ; i = (i + 1) & uint64(len(slots)-1) {
			slot := slots[i]
			if slot == 0 {
				stored[groups], ids[row] = hash, groups
				groups++
				slots[i] = hash&Tag | uint64(groups)
				fresh = append(fresh, uint32(row))
				break
			}
			if (slot^hash)&Tag == 0 && stored[uint32(slot)-1] == hash {
				ids[row] = uint32(slot) - 1
				break
			}
		}
	}
	return fresh
}

func addWords(s *Slots, stored, hashes []uint64, words [][]uint64, groups uint32, ids, fresh []uint32) []uint32 {
	slots, width := s.Items, len(words)
	for row, hash := range hashes {
	search:
		for i := hash >> s.Shift; ; i = (i + 1) & uint64(len(slots)-1) {
			slot := slots[i]
			if slot == 0 {
				for w := range words {
					stored[int(groups)*width+w] = words[w][row]
				}
				ids[row] = groups
				groups++
				slots[i] = hash&Tag | uint64(groups)
				fresh = append(fresh, uint32(row))
				break
			}
			if (slot^hash)&Tag != 0 {
				continue
			}
			id := uint32(slot) - 1
			for w := range words {
				if stored[int(id)*width+w] != words[w][row] {
					continue search
				}
			}
			ids[row] = id
			break
		}
	}
	return fresh
}
