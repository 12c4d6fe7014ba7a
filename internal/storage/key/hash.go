package key

import (
	"math"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Hash sets dst to the hashes of the keys from a row on. Keys that compare equal
// hash alike in any layout and in any process, because stored indexes and
// sketches are made of these hashes. That of a NULL is arbitrary.
func (c Columns) Hash(dst []uint64, from int) {
	var view vector.Vector
	var scratch []uint64
	if len(c) > 1 {
		scratch = make([]uint64, min(len(dst), vector.BlockRows))
	}
	for len(dst) > 0 {
		n := min(len(dst), vector.BlockRows)
		for i, column := range c {
			view.Init(column.Class(), nil)
			view.Slice(column, from, from+n)
			if i == 0 {
				digest(dst[:n], &view)
				kernel.Hash(dst, dst[:n])
			} else {
				digest(scratch[:n], &view)
				kernel.HashMore(dst, scratch[:n])
			}
		}
		dst, from = dst[n:], from+n
	}
}

// digest reduces each value to a word, not yet mixed.
func digest(dst []uint64, v *vector.Vector) {
	switch v.Class() {
	case types.IntegerClass:
		vector.CopyInts(memory.Cast[int64](dst), v)
	case types.FloatClass:
		for row, f := range vector.Data[float64](v) {
			dst[row] = digestFloat(f)
		}
	case types.DecimalClass:
		digestDecimals(dst, v)
	case types.TextClass:
		for row := range dst {
			dst[row] = xxh3.HashString(v.Text(row))
		}
	case types.IntervalClass:
		for row, s := range vector.Data[types.Span](v) {
			dst[row] = uint64(s.Micros + (int64(s.Months)*30+int64(s.Days))*24*3600*types.MicrosPerSecond)
		}
	}
}

func digestFloat(f float64) uint64 {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return 1
	default:
		return math.Float64bits(f)
	}
}

func digestDecimals(dst []uint64, v *vector.Vector) {
	if v.Layout().IsInt() {
		for row := range dst {
			dst[row] = digestScaled(v.Int(row), int(v.Scale()))
		}
		return
	}
	var text []byte
	for row := range dst {
		if !v.IsNull(row) {
			text = v.Decimal(row).Append(text[:0])
			dst[row] = digestSpelled(vector.Borrow(text))
		}
	}
}

// digestScaled takes no notice of zeros at the end of the fraction.
func digestScaled(coefficient int64, scale int) uint64 {
	for scale > 0 && coefficient%10 == 0 {
		coefficient, scale = coefficient/10, scale-1
	}
	return uint64(coefficient) ^ uint64(scale)<<56
}

// digestSpelled agrees with digestScaled on every number that both can be given.
func digestSpelled(text string) uint64 {
	whole, fraction, _ := strings.Cut(text, ".")
	fraction = strings.TrimRight(fraction, "0")
	if coefficient, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
		return digestScaled(coefficient, len(fraction))
	}
	return xxh3.HashStringSeed(whole+fraction, uint64(len(fraction)))
}
