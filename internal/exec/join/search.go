package join

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// searcher is one lane's search of a table.
type searcher struct {
	coder coder
	// mask and rows are the probe rows whose keys were found; numbers, those keys.
	mask          vector.Bitmap
	rows, numbers []uint32

	rowRoom, numberRoom vector.Selection
	words               []uint64
	// sole, unless nil, is the block's one key, and stands in for words.
	sole *vector.Vector
}

// test finds which rows have a key of the table.
func (s *searcher) test(t *table, keys *vector.Batch) {
	if s.sole = nil; t.isDense && len(keys.Columns) == 1 {
		s.testSole(t, keys.Columns[0])
		return
	}
	switch s.words, s.mask = s.coder.code(&t.coding, keys); {
	case t.keys == 0:
		clear(s.mask)
	case t.isFull():
	case t.isDense:
		kernel.Member(s.mask, memory.Cast[int64](s.words), 0, t.present.Items())
	default:
		s.search(t)
	}
}

// testSole tests the one key of a dense table, which needs no packing.
func (s *searcher) testSole(t *table, key *vector.Vector) {
	s.sole, s.mask = key, s.coder.mask.Fill(key.Len())
	if s.mask.AndNot(key.Nulls()); t.isFull() {
		key.KeepBetween(s.mask, t.coding.fields[0].lo, t.coding.fields[0].hi)
	} else {
		key.KeepMembers(s.mask, t.coding.fields[0].lo, t.present.Items())
	}
}

// search replaces the word of each row that is found by its key's number.
func (s *searcher) search(t *table) {
	words, slots, hashes, shift := s.words, t.slots.Items, t.hashes.Items(), t.slots.Shift&63
	if t.coding.isExact {
		kernel.Hash(words, words)
	}
	// A first pass with no branch lets the cache misses overlap.
	rows, n := s.rowRoom.Of(s.mask), 0
	for _, row := range rows {
		rows[n] = row
		n += int(min(slots[words[row]>>shift], 1))
	}
	clear(s.mask)
	for _, row := range rows[:n] {
		if _, number := search(slots, shift, hashes, words[row]); number != noKey {
			words[row] = uint64(number)
			s.mask.Set(int(row))
		}
	}
}

// list lists the rows that test found, with their keys' numbers.
func (s *searcher) list(t *table) {
	s.rows = s.rowRoom.Of(s.mask)
	numbers := s.numberRoom.Make(64 * len(s.mask))
	if s.sole != nil {
		if s.sole.Offsets(numbers, t.coding.fields[0].lo); len(s.rows) < s.sole.Len() {
			kernel.Gather(numbers, numbers, s.rows)
		}
	} else {
		for i, row := range s.rows {
			numbers[i] = uint32(s.words[row])
		}
	}
	if s.numbers = numbers[:len(s.rows)]; t.isDense && !t.isFull() {
		present, ranks := t.present.Items(), t.ranks.Items()
		for i, word := range s.numbers {
			s.numbers[i] = rankOf(present, ranks, uint64(word))
		}
	}
}
