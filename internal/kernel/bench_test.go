package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkKernels times each kernel over one vector of rows.
func BenchmarkKernels(b *testing.B) {
	const n = 2048
	r := rand.New(rand.NewPCG(1, 2))
	i8, i16, i32, i64 := randomValues[int8](r, n), randomValues[int16](r, n), make([]int32, n), randomValues[int64](r, n)
	set := make([]uint64, 4096)
	for i := range i32 {
		i32[i] = r.Int32N(int32(len(set) * 64))
	}
	out, hashes, keys, rows := make([]int64, n), make([]uint64, n), make([]uint64, n), make([]uint32, n)
	full, half, sparse, mask := make([]uint64, n/64), make([]uint64, n/64), make([]uint64, n/64), make([]uint64, n/64)
	for w := range full {
		full[w], half[w], sparse[w] = ^uint64(0), r.Uint64(), 1<<r.IntN(32)|1<<(32+r.IntN(32))
	}
	survivors := Positions(make([]uint32, n), half)
	from := func(start []uint64) []uint64 { return append(mask[:0], start...) }

	defer UsePortable(false)
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"Between16", func() { Between(from(full), i16, 0, 100) }},
		{"Between32", func() { Between(from(full), i32, 0, 100) }},
		{"Between64", func() { Between(from(full), i64, 0, 100) }},
		{"Less16", func() { Less(from(full), i16, i16) }},
		{"Member8", func() { Member(from(full), i8, 0, set) }},
		{"MemberSmall", func() { Member(from(full), i16, 0, set[:4]) }},
		{"MemberFull", func() { Member(from(full), i32, 0, set) }},
		{"MemberHalf", func() { Member(from(half), i32, 0, set) }},
		{"MemberSparse", func() { Member(from(sparse), i32, 0, set) }},
		{"PositionsHalf", func() { Positions(rows, half) }},
		{"PositionsSparse", func() { Positions(rows, sparse) }},
		{"Gather", func() { Gather(out, i64, survivors) }},
		{"Widen", func() { Widen(out, i16) }},
		{"MinMax32", func() { MinMax(i32) }},
		{"MinMax64", func() { MinMax(i64) }},
		{"Sum32", func() { Sum(i32) }},
		{"Add", func() { Add(out, i64, i64) }},
		{"Mul", func() { Mul(out, i64, i64) }},
		{"Mul32", func() { Mul32(out, i64, i64) }},
		{"MulAdd32", func() { MulAdd32(hashes, i32, 0, 9) }},
		{"Hash", func() { Hash(hashes, keys) }},
	} {
		for _, twin := range []string{"portable", "fastest"} {
			b.Run(kernel.name+"/"+twin, func(b *testing.B) {
				UsePortable(twin == "portable")
				for b.Loop() {
					kernel.run()
				}
			})
		}
	}
}
