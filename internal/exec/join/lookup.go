package join

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// lookup is one lane's search of a table.
type lookup struct {
	coder coder
	// mask and rows are the probe rows whose keys were found; numbers, those keys.
	mask          vector.Bitmap
	rows, numbers []uint32

	rowRoom, numberRoom vector.Selection
	words               []uint64
}

// test finds which rows have a key of the table.
func (l *lookup) test(t *table, keys *vector.Batch) {
	l.words, l.mask = l.coder.code(&t.coding, keys)
	switch {
	case t.keys == 0:
		clear(l.mask)
	case t.isFull():
	case t.isDense && len(keys.Columns) == 1:
		keys.Columns[0].KeepMembers(l.mask, t.coding.fields[0].lo, t.present.Items())
	case t.isDense:
		kernel.Member(l.mask, memory.Cast[int64](l.words), 0, t.present.Items())
	default:
		l.search(t)
	}
}

// search replaces the word of each row that is found by its key's number.
func (l *lookup) search(t *table) {
	words, slots, hashes, shift := l.words, t.slots.Items, t.hashes.Items(), t.slots.Shift&63
	if t.coding.isExact {
		kernel.Hash(words, words)
	}
	// A first pass with no branch lets the cache misses overlap.
	rows, n := l.rowRoom.Of(l.mask), 0
	for _, row := range rows {
		rows[n] = row
		n += int(min(slots[words[row]>>shift], 1))
	}
	clear(l.mask)
	for _, row := range rows[:n] {
		if _, number := search(slots, shift, hashes, words[row]); number != noKey {
			words[row] = uint64(number)
			l.mask.Set(int(row))
		}
	}
}

// list lists the rows that test found, with their keys' numbers.
func (l *lookup) list(t *table) {
	l.rows = l.rowRoom.Of(l.mask)
	l.numbers = l.numberRoom.Make(len(l.rows))
	numbers, words := l.numbers, l.words
	switch {
	case t.isDense && !t.isFull():
		present, ranks := t.present.Items(), t.ranks.Items()
		for i, row := range l.rows {
			numbers[i] = rankOf(present, ranks, words[row])
		}
	case len(numbers) == len(words):
		kernel.Widen(memory.Cast[int32](numbers), memory.Cast[int64](words))
	default:
		for i, row := range l.rows {
			numbers[i] = uint32(words[row])
		}
	}
}
