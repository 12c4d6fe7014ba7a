//go:build !purego

package kernel

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/klauspost/cpuid/v2"
)

// Each function here hands the leading whole words to a twin that was written
// by ./generate. A filter returns the words that are done, the others the rows.

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT)

// fastWords returns how many words of n rows the twins take.
func fastWords(n int) int {
	if !hasAVX2 || forcePortable.Load() {
		return 0
	}
	return n / wordRows
}

// widthOf is a constant in each instantiation, so switches on it cost nothing.
func widthOf[T Integer]() int { return int(unsafe.Sizeof(T(0))) * 8 }

func address[T Integer](values []T) *byte { return (*byte)(unsafe.Pointer(&values[0])) }

// maskAddress checks that mask has n words, which the twins cannot.
func maskAddress(mask []uint64, n int) *uint64 {
	_ = mask[n-1]
	return &mask[0]
}

func fastBetween[T Integer](mask []uint64, values []T, lo, hi T) int {
	n := fastWords(len(values))
	if n == 0 {
		return 0
	}
	// The bias moves lo to the least integer, so all that is outside is above.
	bias := int64(-1)<<(widthOf[T]()-1) - int64(lo)
	m, v, limit := maskAddress(mask, n), address(values), int64(hi)+bias
	switch widthOf[T]() {
	case 8:
		above8(m, v, n, bias, limit, negated)
	case 16:
		above16(m, v, n, bias, limit, negated)
	case 32:
		above32(m, v, n, bias, limit, negated)
	default:
		above64(m, v, n, bias, limit, negated)
	}
	return n
}

func fastLess[T Integer](mask []uint64, a, b []T, flip uint64) int {
	n := fastWords(len(a))
	if n == 0 {
		return 0
	}
	switch m := maskAddress(mask, n); widthOf[T]() {
	case 8:
		greater8(m, address(b), address(a), n, flip)
	case 16:
		greater16(m, address(b), address(a), n, flip)
	case 32:
		greater32(m, address(b), address(a), n, flip)
	default:
		greater64(m, address(b), address(a), n, flip)
	}
	return n
}

func fastEqual[T Integer](mask []uint64, a, b []T, flip uint64) int {
	n := fastWords(len(a))
	if n == 0 {
		return 0
	}
	switch m := maskAddress(mask, n); widthOf[T]() {
	case 8:
		equal8(m, address(a), address(b), n, flip)
	case 16:
		equal16(m, address(a), address(b), n, flip)
	case 32:
		equal32(m, address(a), address(b), n, flip)
	default:
		equal64(m, address(a), address(b), n, flip)
	}
	return n
}

func fastMember[T Integer](mask []uint64, values []T, base int64, set []uint64) int {
	n := fastWords(len(values))
	if n == 0 || widthOf[T]() == 64 || base != int64(int32(base)) {
		return 0
	}
	m, v := maskAddress(mask, n), address(values)
	last := min(int64(len(set))*wordRows-1, math.MaxInt32-base)
	var small [4]uint64
	copy(small[:], set)
	switch {
	case widthOf[T]() == 8:
		for i := range small {
			small[i] = window(set, int64(int8(i*wordRows))-base)
		}
		member8(m, v, n, &small, asIs)
	case widthOf[T]() == 16 && len(set) <= len(small):
		memberSmall16(m, v, n, &small, base, last, asIs)
	case widthOf[T]() == 16:
		memberLarge16(m, v, n, &set[0], base, last)
	case len(set) <= len(small):
		memberSmall32(m, v, n, &small, base, last, asIs)
	default:
		memberLarge32(m, v, n, &set[0], base, last)
	}
	return n
}

// window returns 64 bits of set from a position on, with zeros outside the set.
func window(set []uint64, from int64) uint64 {
	var out uint64
	w, shift := from>>6, from&63
	if uint64(w) < uint64(len(set)) {
		out = set[w] >> shift
	}
	if uint64(w+1) < uint64(len(set)) {
		out |= set[w+1] << (wordRows - shift)
	}
	return out
}

// bytePositions lists the set bits of each byte.
var bytePositions = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

func fastCount(mask []uint64) (rows, done int) {
	quads := fastWords(len(mask)*wordRows) / 4
	if quads > 0 {
		rows = count(&mask[0], quads)
	}
	return rows, 4 * quads
}

func fastPositions(dst []uint32, mask []uint64) (int, bool) {
	n := fastWords(len(dst))
	if n == 0 {
		return 0, false
	}
	return positions(&dst[0], &mask[0], n, &bytePositions), true
}

var hasCompress = cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512VBMI2)

// fastCompress returns the rows that it has written, and the words that are done.
func fastCompress[T any](dst, src []T, mask []uint64) (rows, done int) {
	n := fastWords(len(src))
	if n == 0 || !hasCompress {
		return 0, 0
	}
	to, from, m := (*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&src[0])), maskAddress(mask, n)
	switch unsafe.Sizeof(src[0]) {
	case 1:
		return compress8(to, from, m, n), n
	case 2:
		return compress16(to, from, m, n), n
	case 4:
		return compress32(to, from, m, n), n
	case 8:
		return compress64(to, from, m, n), n
	default:
		return 0, 0
	}
}

func fastMinMax[T Integer](values []T) (lo, hi T, done int) {
	n := fastWords(len(values))
	if n == 0 {
		return values[0], values[0], 0
	}
	var least, greatest int64
	switch widthOf[T]() {
	case 8:
		least, greatest = minMax8(address(values), n)
	case 16:
		least, greatest = minMax16(address(values), n)
	case 32:
		least, greatest = minMax32(address(values), n)
	default:
		least, greatest = minMax64(address(values), n)
	}
	return T(least), T(greatest), n * wordRows
}

func fastSum[T Integer](values []T) (sum int64, done int) {
	n := fastWords(len(values))
	switch {
	case n == 0:
	case widthOf[T]() == 8:
		sum = sum8(address(values), n)
	case widthOf[T]() == 16:
		sum = sum16(address(values), n)
	case widthOf[T]() == 32:
		sum = sum32(address(values), n)
	default:
		sum = sum64(address(values), n)
	}
	return sum, n * wordRows
}

func fastWiden[D, S Integer](dst []D, src []S) int {
	n := fastWords(len(src))
	switch from, to := widthOf[S](), widthOf[D](); {
	case n == 0 || from > to:
		return 0
	case from == to:
		return copy(dst, unsafe.Slice((*D)(unsafe.Pointer(&src[0])), len(src)))
	case to == 16:
		widen8To16(address(dst), address(src), n)
	case to == 32 && from == 8:
		widen8To32(address(dst), address(src), n)
	case to == 32:
		widen16To32(address(dst), address(src), n)
	case from == 8:
		widen8To64(address(dst), address(src), n)
	case from == 16:
		widen16To64(address(dst), address(src), n)
	default:
		widen32To64(address(dst), address(src), n)
	}
	return n * wordRows
}

func fastAdd(dst, a, b []int64) int {
	n := fastWords(len(a))
	if n > 0 {
		add(&dst[0], &a[0], &b[0], n)
	}
	return n * wordRows
}

func fastSub(dst, a, b []int64) int {
	n := fastWords(len(a))
	if n > 0 {
		sub(&dst[0], &a[0], &b[0], n)
	}
	return n * wordRows
}

func fastMul(dst, a, b []int64) int {
	n := fastWords(len(a))
	if n > 0 {
		mul(&dst[0], &a[0], &b[0], n)
	}
	return n * wordRows
}

func fastMul32(dst, a, b []int64) int {
	n := fastWords(len(a))
	if n > 0 {
		mulHalves(&dst[0], &a[0], &b[0], n)
	}
	return n * wordRows
}

func fastMulAdd[T Integer](acc []uint64, values []T, base int64, stride uint64) int {
	n := fastWords(len(values))
	switch {
	case n == 0:
	case widthOf[T]() == 8:
		mulAdd8(&acc[0], address(values), n, base, stride)
	case widthOf[T]() == 16:
		mulAdd16(&acc[0], address(values), n, base, stride)
	case widthOf[T]() == 32:
		mulAdd32(&acc[0], address(values), n, base, stride)
	default:
		mulAdd64(&acc[0], address(values), n, base, stride)
	}
	return n * wordRows
}

func fastMulAdd32[T Integer](acc []uint64, values []T, base int64, stride uint64) int {
	n := fastWords(len(values))
	switch {
	case n == 0:
	case widthOf[T]() == 8:
		mulAddHalves8(&acc[0], address(values), n, base, stride)
	case widthOf[T]() == 16:
		mulAddHalves16(&acc[0], address(values), n, base, stride)
	case widthOf[T]() == 32:
		mulAddHalves32(&acc[0], address(values), n, base, stride)
	default:
		mulAddHalves64(&acc[0], address(values), n, base, stride)
	}
	return n * wordRows
}

func fastMulAddBytes[T Integer](acc []int8, values []T, base int64, stride int8) int {
	n := fastWords(len(values))
	if n == 0 || widthOf[T]() > 8 {
		return 0
	}
	mulAddBytes(address(acc), address(values), n, base, int64(stride))
	return n * wordRows
}

func fastOffsets[T Integer](dst []uint32, values []T, base int64) int {
	n := fastWords(len(values))
	switch {
	case n == 0 || widthOf[T]() == 64:
		return 0
	case widthOf[T]() == 8:
		offsets8(&dst[0], address(values), n, base)
	case widthOf[T]() == 16:
		offsets16(&dst[0], address(values), n, base)
	default:
		offsets32(&dst[0], address(values), n, base)
	}
	return n * wordRows
}

func fastAddByTag[T Integer](sums *[256][4]int64, tags []int8, values []T) int {
	n := fastWords(len(tags))
	switch {
	case n == 0:
	case widthOf[T]() == 8:
		addByTag8(sums, address(tags), address(values), n)
	case widthOf[T]() == 16:
		addByTag16(sums, address(tags), address(values), n)
	case widthOf[T]() == 32:
		addByTag32(sums, address(tags), address(values), n)
	default:
		addByTag64(sums, address(tags), address(values), n)
	}
	return n * wordRows
}

func fastSetByTag(set []uint64, starts *[256]uint32, tags []int8, offsets []uint32) int {
	n := fastWords(len(tags)) - 1
	if n <= 0 || !setByTag(&set[0], len(set), starts, address(tags), &offsets[0], n) {
		return 0
	}
	return n * wordRows
}

func fastOccurrences(values []int8, value int8) (found, done int) {
	n := fastWords(len(values))
	if n > 0 {
		found = occurrences(address(values), n, int64(value))
	}
	return found, n * wordRows
}

func fastHash(dst, keys []uint64) int {
	n := fastWords(len(keys))
	if n > 0 {
		hash(&dst[0], &keys[0], n, hashSeed, hashFactor1, hashFactor2)
	}
	return n * wordRows
}

func fastHashMore(dst, keys []uint64) int {
	n := fastWords(len(keys))
	if n > 0 {
		hashMore(&dst[0], &keys[0], n, hashSeed, hashFactor1, hashFactor2)
	}
	return n * wordRows
}

func fastFind(mask []uint64, text []byte, set [4]byte) int {
	n := fastWords(len(text))
	if n > 0 {
		find(maskAddress(mask, n), &text[0], n, &set)
	}
	return n
}
