package join

import (
	"math/bits"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// table finds the build rows that have a key. It numbers the distinct keys: by
// rank in a bitmap if their words lie close, and otherwise through a hash index.
type table struct {
	arena  *memory.Arena
	coding coding
	// keys is the number of distinct keys, rows that of the rows which have one.
	keys, rows int

	isDense bool
	present memory.Buffer[uint64]
	// ranks holds the number of keys before each word of present.
	ranks memory.Buffer[uint32]

	slots  group.Slots
	hashes memory.Buffer[uint64]
	// isVerified says that keys are hashed, and that no two of the table have one hash.
	isVerified bool

	// members lists the rows key by key, unless row and key number are the
	// same. Unless keys are unique, starts says where each key's rows begin.
	inOrder bool
	members memory.Buffer[uint32]
	starts  memory.Buffer[uint32]
	numbers memory.Buffer[uint32]
}

// noKey is the number of a row that can match nothing.
const noKey = ^uint32(0)

func (t *table) isUnique() bool { return t.keys == t.rows }

// isFull reports whether every word in range is a key, and so its own number.
func (t *table) isFull() bool { return t.isDense && uint64(t.keys) == t.coding.last+1 }

// suitsBitmap reports whether a bitmap over a range is worth having for so many keys.
func suitsBitmap(last uint64, keys int) bool {
	return last < uint64(1<<16+min(1<<23, 8192*keys)+128*keys)
}

// build indexes the key columns of the build rows.
func (t *table) build(keys *vector.Batch, coder *coder, execution *flow.Execution) error {
	t.coding.choose(keys)
	t.keys, t.rows, t.isVerified = 0, 0, false
	t.isDense = t.coding.isExact && suitsBitmap(t.coding.last, keys.Rows) && t.coding.last < uint64(noKey)
	if t.isDense {
		t.present.Zeroed(t.arena, int(t.coding.last>>6)+1)
		if t.addAscending(execution.Env, keys, coder) {
			return nil
		}
	} else {
		t.slots.Reset(t.arena, keys.Rows)
		t.hashes.Make(t.arena, keys.Rows)
	}
	numbers := t.numbers.Make(t.arena, keys.Rows)
	for from := 0; from < keys.Rows; from += vector.BlockRows {
		if err := execution.Err(); err != nil {
			return err
		}
		block := numbers[from:min(from+vector.BlockRows, keys.Rows)]
		words, mask := coder.codeSlice(&t.coding, keys, from, from+len(block))
		t.add(block, words, mask)
	}
	if t.isDense {
		t.rank(execution.Env, numbers)
	}
	t.arrange(execution.Env, numbers)
	t.isVerified = !t.coding.isExact && t.repeatsOften() && t.verify(execution.Env, keys)
	t.numbers.Free()
	return nil
}

// add fills numbers with the keys of a block or, in a dense table, its words.
func (t *table) add(numbers []uint32, words []uint64, mask vector.Bitmap) {
	live := kernel.Count(mask)
	t.rows += live
	if live < len(numbers) {
		for row := range numbers {
			numbers[row] = noKey
		}
	}
	if t.isDense {
		present := t.present.Items()
		for row := range mask.All() {
			word := words[row]
			present[word>>6] |= 1 << (word & 63)
			numbers[row] = uint32(word)
		}
		return
	}
	if t.coding.isExact {
		kernel.Hash(words, words)
	}
	slots, hashes := t.slots.Items, t.hashes.Items()
	kernel.Touch(slots, words, t.slots.Shift)
	for row := range mask.All() {
		hash := words[row]
		i, number := search(slots, t.slots.Shift, hashes, hash)
		if number == noKey {
			number = uint32(t.keys)
			t.keys++
			slots[i], hashes[number] = hash&group.Tag|uint64(t.keys), hash
		}
		numbers[row] = number
	}
}

// search returns the number of a hash, or noKey and the free slot for it.
func search(slots []uint64, shift uint, hashes []uint64, hash uint64) (at uint64, number uint32) {
	for i := hash >> (shift & 63); ; i = (i + 1) & uint64(len(slots)-1) {
		slot := slots[i]
		if number = uint32(slot) - 1; slot == 0 || (slot^hash)&group.Tag == 0 && hashes[number] == hash {
			return i, number
		}
	}
}

// rank counts the keys of a dense table, and turns its rows' words into numbers.
func (t *table) rank(env *eval.Env, numbers []uint32) {
	present := t.present.Items()
	ranks := t.ranks.Make(t.arena, len(present))
	keys := 0
	for i, w := range present {
		ranks[i] = uint32(keys)
		keys += bits.OnesCount64(w)
	}
	if t.keys = keys; t.isFull() {
		return
	}
	for _, morsel := range flow.Morsels(env, numbers) {
		for row, word := range morsel {
			if word != noKey {
				morsel[row] = rankOf(present, ranks, uint64(word))
			}
		}
	}
}

func rankOf(present []uint64, ranks []uint32, word uint64) uint32 {
	return ranks[word>>6] + uint32(bits.OnesCount64(present[word>>6]&(1<<(word&63)-1)))
}

// arrange lists the rows by key, each key's in their own order.
func (t *table) arrange(env *eval.Env, numbers []uint32) {
	t.inOrder = t.isUnique()
	for row := 0; t.inOrder && row < len(numbers); row++ {
		t.inOrder = numbers[row] == uint32(row)
	}
	if t.inOrder {
		return
	}
	members := t.members.Make(t.arena, t.rows)
	if t.isUnique() {
		for from, morsel := range flow.Morsels(env, numbers) {
			for row, number := range morsel {
				if number != noKey {
					members[number] = uint32(from + row)
				}
			}
		}
		return
	}
	// Counts go two places on, so that filling moves each start into its place.
	starts := t.starts.Zeroed(t.arena, t.keys+2)
	for _, morsel := range flow.Morsels(env, numbers) {
		for _, number := range morsel {
			if number != noKey {
				starts[number+2]++
			}
		}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for from, morsel := range flow.Morsels(env, numbers) {
		for row, number := range morsel {
			if number != noKey {
				members[starts[number+1]] = uint32(from + row)
				starts[number+1]++
			}
		}
	}
}
