package join

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// addAscending builds a dense table of keys that strictly ascend, as a scan's
// own key does: each row is then its key's number. It gives up on any others.
func (t *table) addAscending(env *eval.Env, keys *vector.Batch, coder *coder) bool {
	present, next := t.present.Items(), uint64(0)
	isGapless := uint64(keys.Rows) == t.coding.last+1
	for from := 0; from < keys.Rows; from += vector.BlockRows {
		env.CheckCancel()
		words, mask := coder.codeSlice(&t.coding, keys, from, min(from+vector.BlockRows, keys.Rows))
		live, signed := kernel.Count(mask), memory.Cast[int64](words)
		mask = mask.Fill(len(words) - 1)
		kernel.Less(mask, signed[:len(words)-1], signed[1:])
		if live < len(words) || words[0] < next || kernel.Count(mask) < len(words)-1 {
			return false
		}
		next = words[len(words)-1] + 1
		if !isGapless {
			setAscending(present, words)
		}
	}
	t.keys, t.rows, t.inOrder = keys.Rows, keys.Rows, true
	if !isGapless {
		t.rank(env, nil)
	}
	return true
}

// setAscending keeps the current word in a register, so that no store waits for
// the one before it.
func setAscending(present, words []uint64) {
	at := words[0] >> 6
	current := present[at]
	for _, word := range words {
		if word>>6 != at {
			current = 0
		}
		at, current = word>>6, current|1<<(word&63)
		present[at] = current
	}
}
