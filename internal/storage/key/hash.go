package key

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Hashes yields the hashes of all keys, some at a time, with the row of the first.
// Keys that compare equal hash alike in any layout and in any process, because
// stored indexes and sketches are made of these hashes. That of a NULL is
// arbitrary.
func (c Columns) Hashes() iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		h := hashers.Get().(*hasher)
		defer hashers.Put(h)
		for from := 0; from < c.Len(); from += vector.BlockRows {
			if !yield(from, h.hash(c, from, min(vector.BlockRows, c.Len()-from))) {
				return
			}
		}
	}
}

type hasher struct {
	view          vector.Vector
	hashes, words [vector.BlockRows]uint64
}

var hashers = sync.Pool{New: func() any { return new(hasher) }}

func (h *hasher) hash(keys Columns, from, rows int) []uint64 {
	hashes, words := h.hashes[:rows], h.words[:rows]
	for i, column := range keys {
		h.view.Init(column.Class(), nil)
		h.view.Slice(column, from, from+rows)
		if digest(words, &h.view); i == 0 {
			kernel.Hash(hashes, words)
		} else {
			kernel.HashMore(hashes, words)
		}
	}
	h.view.Reset()
	return hashes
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
