package vector_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

func values(v *vector.Vector) []types.Value {
	all := make([]types.Value, v.Len())
	for row := range all {
		all[row] = v.Value(row)
	}
	return all
}

func check(t *testing.T, seed uint64, what string, v *vector.Vector, want []types.Value) {
	t.Helper()
	if !slices.Equal(values(v), want) {
		t.Fatalf("seed %d: %s gave %v, want %v", seed, what, values(v), want)
	}
	if v.Layout().IsInt() && v.Len() > 0 {
		lo, hi := v.Bounds()
		if least, most := v.TightBounds(); least < lo || most > hi {
			t.Fatalf("seed %d: after %s the bounds %d..%d miss %d..%d", seed, what, lo, hi, least, most)
		}
	}
}

func TestOperationsMatchAList(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		kind := vectortest.Kind(r)
		class := types.Of(kind).Class()
		all, view := vector.New(class, nil), vector.New(class, nil)
		var want []types.Value
		for range 1 + r.IntN(4) {
			src := vectortest.Random(r, kind, 1+r.IntN(150))
			from := r.IntN(src.Len())
			view.Slice(src, from, src.Len())
			check(t, seed, "Slice", view, values(src)[from:])
			switch r.IntN(3) {
			case 0:
				all.Append(view)
			case 1:
				all.AppendSharing(view)
			default:
				all.Append(src)
				all.AppendNull()
				all.AppendRow(src, from)
				want = append(append(want, values(src)...), types.Value{}, src.Value(from))
				continue
			}
			want = append(want, values(view)...)
		}
		check(t, seed, "Append", all, want)

		rows, picked := make([]uint32, r.IntN(200)), []types.Value{}
		for i := range rows {
			rows[i] = uint32(r.IntN(len(want)))
			picked = append(picked, want[rows[i]])
		}
		view.Gather(all, rows)
		check(t, seed, "Gather", view, picked)
		mask, kept := make(vector.Bitmap, vector.Words(len(want))), []types.Value{}
		for row, value := range want {
			if r.IntN(4) > 0 {
				mask.Set(row)
				kept = append(kept, value)
			}
		}
		view.Compress(all, mask)
		check(t, seed, "Compress", view, kept)
		view.Fill(want[0], 70)
		check(t, seed, "Fill", view, slices.Repeat(want[:1], 70))
	}
}

func TestFloatOrder(t *testing.T) {
	floats := []float64{math.Inf(-1), -1, -math.SmallestNonzeroFloat64, math.Copysign(0, -1), 0, 1, math.Inf(1), math.NaN(), -math.NaN()}
	for _, a := range floats {
		for _, b := range floats {
			x, y := vector.FloatOrder(a), vector.FloatOrder(b)
			if want := types.CompareFloats(a, b); (x < y) != (want < 0) || (x == y) != (want == 0) {
				t.Errorf("%v and %v order as %d and %d", a, b, x, y)
			}
		}
	}
}

func TestTextUnderNullIsNotCopied(t *testing.T) {
	long, repeated, copied := vector.New(types.TextClass, nil), vector.New(types.TextClass, nil), vector.New(types.TextClass, nil)
	long.AppendText(string(make([]byte, 10_000)))
	repeated.Gather(long, make([]uint32, 1000))
	for row := 1; row < repeated.Len(); row++ {
		repeated.SetNull(row)
	}
	if copied.Append(repeated); copied.Size() > 30_000 {
		t.Errorf("the copy takes %d bytes", copied.Size())
	}
}
