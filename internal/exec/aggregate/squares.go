package aggregate

import (
	"math"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// squareSum sums the squares of integers or numerics.
type squareSum struct {
	exactSum
	squares vector.Vector
}

func (s *squareSum) digest(g *group.Groups, args []*vector.Vector) error {
	v, out := args[0], &s.squares
	out.Init(types.DecimalClass, nil)
	if !v.Layout().IsInt() || 2*v.Scale() > types.MaxDigits {
		for row := range v.Len() {
			d := v.Decimal(row)
			if d.Wide != "" {
				s.arena.CheckCancel()
			}
			square, err := d.Mul(d)
			if err != nil {
				return err
			}
			out.AppendDecimal(square)
		}
		return s.add(g, out)
	}
	lo, hi := v.Bounds()
	if most := max(magnitude(lo), magnitude(hi)); most <= math.MaxInt32 {
		squares := vector.Make[int64](out, v.Len())
		vector.CopyInts(squares, v)
		for row, value := range squares {
			squares[row] = value * value
		}
		out.SetBounds(0, int64(most*most))
	} else {
		squares := vector.Make[types.Int128](out, v.Len())
		for row := range squares {
			squares[row] = types.Mul64(v.Int(row), v.Int(row))
		}
	}
	if out.SetScale(2 * v.Scale()); v.Display() != nil {
		display := out.MakeDisplay()
		for row, scale := range v.Display() {
			display[row] = 2 * scale
		}
	}
	return s.add(g, out)
}
