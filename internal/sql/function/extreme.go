package function

import (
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
	}).infallible().variadic().seeingNulls()
}
