package key

import (
	"math/bits"

	"github.com/terrace/terrace/internal/kernel"
)

// Version changes whenever stored indexes no longer fit Hashes or Index.
const Version = 1

// An Index is a hash table of rows with linear probing, at most half full. A
// slot is zero, or a set bit, ten bits of the hash and twenty of a row. The ten
// bits make it its own filter: a missing key seldom touches the key's columns.
type Index []int32

const (
	rowBits = 20
	rowMask = 1<<rowBits - 1
)

// IndexSize returns the length of the Index for from 1 to 2^20 rows.
func IndexSize(rows int) int { return 2 << bits.Len(uint(rows-1)) }

func tag(hash uint64) int32 { return 1<<30 | int32(hash>>54)<<rowBits }

// Fill adds each row of keys to x, which is zeroed. Where a key comes again,
// duplicate is told both rows, and says whether the later takes the slot; it may
// be nil if the keys are distinct.
func (x Index) Fill(keys Columns, duplicate func(earlier, later int) (replace bool)) {
	for from, hashes := range keys.Hashes() {
		kernel.Touch(x, hashes, 0)
		for i, hash := range hashes {
			slot := x.slot(keys, keys, from+i, hash)
			if *slot == 0 || duplicate(int(*slot&rowMask), from+i) {
				*slot = tag(hash) | int32(from+i)
			}
		}
	}
}

// Find returns the row of keys, the columns that filled x, that has the key in a
// row of probe, whose hash is given.
func (x Index) Find(keys, probe Columns, row int, hash uint64) (int, bool) {
	slot := *x.slot(keys, probe, row, hash)
	return int(slot & rowMask), slot != 0
}

// slot returns the slot that has a key, or the empty one where it belongs.
func (x Index) slot(keys, probe Columns, row int, hash uint64) *int32 {
	mask, want := uint64(len(x)-1), tag(hash)
	for i := hash; ; i++ {
		slot := &x[i&mask]
		if *slot == 0 || *slot&^rowMask == want && Compare(keys, int(*slot&rowMask), probe, row) == 0 {
			return slot
		}
	}
}
