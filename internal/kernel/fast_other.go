//go:build !amd64 || purego

package kernel

// Without vector twins, the portable loops take every row.

func fastBetween[T Integer]([]uint64, []T, T, T) int            { return 0 }
func fastLess[T Integer](_ []uint64, _, _ []T, _ uint64) int    { return 0 }
func fastEqual[T Integer](_ []uint64, _, _ []T, _ uint64) int   { return 0 }
func fastMember[T Integer]([]uint64, []T, int64, []uint64) int  { return 0 }
func fastPositions([]uint32, []uint64) (int, bool)              { return 0, false }
func fastMinMax[T Integer](values []T) (lo, hi T, done int)     { return values[0], values[0], 0 }
func fastSum[T Integer]([]T) (sum int64, done int)              { return 0, 0 }
func fastWiden[D, S Integer]([]D, []S) int                      { return 0 }
func fastAdd(_, _, _ []int64) int                               { return 0 }
func fastSub(_, _, _ []int64) int                               { return 0 }
func fastMul(_, _, _ []int64) int                               { return 0 }
func fastMul32(_, _, _ []int64) int                             { return 0 }
func fastMulAdd[T Integer]([]uint64, []T, int64, uint64) int    { return 0 }
func fastMulAdd32[T Integer]([]uint64, []T, int64, uint64) int  { return 0 }
func fastMulAddBytes[T Integer]([]int8, []T, int64, int8) int   { return 0 }
func fastOffsets[T Integer]([]uint32, []T, int64) int           { return 0 }
func fastOccurrences([]int8, int8) (found, done int)            { return 0, 0 }
func fastCount([]uint64) (rows, done int)                       { return 0, 0 }
func fastAddByTag[T Integer](*[256][4]int64, []int8, []T) int   { return 0 }
func fastSetByTag([]uint64, *[256]uint32, []int8, []uint32) int { return 0 }
func fastHash(_, _ []uint64) int                                { return 0 }
func fastHashMore(_, _ []uint64) int                            { return 0 }
func fastCompress[T any](_, _ []T, _ []uint64) (rows, done int) { return 0, 0 }
func fastFind([]uint64, []byte, [4]byte) int                    { return 0 }
