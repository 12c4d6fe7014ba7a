package kernel

import "math/bits"

// The hash is five rounds that each multiply 32 bits by 32, which AVX2 does in
// one instruction. A round can be undone because its factor is even.
const (
	hashSeed    = 0x2545f4914f6cdd1d
	hashFactor1 = 0x9e3779b6
	hashFactor2 = 0xd2511f52
)

// HashOne returns the hash of a key. All of its bits are well mixed, and
// different keys have different hashes.
func HashOne(key uint64) uint64 {
	h := key ^ hashSeed
	h = bits.RotateLeft64(h^uint64(uint32(h))*hashFactor1, 32)
	h = bits.RotateLeft64(h^uint64(uint32(h))*hashFactor2, 32)
	h = bits.RotateLeft64(h^uint64(uint32(h))*hashFactor1, 32)
	h = bits.RotateLeft64(h^uint64(uint32(h))*hashFactor2, 32)
	return h ^ uint64(uint32(h))*hashFactor1
}

// Hash sets dst[i] to HashOne(keys[i]); dst may be keys.
func Hash(dst, keys []uint64) {
	dst = dst[:len(keys)]
	for i := fastHash(dst, keys); i < len(keys); i++ {
		dst[i] = HashOne(keys[i])
	}
}

// HashMore mixes a further key into each hash: it sets dst[i] to
// HashOne(dst[i]+keys[i]).
func HashMore(dst, keys []uint64) {
	dst = dst[:len(keys)]
	for i := fastHashMore(dst, keys); i < len(keys); i++ {
		dst[i] = HashOne(dst[i] + keys[i])
	}
}
