package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
)

// Select rearranges the rows from from up to to, so that each of some rows,
// which ascend, holds what it would if they were sorted. The elements are
// integers or floats, v's own, and none is NULL.
func (v *Vector) Select(from, to int, rows []int) {
	switch budget := 2 * bits.Len(uint(to-from)); v.layout {
	case Int8:
		place(v.arena, Data[int8](v), from, to, rows, budget)
	case Int16:
		place(v.arena, Data[int16](v), from, to, rows, budget)
	case Int32:
		place(v.arena, Data[int32](v), from, to, rows, budget)
	case Int64:
		place(v.arena, Data[int64](v), from, to, rows, budget)
	default:
		floats := Data[float64](v)
		if math.IsNaN(kernel.SumFloats(floats[from:to])) {
			to = from + partition(v.arena, floats[from:to], math.Inf(1), partitionAtMost)
		}
		end, _ := slices.BinarySearch(rows, to)
		place(v.arena, floats, from, to, rows[:end], budget)
	}
}

type number interface{ kernel.Integer | float64 }

// place is a quicksort that leaves alone the parts with none of the rows. After
// budget levels it sorts, so that no input makes it quadratic.
func place[T number](arena *memory.Arena, all []T, from, to int, rows []int, budget int) {
	const few = 12
	for ; len(rows) > 0; budget-- {
		s := all[from:to]
		if len(s) <= few || budget == 0 {
			slices.Sort(s)
			return
		}
		pivot := pivotFor(s, rows[len(rows)/2]-from)
		less := partition(arena, s, pivot, partitionLess)
		atMost := less
		if less < len(s)/8 || less == 0 {
			atMost += partition(arena, s[less:], pivot, partitionAtMost)
		}
		before, _ := slices.BinarySearch(rows, from+less)
		after, _ := slices.BinarySearch(rows, from+atMost)
		place(arena, all, from, from+less, rows[:before], budget-1)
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

// partition runs a step over all of s, and returns the size of the front.
func partition[T number](arena *memory.Arena, s []T, pivot T, step func(s []T, front, from int, pivot T) int) int {
	front, from := 0, 0
	for ; len(s)-from > checkRows; from += checkRows {
		front = step(s[:from+checkRows], front, from, pivot)
		arena.CheckCancel()
	}
	return step(s, front, from, pivot)
}

// The steps have no branch to mispredict. They go on from a row, and return the front's new size.
func partitionLess[T number](s []T, front, from int, pivot T) int {
	rest := s[from:]
	for i, x := range rest {
		rest[i], s[front] = s[front], x
		front += count(x < pivot)
	}
	return front
}

func partitionAtMost[T number](s []T, front, from int, pivot T) int {
	rest := s[from:]
	for i, x := range rest {
		rest[i], s[front] = s[front], x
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
