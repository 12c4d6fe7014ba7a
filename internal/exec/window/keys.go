package window

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// orderKeys returns integers that order as a vector's values do, or with a negative
// sign the other way, or nil if there are none. They suit all vectors of one scale
// and dictionary.
func orderKeys(arena *memory.Arena, room *memory.Buffer[int64], v *vector.Vector, sign int) []int64 {
	var keys []int64
	switch dict := v.Dictionary(); {
	case v.Layout().IsInt() && (dict == nil || dict.Sorted):
		keys = room.Make(arena, v.Len())
		vector.CopyInts(keys, v)
	case v.Layout() == vector.Float64:
		keys = room.Make(arena, v.Len())
		for i, f := range vector.Data[float64](v) {
			keys[i] = vector.FloatOrder(f)
		}
	}
	if sign < 0 {
		for i, key := range keys {
			keys[i] = ^key
		}
	}
	return keys
}
