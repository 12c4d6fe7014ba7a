package function

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func extremeFunctions() []*Function {
	return []*Function{extreme("greatest", 1), extreme("least", -1)}
}

// extreme picks the argument that compares as sign with the rest, NULLs aside.
func extreme(name string, sign int) *Function {
	return define(name, types.AnyCompatible, kinds(types.AnyCompatible), func(_ []types.Type, t types.Type) Kernel {
		compare := vector.Compare
		if c := new(call); t.HasKey() {
			compare = func(a *vector.Vector, i int, b *vector.Vector, j int) int {
				return c.compare(a.Value(i), b.Value(j), t)
			}
		}
		return func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			out.Reset()
			for row := range rows {
				winner := args[0]
				for _, arg := range args[1:] {
					if !arg.IsNull(row) && (winner.IsNull(row) || compare(arg, row, winner, row)*sign > 0) {
						winner = arg
					}
				}
				out.AppendRow(winner, row)
			}
			return nil
		}
	}).infallible().variadic().seeingNulls().tryFirst(extremeLoop(sign))
}

// extremeLoop is the shortcut for numbers that have no NULL, and one scale.
func extremeLoop(sign int) func(types.Type) shortcut {
	return func(t types.Type) shortcut {
		var scratch []int64
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
			first := args[0]
			if t.HasKey() || t.Class() == types.TextClass || slices.ContainsFunc(args, func(v *vector.Vector) bool {
				return v.Nulls() != nil || v.Display() != nil || v.Scale() != first.Scale() || !v.Layout().IsInt() && v.Layout() != vector.Float64
			}) {
				return false
			}
			if t.Class() == types.FloatClass {
				dst := vector.Make[float64](out, first.Len())
				copy(dst, vector.Data[float64](first))
				for _, arg := range args[1:] {
					keepFloats(dst, vector.Data[float64](arg), int64(sign))
				}
				return true
			}
			dst := vector.Make[int64](out, first.Len())
			vector.CopyInts(dst, first)
			for _, arg := range args[1:] {
				keepInts(dst, arg.Int64s(&scratch), int64(sign))
			}
			out.SetScale(first.Scale())
			return true
		}
	}
}

func keepFloats(dst, others []float64, sign int64) {
	for i, other := range others {
		if vector.FloatOrder(other)*sign > vector.FloatOrder(dst[i])*sign {
			dst[i] = other
		}
	}
}

func keepInts(dst, others []int64, sign int64) {
	flip := sign >> 63
	for i, other := range others {
		dst[i] = max(dst[i]^flip, other^flip) ^ flip
	}
}
