package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFind(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		alphabet := []byte{0, 1, ',', '-', 0x7f, 0x80, 0xac, 0xff}
		pick := func() byte { return alphabet[r.IntN(len(alphabet))] }
		set, text, want := [4]byte{pick(), pick(), pick(), pick()}, make([]byte, n), make([]uint64, words(n))
		for i := range text {
			text[i] = pick()
			want[i/wordRows] |= bit(slices.Contains(set[:], text[i])) << (i % wordRows)
		}
		checkSlice(t, "Find", Find(randomMask(r, n), text, set), func(i int) uint64 { return want[i] })
	})
}
