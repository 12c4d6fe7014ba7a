// Package deletes owns delete vectors: the immutable sets of a part's rows
// that are no longer live.
package deletes

import (
	"iter"
	"math/bits"

	"github.com/terrace/terrace/internal/vector"
)

// MaxRows is one more than the highest row that a Vector holds.
const MaxRows = 1 << 20

const (
	pageBlocks = 32
	pageRows   = pageBlocks * vector.BlockRows
)

type (
	block [vector.BlockRows / 64]uint64
	page  [pageBlocks]*block
)

// Vector is a bitmap in two levels, so that adding a row copies a few hundred
// bytes and shares the rest. A nil *Vector is empty.
type Vector struct {
	count int
	pages [MaxRows / pageRows]*page
}

// Len returns the number of rows in v.
func (v *Vector) Len() int {
	if v == nil {
		return 0
	}
	return v.count
}

// Block returns the bitmap of one block's rows, or nil if it has none.
func (v *Vector) Block(i int) []uint64 {
	if b := v.block(i); b != nil {
		return b[:]
	}
	return nil
}

// Has reports whether a row is in v.
func (v *Vector) Has(row int) bool {
	b := v.block(row / vector.BlockRows)
	return b != nil && vector.Bitmap(b[:]).Has(row%vector.BlockRows)
}

// With returns v and rows, which may be in any order and repeat.
func (v *Vector) With(rows []uint32) *Vector {
	if len(rows) == 0 {
		return v
	}
	next := new(Vector)
	if v != nil {
		*next = *v
	}
	for _, row := range rows {
		i := int(row / vector.BlockRows)
		p := own(&next.pages[i/pageBlocks], v.page(i/pageBlocks))
		bitmap := vector.Bitmap(own(&p[i%pageBlocks], v.block(i))[:])
		if bit := int(row % vector.BlockRows); !bitmap.Has(bit) {
			bitmap.Set(bit)
			next.count++
		}
	}
	return next
}

// own returns *place, first replaced by a copy if it is still the shared one.
func own[T any](place **T, shared *T) *T {
	if *place == shared {
		*place = new(T)
		if shared != nil {
			**place = *shared
		}
	}
	return *place
}

// Since yields, in order, the rows of v that old lacks. It skips what they share.
func (v *Vector) Since(old *Vector) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if v == nil || v == old {
			return
		}
		for p := range v.pages {
			if v.pages[p] == old.page(p) {
				continue
			}
			for i := p * pageBlocks; i < (p+1)*pageBlocks; i++ {
				if !v.block(i).since(old.block(i), i*vector.BlockRows, yield) {
					return
				}
			}
		}
	}
}

func (b *block) since(old *block, first int, yield func(uint32) bool) bool {
	if b == nil || b == old {
		return true
	}
	for i, word := range b {
		if old != nil {
			word &^= old[i]
		}
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(first + i*64 + bits.TrailingZeros64(word))) {
				return false
			}
		}
	}
	return true
}

func (v *Vector) page(i int) *page {
	if v == nil {
		return nil
	}
	return v.pages[i]
}

func (v *Vector) block(i int) *block {
	if p := v.page(i / pageBlocks); p != nil {
		return p[i%pageBlocks]
	}
	return nil
}
