package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/terrace/terrace/internal/kernel"
)

// Select rearranges the rows from from up to to, so that each of some rows,
// which ascend, holds what it would if they were sorted. The elements are
// integers or floats, v's own, and none is NULL.
func (v *Vector) Select(from, to int, rows []int) {
	switch budget := 2 * bits.Len(uint(to-from)); v.layout {
	case Int8:
		place(Data[int8](v), from, to, rows, budget)
	case Int16:
		place(Data[int16](v), from, to, rows, budget)
	case Int32:
		place(Data[int32](v), from, to, rows, budget)
	case Int64:
		place(Data[int64](v), from, to, rows, budget)
	default:
		floats := Data[float64](v)
		if math.IsNaN(kernel.SumFloats(floats[from:to])) {
			to = from + partitionAtMost(floats[from:to], math.Inf(1))
		}
		end, _ := slices.BinarySearch(rows, to)
		place(floats, from, to, rows[:end], budget)
	}
}

type number interface{ kernel.Integer | float64 }

// place is a quicksort that leaves alone the parts with none of the rows. After
// budget levels it sorts, so that no input makes it quadratic.
func place[T number](all []T, from, to int, rows []int, budget int) {
	const few = 12
	for ; len(rows) > 0; budget-- {
		s := all[from:to]
		if len(s) <= few || budget == 0 {
			slices.Sort(s)
			return
		}
		pivot := pivotFor(s, rows[len(rows)/2]-from)
		less := partitionLess(s, pivot)
		atMost := less
		if less < len(s)/8 || less == 0 {
			atMost += partitionAtMost(s[less:], pivot)
		}
		before, _ := slices.BinarySearch(rows, from+less)
		after, _ := slices.BinarySearch(rows, from+atMost)
		place(all, from, from+less, rows[:before], budget-1)
		from, rows = from+atMost, rows[after:]
	}
}

// pivotFor guesses a value near some rank, a little towards the middle so that
// the rank ends in the smaller part.
func pivotFor[T number](s []T, rank int) T {
	const samples = 63
	if len(s) < samples*samples {
		a, b, c := s[len(s)/4], s[len(s)/2], s[len(s)/4*3]
		return max(min(a, b), min(max(a, b), c))
	}
	var sample [samples]T
	for i := range sample {
		sample[i] = s[i*(len(s)/samples)]
	}
	slices.Sort(sample[:])
	at := rank * samples / len(s)
	return sample[at+max(-4, min(4, samples/2-at))]
}

// The partitions have no branch to mispredict. They return the size of the front.
func partitionLess[T number](s []T, pivot T) int {
	front := 0
	for i, x := range s {
		s[i], s[front] = s[front], x
		front += count(x < pivot)
	}
	return front
}

func partitionAtMost[T number](s []T, pivot T) int {
	front := 0
	for i, x := range s {
		s[i], s[front] = s[front], x
		front += count(x <= pivot)
	}
	return front
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
