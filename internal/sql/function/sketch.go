package function

import (
	"math"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A sketch is a HyperLogLog of SketchBytes registers, with a standard error of
// 1.6%. One that is shorter lists four bytes for each value, and is all but exact.
const (
	SketchBits  = 12
	SketchBytes = 1 << SketchBits
)

func sketchAggregates() []*Function {
	estimate := define("approx_count_distinct", types.Int8, kinds(types.Bytea), stateless(estimateDistinct)).infallible()
	f := composed(kinds(types.Unknown), estimate, running("sketch", types.Bytea, kinds(types.Unknown), Sketching))
	f.Aggregate.Counts, f.Aggregate.IgnoresRepeats, f.Aggregate.Compares = true, true, true
	return []*Function{f}
}

func estimateDistinct(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	counts := vector.Make[int64](out, rows)
	for row := range counts {
		if args[0].IsNull(row) {
			counts[row] = 0
		} else if sketch := args[0].Text(row); len(sketch) < SketchBytes {
			counts[row] = int64(len(sketch) / 4)
		} else {
			counts[row] = int64(math.Round(estimateRegisters(sketch)))
		}
	}
	return nil
}

// estimateRegisters is Ertl's estimator, which has no bias to correct at any
// size. It leaves out his term for full registers, which 64-bit hashes never fill.
func estimateRegisters(registers string) float64 {
	var ranks [64]int
	for i := range len(registers) {
		ranks[registers[i]%64]++
	}
	z := 0.0
	for rank := len(ranks) - 1; rank > 0; rank-- {
		z = (z + float64(ranks[rank])) / 2
	}
	empty := float64(ranks[0]) / SketchBytes
	sigma := empty
	for weight := 1.0; empty > 0 && empty < 1; weight *= 2 {
		empty *= empty
		sigma += empty * weight
	}
	return SketchBytes * SketchBytes / (2 * math.Ln2 * (z + SketchBytes*sigma))
}
