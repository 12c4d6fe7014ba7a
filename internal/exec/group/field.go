package group

import (
	"math"
	"math/bits"

	"github.com/terrace/terrace/internal/vector"
)

// field is a range of integers and its place in a row's packed words, which
// hold their fields as the digits of a mixed-radix number.
type field struct {
	used   bool
	lo, hi int64
	word   int
	stride uint64
}

// cover widens the range to lo and hi, and reports whether it already held
// them. It overshoots, so that steadily growing keys rarely force a repacking.
func (f *field) cover(lo, hi int64) bool {
	if !f.used {
		f.used, f.lo, f.hi = true, lo, hi
		return false
	}
	if f.lo <= lo && hi <= f.hi {
		return true
	}
	slack := uint64(max(hi, f.hi)-min(lo, f.lo)) / 2
	if lo < f.lo {
		f.lo = lo - int64(min(slack, uint64(lo)+1<<63))
		if lo >= 0 {
			f.lo = max(f.lo, 0)
		}
	}
	if hi > f.hi {
		f.hi = hi + int64(min(slack, uint64(math.MaxInt64-hi)))
	}
	return false
}

func (f *field) pack(words [][]uint64, codes *vector.Vector) {
	if f.lo != f.hi {
		Pack(words[f.word], codes, f.lo, f.hi, f.stride)
	}
}

// layout places fields in words.
type layout struct {
	words int
	// last is the greatest value of the last word.
	last uint64
}

func (l *layout) place(f *field) {
	span := uint64(f.hi - f.lo)
	if span == 0 {
		f.word, f.stride = 0, 0
		return
	}
	overflow, top := bits.Mul64(l.last+1, span)
	top, carry := bits.Add64(top, l.last, 0)
	if overflow != 0 || carry != 0 || l.last == math.MaxUint64 {
		l.words, l.last, top = l.words+1, 0, span
	}
	f.word, f.stride, l.last = l.words-1, l.last+1, top
}
