package key

import (
	"math/bits"

	"github.com/terrace/terrace/internal/vector"
)

// A Filter is a Bloom filter of keys that sets four bits of one word for each.
// It takes about one new key in two hundred for an old one.
type Filter []uint64

// FilterSize returns the length of the Filter for a number of keys.
func FilterSize(keys int64) int { return int(keys/4) + 1 }

// Add adds keys, and returns those that may have been added before.
func (f Filter) Add(keys Columns) vector.Bitmap {
	seen := make(vector.Bitmap, vector.Words(keys.Len()))
	for from, hashes := range keys.Hashes() {
		for i, hash := range hashes {
			word, _ := bits.Mul64(hash, uint64(len(f)))
			mask := uint64(1)<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
			if f[word]&mask == mask {
				seen.Set(from + i)
			}
			f[word] |= mask
		}
	}
	return seen
}
