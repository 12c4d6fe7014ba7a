package deletes

import (
	"iter"
	"math/bits"
)

const (
	blockWords = len(block{})
	// MaxWords is one more than the highest place of a word: 64 rows of the bitmap.
	MaxWords = MaxRows / 64
)

// Changes yields, in order, the place and the bits of each word of v that is
// otherwise in old, which may be the later vector. It skips what they share.
func (v *Vector) Changes(old *Vector) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for p := 0; p < len(Vector{}.pages) && v != old; p++ {
			if v.page(p) == old.page(p) {
				continue
			}
			for i := p * pageBlocks; i < (p+1)*pageBlocks; i++ {
				if !v.block(i).changes(old.block(i), i*blockWords, yield) {
					return
				}
			}
		}
	}
}

func (b *block) changes(old *block, first int, yield func(int, uint64) bool) bool {
	for i := 0; i < blockWords && b != old; i++ {
		if word := b.word(i); word != old.word(i) && !yield(first+i, word) {
			return false
		}
	}
	return true
}

func (b *block) word(i int) uint64 {
	if b == nil {
		return 0
	}
	return b[i]
}

// Copy follows a vector of another process, word by word and in place. The zero
// value is empty.
type Copy struct{ vector Vector }

// Set replaces a word, as Changes yields it.
func (c *Copy) Set(place int, word uint64) {
	i := place / blockWords
	p := own(&c.vector.pages[i/pageBlocks], nil)
	old := &own(&p[i%pageBlocks], nil)[place%blockWords]
	c.vector.count += bits.OnesCount64(word) - bits.OnesCount64(*old)
	*old = word
}

// Vector returns the rows, valid until the next Set. A nil *Copy has none.
func (c *Copy) Vector() *Vector {
	if c == nil || c.vector.count == 0 {
		return nil
	}
	return &c.vector
}
