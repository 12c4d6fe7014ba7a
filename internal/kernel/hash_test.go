package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestHashMatchesHashOne(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		hashes, keys := make([]uint64, n), make([]uint64, n)
		for i := range keys {
			keys[i] = uint64(randomValue[int64](r))
		}
		Hash(hashes, keys)
		checkSlice(t, "Hash", hashes, func(i int) uint64 { return HashOne(keys[i]) })
		HashMore(hashes, keys)
		checkSlice(t, "HashMore", hashes, func(i int) uint64 { return HashOne(HashOne(keys[i]) + keys[i]) })
	})
}

// Any bit of a key flips each bit of the hash about half of the time, also
// among keys that differ in few bits.
func TestHashAvalanche(t *testing.T) {
	const trials = 4000
	r := rand.New(rand.NewPCG(1, 2))
	for _, varying := range []uint64{math.MaxUint64, 0xfffff, 0xfffff << 22, 0xfffff << 44} {
		for in := range 64 {
			var flips [64]float64
			for range trials {
				key := r.Uint64() & varying
				changed := HashOne(key) ^ HashOne(key^1<<in)
				for out := range flips {
					flips[out] += float64(changed >> out & 1)
				}
			}
			for out, n := range flips {
				if math.Abs(n/trials-0.5) > 0.05 {
					t.Errorf("keys in %x: bit %d flips bit %d with probability %.2f", varying, in, out, n/trials)
				}
			}
		}
	}
}
