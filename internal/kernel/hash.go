package kernel

import (
	"math/bits"
	"unsafe"
)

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

// cachedBytes is the size up to which a table is taken to stay near the core.
const cachedBytes = 256 << 10

// Touch brings into the cache the slots of a table, a power of two of them, that
// some hashes name after a shift. Unlike a search it has no branch, so its misses
// overlap. The result only keeps the loads alive.
//
//go:noinline
func Touch[T int32 | uint32 | uint64](table []T, hashes []uint64, shift uint) (sum T) {
	if len(table)*int(unsafe.Sizeof(sum)) <= cachedBytes {
		return 0
	}
	mask := uint64(len(table) - 1)
	for _, hash := range hashes {
		sum += table[hash>>(shift&63)&mask]
	}
	return sum
}
