package group

import (
	"math"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// Pack adds to each word its row's integer element, less lo, times stride. The
// result is arbitrary for an element that is not from lo to hi.
func Pack(words []uint64, v *vector.Vector, lo, hi int64, stride uint64) {
	narrow := uint64(hi-lo) <= math.MaxUint32 && stride <= math.MaxUint32
	switch v.Layout() {
	case vector.Int8:
		pack(words, vector.Data[int8](v), lo, stride, narrow)
	case vector.Int16:
		pack(words, vector.Data[int16](v), lo, stride, narrow)
	case vector.Int32:
		pack(words, vector.Data[int32](v), lo, stride, narrow)
	default:
		pack(words, vector.Data[int64](v), lo, stride, narrow)
	}
}

func pack[T kernel.Integer](words []uint64, values []T, lo int64, stride uint64, narrow bool) {
	if narrow {
		kernel.MulAdd32(words, values, lo, stride)
	} else {
		kernel.MulAdd(words, values, lo, stride)
	}
}
