package join

import (
	"math/bits"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// coding says how a row's key becomes one word. Integers whose ranges fit are
// packed, which is exact. All else is hashed, and a match must then be checked.
type coding struct {
	// nullsEqual says of each key column whether NULL matches NULL.
	nullsEqual []bool
	isExact    bool
	fields     []field
	// last is the greatest packed word.
	last uint64
}

type field struct {
	lo, hi int64
	stride uint64
}

// choose fits the coding to the build side's keys. The first key is the most
// significant, so that sorted rows give ascending words.
func (c *coding) choose(keys *vector.Batch) {
	c.isExact, c.last = false, 0
	c.fields = append(c.fields[:0], make([]field, len(keys.Columns))...)
	for i := len(keys.Columns) - 1; i >= 0; i-- {
		v := keys.Columns[i]
		if v.Class() != types.IntegerClass || c.nullsEqual[i] && v.Nulls() != nil {
			return
		}
		lo, hi := v.TightBounds()
		overflow, size := bits.Mul64(c.last+1, uint64(hi-lo)+1)
		if overflow != 0 || size == 0 {
			return
		}
		c.fields[i], c.last = field{lo: lo, hi: hi, stride: c.last + 1}, size-1
	}
	c.isExact = true
}

// coder is one lane's room for coding blocks.
type coder struct {
	hasher group.Hasher
	words  memory.Buffer[uint64]
	mask   vector.Mask
	slice  *vector.Batch
}

// code returns each row's word, and the rows that could have a match.
func (c *coder) code(coding *coding, keys *vector.Batch) ([]uint64, vector.Bitmap) {
	mask := c.mask.Fill(keys.Rows)
	for i, v := range keys.Columns {
		if coding.isExact || !coding.nullsEqual[i] {
			mask.AndNot(v.Nulls())
		}
	}
	if !coding.isExact {
		return c.hasher.Hash(keys), mask
	}
	words := c.words.Zeroed(nil, keys.Rows)
	for i, f := range coding.fields {
		keys.Columns[i].KeepBetween(mask, f.lo, f.hi)
		group.Pack(words, keys.Columns[i], f.lo, f.hi, f.stride)
	}
	return words, mask
}

func (c *coder) codeSlice(coding *coding, keys *vector.Batch, from, to int) ([]uint64, vector.Bitmap) {
	if c.slice == nil {
		c.slice = vector.NewBatch(keys.Classes(), nil)
	}
	c.slice.Slice(keys, from, to)
	return c.code(coding, c.slice)
}
