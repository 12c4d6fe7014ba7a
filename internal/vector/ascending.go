package vector

import (
	"math"

	"github.com/terrace/terrace/internal/kernel"
)

// Ascends reports whether the elements are integers of which none is known to be
// less than the one before. It says nothing of NULLs.
func (v *Vector) Ascends() bool { return v.ascending || v.bounded && v.lo == v.hi }

// SetAscending records that no integer element is less than the one before.
func (v *Vector) SetAscending() { v.ascending = true }

// Seek narrows the rows from from up to to, whose integer elements ascend, to
// those from lo to hi.
func (v *Vector) Seek(from, to int, lo, hi int64) (int, int) {
	if from = v.firstFrom(from, to, lo); hi < math.MaxInt64 {
		to = v.firstFrom(from, to, hi+1)
	}
	return from, to
}

func (v *Vector) firstFrom(from, to int, least int64) int {
	switch v.layout {
	case Int8:
		return from + countBelow(Data[int8](v)[from:to], least)
	case Int16:
		return from + countBelow(Data[int16](v)[from:to], least)
	case Int32:
		return from + countBelow(Data[int32](v)[from:to], least)
	default:
		return from + CountBelow(Data[int64](v)[from:to], least)
	}
}

// CountBelow returns how many of some ascending values are less than limit. If they
// rise about evenly, as times and serial numbers do, it reads few of them.
func CountBelow(values []int64, limit int64) int {
	last := len(values) - 1
	if last < 0 || values[0] >= limit || values[last] < limit {
		return countBelow(values, limit)
	}
	lo, rowsPerUnit := 0, float64(last)/float64(uint64(values[last]-values[0]))
	for range 3 {
		lo = int(max(min(float64(lo)+(float64(limit)-float64(values[lo]))*rowsPerUnit, float64(last)), 0))
	}
	hi := lo
	for step := 8; lo > 0 && values[lo-1] >= limit; step *= 4 {
		lo, hi = max(lo-step, 0), lo
	}
	for step := 8; hi < len(values) && values[hi] < limit; step *= 4 {
		lo, hi = hi, min(hi+step, len(values))
	}
	return lo + countBelow(values[lo:hi], limit)
}

// countBelow returns how many of some ascending values are less than limit.
func countBelow[T kernel.Integer](values []T, limit int64) int {
	lo, hi := 0, len(values)
	if hi == 0 || int64(values[0]) >= limit {
		return 0
	}
	if int64(values[hi-1]) < limit {
		return hi
	}
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); int64(values[mid]) < limit {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}
