package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachTwin runs a test at every short length and some long ones, with and
// without the vector twins.
func eachTwin(t *testing.T, check func(t *testing.T, r *rand.Rand, n int)) {
	lengths := []int{511, 1024, 2047, 2048, 5000}
	for n := range 260 {
		lengths = append(lengths, n)
	}
	defer UsePortable(false)
	for name, portable := range map[string]bool{"portable": true, "fastest": false} {
		UsePortable(portable)
		t.Run(name, func(t *testing.T) {
			for _, n := range lengths {
				check(t, rand.New(rand.NewPCG(1, uint64(n))), n)
			}
		})
	}
}

// randomValue is often near zero or near an end of its type.
func randomValue[T Integer](r *rand.Rand) T {
	switch r.IntN(4) {
	case 0:
		return T(r.Uint64())
	case 1:
		return T(1)<<(8<<r.IntN(4)-1) + T(r.IntN(5)-2)
	case 2:
		return T(r.IntN(1200) - 400)
	default:
		return T(r.IntN(7) - 3)
	}
}

// randomValues starts at an odd address half of the time.
func randomValues[T Integer](r *rand.Rand, n int) []T {
	values := make([]T, n+1)
	for i := range values {
		values[i] = randomValue[T](r)
	}
	return values[r.IntN(2):][:n]
}

// randomMask mixes empty, sparse, dense and full words.
func randomMask(r *rand.Rand, n int) []uint64 {
	mask := make([]uint64, words(n))
	for w := range mask {
		density := []float64{0, 0.05, 0.5, 0.9, 1}[r.IntN(5)]
		for i := range min(wordRows, n-w*wordRows) {
			mask[w] |= bit(r.Float64() < density) << i
		}
	}
	return mask
}

func checkSlice[T comparable](t *testing.T, name string, got []T, want func(i int) T) {
	t.Helper()
	for i := range got {
		if got[i] != want(i) {
			t.Fatalf("%s of %d: at %d got %v, want %v", name, len(got), i, got[i], want(i))
		}
	}
}

func TestFilters(t *testing.T) {
	eachTwin(t, checkFilters[int8])
	eachTwin(t, checkFilters[int16])
	eachTwin(t, checkFilters[int32])
	eachTwin(t, checkFilters[int64])
}

func checkFilters[T Integer](t *testing.T, r *rand.Rand, n int) {
	check := func(name string, filter func([]uint64), keeps func(i int) bool) {
		got := randomMask(r, n)
		want := slices.Clone(got)
		for i := range n {
			want[i/64] &^= bit(!keeps(i)) << (i % 64)
		}
		filter(got)
		checkSlice(t, name, got, func(w int) uint64 { return want[w] })
	}
	a, b := randomValues[T](r, n), randomValues[T](r, n)
	lo, hi := randomValue[T](r), randomValue[T](r)
	check("Between", func(m []uint64) { Between(m, a, lo, hi) }, func(i int) bool { return lo <= a[i] && a[i] <= hi })
	check("Less", func(m []uint64) { Less(m, a, b) }, func(i int) bool { return a[i] < b[i] })
	check("LessOrEqual", func(m []uint64) { LessOrEqual(m, a, b) }, func(i int) bool { return a[i] <= b[i] })
	check("Equal", func(m []uint64) { Equal(m, a, b) }, func(i int) bool { return a[i] == b[i] })
	check("NotEqual", func(m []uint64) { NotEqual(m, a, b) }, func(i int) bool { return a[i] != b[i] })

	for _, base := range []int64{0, int64(lo), randomValue[int64](r)} {
		set := make([]uint64, r.IntN(10))
		for i := range set {
			set[i] = r.Uint64()
		}
		check("Member", func(m []uint64) { Member(m, a, base, set) }, func(i int) bool {
			at := new(big.Int).Sub(big.NewInt(int64(a[i])), big.NewInt(base))
			return at.IsUint64() && at.Uint64()/64 < uint64(len(set)) && set[at.Uint64()/64]>>(at.Uint64()%64)&1 == 1
		})
	}
}

func TestPositionsAndGather(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		mask := randomMask(r, n)
		var want []uint32
		for i := range uint32(n) {
			if mask[i/64]>>(i%64)&1 == 1 {
				want = append(want, i)
			}
		}
		room := make([]uint32, len(mask)*64+8)
		rows := Positions(room[:0], mask)
		if !slices.Equal(rows, want) || Count(mask) != len(want) {
			t.Fatalf("mask %x: got %d rows %v, want %v", mask, Count(mask), rows, want)
		}
		checkSlice(t, "memory past the positions", room[len(mask)*64:], func(int) uint32 { return 0 })

		src, dst := randomValues[int32](r, n), make([]int32, len(rows))
		Gather(dst, src, rows)
		checkSlice(t, "Gather", dst, func(i int) int32 { return src[rows[i]] })
	})
}

func TestOneInput(t *testing.T) {
	eachTwin(t, checkOneInput[int8])
	eachTwin(t, checkOneInput[int16])
	eachTwin(t, checkOneInput[int32])
	eachTwin(t, checkOneInput[int64])
}

func checkOneInput[T Integer](t *testing.T, r *rand.Rand, n int) {
	values := randomValues[T](r, n)
	checkWiden[int8](t, values)
	checkWiden[int16](t, values)
	checkWiden[int32](t, values)
	checkWiden[int64](t, values)

	var sum int64
	for _, v := range values {
		sum += int64(v)
	}
	if got := Sum(values); got != sum {
		t.Fatalf("Sum of %d: got %d, want %d", n, got, sum)
	}

	base, stride := randomValue[int64](r), r.Uint64()
	acc := slices.Repeat([]uint64{7}, n)
	MulAdd(acc, values, base, stride)
	checkSlice(t, "MulAdd", acc, func(i int) uint64 { return 7 + uint64(int64(values[i])-base)*stride })

	for i := range values {
		values[i] = T(int32(values[i])) / 2
	}
	base, stride = math.MinInt32, uint64(r.Uint32())
	acc = slices.Repeat([]uint64{7}, n)
	MulAdd32(acc, values, base, stride)
	checkSlice(t, "MulAdd32", acc, func(i int) uint64 { return 7 + uint64(int64(values[i])-base)*stride })

	if n > 0 {
		values[r.IntN(n)], values[r.IntN(n)] = randomValue[T](r), randomValue[T](r)
		if lo, hi := MinMax(values); lo != slices.Min(values) || hi != slices.Max(values) {
			t.Fatalf("MinMax of %v: got %d, %d", values, lo, hi)
		}
	}
}

func checkWiden[D, S Integer](t *testing.T, src []S) {
	dst := make([]D, len(src))
	Widen(dst, src)
	checkSlice(t, "Widen", dst, func(i int) D { return D(src[i]) })
}

func TestArithmetic(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		dst, a, b := make([]int64, n), randomValues[int64](r, n), randomValues[int64](r, n)
		Add(dst, a, b)
		checkSlice(t, "Add", dst, func(i int) int64 { return a[i] + b[i] })
		Sub(dst, a, b)
		checkSlice(t, "Sub", dst, func(i int) int64 { return a[i] - b[i] })
		Mul(dst, a, b)
		checkSlice(t, "Mul", dst, func(i int) int64 { return a[i] * b[i] })
		Widen(a, randomValues[int32](r, n))
		Widen(b, randomValues[int32](r, n))
		copy(dst, a)
		Mul32(dst, dst, b)
		checkSlice(t, "Mul32", dst, func(i int) int64 { return a[i] * b[i] })
	})
}

func TestSumFloats(t *testing.T) {
	var values []float64
	for n := range 20 {
		if got, want := SumFloats(values), float64(n*(n-1)/2); got != want {
			t.Fatalf("%v: got %v, want %v", values, got, want)
		}
		values = append(values, float64(n))
	}
}

func checkCompress[T Integer](t *testing.T, r *rand.Rand, n int) {
	t.Helper()
	src, mask, dst := randomValues[T](r, n), randomMask(r, n), make([]T, n)
	rows := Positions(make([]uint32, len(mask)*wordRows), mask)
	want := make([]T, len(rows))
	Gather(want, src, rows)
	if Compress(dst, src, mask); !slices.Equal(dst[:len(rows)], want) {
		t.Fatalf("%d rows of %T: got %v, want %v", n, T(0), dst[:len(rows)], want)
	}
}

func TestCompress(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		checkCompress[int8](t, r, n)
		checkCompress[int16](t, r, n)
		checkCompress[int32](t, r, n)
		checkCompress[int64](t, r, n)
	})
}

func TestTagsAndOffsets(t *testing.T) {
	eachTwin(t, checkTagsAndOffsets[int8])
	eachTwin(t, checkTagsAndOffsets[int16])
	eachTwin(t, checkTagsAndOffsets[int32])
	eachTwin(t, checkTagsAndOffsets[int64])
}

func checkTagsAndOffsets[T Integer](t *testing.T, r *rand.Rand, n int) {
	values, tags, base := randomValues[T](r, n), randomValues[int8](r, n), randomValue[int64](r)
	offsets := make([]uint32, n)
	Offsets(offsets, values, base)
	checkSlice(t, "Offsets", offsets, func(i int) uint32 { return uint32(int64(values[i]) - base) })

	var got TagSums
	AddByTag(&got, tags, values)
	sums, counts := map[int8]int64{}, map[int8]int{}
	for i, tag := range tags {
		sums[tag], counts[tag] = sums[tag]+int64(values[i]), counts[tag]+1
	}
	for tag, sum := range sums {
		if taken := got.Take(tag); taken != sum || got.Take(tag) != 0 || Occurrences(tags, tag) != counts[tag] {
			t.Fatalf("tag %d of %d rows: sum %d and count %d, want %d and %d", tag, n, taken, Occurrences(tags, tag), sum, counts[tag])
		}
	}

	least := T(r.IntN(200) - 100)
	for i := range values {
		values[i], tags[i] = least+T(r.IntN(12)), int8(r.IntN(10))
	}
	packed := slices.Clone(tags)
	MulAddBytes(packed, values, int64(least), 10)
	checkSlice(t, "MulAddBytes", packed, func(i int) int8 { return tags[i] + 10*int8(values[i]-least) })
}

func TestSetByTag(t *testing.T) {
	eachTwin(t, func(t *testing.T, r *rand.Rand, n int) {
		const span = 300
		var starts [256]uint32
		for tag, place := range r.Perm(len(starts)) {
			starts[tag] = uint32(place * span)
		}
		got, want := make([]uint64, len(starts)*span/wordRows), make([]uint64, len(starts)*span/wordRows)
		tags, offsets := randomValues[int8](r, n), make([]uint32, n)
		for i, tag := range tags {
			offsets[i] = r.Uint32N(span)
			at := starts[uint8(tag)] + offsets[i]
			want[at/wordRows] |= 1 << (at % wordRows)
		}
		SetByTag(got, &starts, tags, offsets)
		checkSlice(t, "SetByTag", got, func(i int) uint64 { return want[i] })
		if n > 0 {
			offsets[0] = 1 << 30
			defer func() {
				if recover() == nil {
					t.Error("a bit past the set was taken")
				}
			}()
			SetByTag(got, &starts, tags, offsets)
		}
	})
}
