package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func extremeFunctions() []*Function {
	var all []*Function
	for _, kind := range allKinds {
		all = append(all, extreme("greatest", kind, 1), extreme("least", kind, -1))
	}
	return all
}

// extreme picks the argument that compares as sign with the rest, NULLs aside.
func extreme(name string, kind types.Kind, sign int) *Function {
	pick := func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
		out.Reset()
		for row := range rows {
			winner := args[0]
			for _, arg := range args[1:] {
				if !arg.IsNull(row) && (winner.IsNull(row) || vector.Compare(arg, row, winner, row)*sign > 0) {
					winner = arg
				}
			}
			out.AppendRow(winner, row)
		}
		return nil
	}
	f := define(name, kind, kinds(kind), stateless(pick)).infallible()
	f.Variadic, f.SeesNulls = true, true
	return f
}
