package function

import (
	"math"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// Moments sum up some floats by the method of Youngs and Cramer, which does not
// lose the spread of large values. It is PostgreSQL's, so few rows give its digits.
type Moments struct {
	N, Sum float64
	// Squares is the sum of the squared distances from the mean.
	Squares float64
}

// Comoments are the moments of pairs: sums, and sums of products of distances
// from the means.
type Comoments struct{ N, X, Y, XX, YY, XY float64 }

// ReadState sets the one item of state to a row of bytes, or to zero for NULL.
func ReadState[S Moments | Comoments](state []S, v *vector.Vector, row int) {
	if clear(state); !v.IsNull(row) {
		copy(memory.Cast[byte](state), v.Text(row))
	}
}

func overflows(f float64) bool { return math.Abs(f) > math.MaxFloat64 }

// atLeastOne spares the first value a division by zero. Unlike max, it need not mind NaN.
func atLeastOne(f float64) float64 {
	if f < 1 {
		return 1
	}
	return f
}

// Add takes one value, and reports false for an overflow. A value that is not
// finite is none: it makes the squares NaN.
func (m *Moments) Add(x float64) bool {
	m.N++
	m.Sum += x
	distance := float64(x*m.N) - m.Sum
	m.Squares += distance * distance / atLeastOne(m.N*(m.N-1))
	return !overflows(m.Squares)
}

// Merge takes the moments of more values, and reports as Add does.
func (m *Moments) Merge(o *Moments) bool {
	if m.N == 0 || o.N == 0 {
		*m = Moments{m.N + o.N, m.Sum + o.Sum, m.Squares + o.Squares}
		return true
	}
	distance := m.Sum/m.N - o.Sum/o.N
	*m = Moments{m.N + o.N, m.Sum + o.Sum, m.Squares + o.Squares + m.N*o.N*distance*distance/(m.N+o.N)}
	return !overflows(m.Squares)
}

// Add takes one pair, and reports as Moments.Add does.
func (c *Comoments) Add(y, x float64) bool {
	scale := 1 / atLeastOne(c.N*(c.N+1))
	c.N++
	c.X += x
	c.Y += y
	dx, dy := float64(x*c.N)-c.X, float64(y*c.N)-c.Y
	c.XX += float64(dx * dx * scale)
	c.YY += float64(dy * dy * scale)
	c.XY += float64(dx * dy * scale)
	return !overflows(c.XX) && !overflows(c.YY)
}

// Merge takes the moments of more pairs, and reports as Moments.Add does.
func (c *Comoments) Merge(o *Comoments) bool {
	var dx, dy, weight float64
	if c.N > 0 && o.N > 0 {
		dx, dy, weight = c.X/c.N-o.X/o.N, c.Y/c.N-o.Y/o.N, c.N*o.N/(c.N+o.N)
	}
	*c = Comoments{
		N: c.N + o.N, X: c.X + o.X, Y: c.Y + o.Y,
		XX: c.XX + o.XX + weight*dx*dx, YY: c.YY + o.YY + weight*dy*dy, XY: c.XY + o.XY + weight*dx*dy,
	}
	return !overflows(c.XX) && !overflows(c.YY)
}
