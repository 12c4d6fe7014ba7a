package vector

import (
	"iter"
	"math/bits"

	"github.com/terrace/terrace/internal/kernel"
)

// Bitmap has a bit for each row. Bits past the last row are zero.
type Bitmap []uint64

// Mask is room for the bitmap of one block.
type Mask [BlockRows / 64]uint64

// Fill returns a bitmap of rows rows, all set.
func (m *Mask) Fill(rows int) Bitmap {
	*m = fullMask
	b := Bitmap(m[:Words(rows)])
	b.trim(rows)
	return b
}

var fullMask = Mask(Bitmap(new(Mask)[:]).Fill(BlockRows))

// Zero returns a bitmap of rows rows, none set.
func (m *Mask) Zero(rows int) Bitmap {
	b := m[:Words(rows)]
	clear(b)
	return b
}

// Copy returns a copy of b.
func (m *Mask) Copy(b Bitmap) Bitmap { return m[:copy(m[:], b)] }

// Selection is room for a list of one block's rows. The zero value is ready.
type Selection struct{ rows []uint32 }

var allRows = func() (rows [BlockRows]uint32) {
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows
}()

// Of returns the rows whose bits are set.
func (s *Selection) Of(mask Bitmap) []uint32 {
	if len(mask) == len(Mask{}) && kernel.Count(mask) == BlockRows {
		return append(s.Make(BlockRows)[:0], allRows[:]...)
	}
	return kernel.Positions(s.Make(64 * len(mask))[:0], mask)
}

// Make returns a list of n rows, for the caller to fill.
func (s *Selection) Make(n int) []uint32 {
	if cap(s.rows) < n {
		s.rows = make([]uint32, max(n, min(4*n, BlockRows)))
	}
	return s.rows[:n]
}

// Words returns the length of a bitmap for rows rows.
func Words(rows int) int { return (rows + 63) / 64 }

// Has reports whether a row's bit is set.
func (b Bitmap) Has(row int) bool { return b[row>>6]&(1<<(row&63)) != 0 }

// Set sets a row's bit.
func (b Bitmap) Set(row int) { b[row>>6] |= 1 << (row & 63) }

// Clear clears a row's bit.
func (b Bitmap) Clear(row int) { b[row>>6] &^= 1 << (row & 63) }

// Fill returns the front of b as a bitmap of rows rows, all set.
func (b Bitmap) Fill(rows int) Bitmap {
	b = b[:Words(rows)]
	for i := range b {
		b[i] = ^uint64(0)
	}
	b.trim(rows)
	return b
}

func (b Bitmap) trim(rows int) {
	if rows&63 != 0 {
		b[len(b)-1] &= 1<<(rows&63) - 1
	}
}

// Any reports whether any bit is set.
func (b Bitmap) Any() bool {
	for _, w := range b {
		if w != 0 {
			return true
		}
	}
	return false
}

// All yields the rows whose bits are set. The loop may clear them.
func (b Bitmap) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range b {
			for ; w != 0; w &= w - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// CountIn returns the number of bits set from row from up to row to.
func (b Bitmap) CountIn(from, to int) int {
	n := kernel.Count(b[from>>6:to>>6]) - bits.OnesCount64(b[from>>6]&(1<<(from&63)-1))
	if to&63 != 0 {
		n += bits.OnesCount64(b[to>>6] & (1<<(to&63) - 1))
	}
	return n
}

// Or sets the bits of other, which may be nil.
func (b Bitmap) Or(other Bitmap) {
	for i, w := range other {
		b[i] |= w
	}
}

// And keeps only the bits of other.
func (b Bitmap) And(other Bitmap) {
	for i := range b {
		b[i] &= other[i]
	}
}

// AndNot clears the bits of other, which may be nil.
func (b Bitmap) AndNot(other Bitmap) {
	for i, w := range other {
		b[i] &^= w
	}
}

// Extract returns the front of b as a copy of the bits of src from row from up
// to row to.
func (b Bitmap) Extract(src Bitmap, from, to int) Bitmap {
	b, src = b[:Words(to-from)], src[from>>6:]
	shift := from & 63
	if shift == 0 {
		copy(b, src)
		b.trim(to - from)
		return b
	}
	for i := range b {
		b[i] = src[i] >> shift
		if i+1 < len(src) {
			b[i] |= src[i+1] << (64 - shift)
		}
	}
	b.trim(to - from)
	return b
}
