package ingest

import (
	"iter"

	"github.com/terrace/terrace/internal/kernel"
)

// findBytes is how much text is searched at once: its offsets stay in the nearest cache.
const findBytes = 16 << 10

// finder lists where a text has any of four bytes.
type finder struct {
	mask    []uint64
	offsets []uint32
}

// find returns the offsets within the first findBytes of text, until its next call.
func (f *finder) find(text []byte, set [4]byte) []uint32 {
	text = text[:min(len(text), findBytes)]
	if words := len(text)/64 + 1; len(f.mask) < words {
		f.mask, f.offsets = make([]uint64, words), make([]uint32, 64*words)
	}
	return kernel.Positions(f.offsets, kernel.Find(f.mask, text, set))
}

// all yields the offsets in a text of any length.
func (f *finder) all(text []byte, set [4]byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := 0; base < len(text); base += findBytes {
			for _, offset := range f.find(text[base:], set) {
				if !yield(base + int(offset)) {
					return
				}
			}
		}
	}
}
