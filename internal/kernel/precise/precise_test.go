package precise

import (
	"math"
	"math/rand/v2"
	"testing"
)

type twinCase struct {
	name   string
	twin   Twin
	one    func(a, b float64) float64
	lo, hi float64
}

func twinCases() []twinCase {
	first := func(f func(float64) float64) func(a, b float64) float64 {
		return func(a, _ float64) float64 { return f(a) }
	}
	return []twinCase{
		{"Log", Fast.Log, first(Log), 0, 3}, {"Log10", Fast.Log10, first(Log10), 0, 1e6},
		{"Exp", Fast.Exp, first(Exp), -600, 600}, {"Pow", Fast.Pow, Pow, 0, 9},
		{"Sin", Fast.Sin, first(Sin), -7, 7}, {"Cos", Fast.Cos, first(Cos), -1e5, 1e5},
		{"Asin", Fast.Asin, first(Asin), -1, 1}, {"Acos", Fast.Acos, first(Acos), -1, 1}, {"Atan2", Fast.Atan2, Atan2, -5, 5},
	}
}

func (c twinCase) usual(r *rand.Rand) float64 { return c.lo + (c.hi-c.lo)*r.Float64() }

// awkward is any float at all, or one close to where some function has a zero or a limit.
func (c twinCase) awkward(r *rand.Rand) float64 {
	marks := []float64{0, 1, -1, 0.5, math.Sqrt2, math.Sqrt2 / 2, math.Pi * float64(r.IntN(1e5)) / 2, 700, math.Inf(1), math.NaN()}
	switch mark := marks[r.IntN(len(marks))]; r.IntN(4) {
	case 0:
		return math.Float64frombits(r.Uint64())
	case 1:
		return math.Copysign(mark, r.NormFloat64())
	case 2:
		return c.usual(r)
	default:
		return mark + math.Ldexp(r.NormFloat64(), -r.IntN(60))
	}
}

func TestTwinsAgree(t *testing.T) {
	const rows = 100_003
	for _, c := range twinCases() {
		r, dst, a, b := rand.New(rand.NewPCG(1, 2)), make([]float64, rows), make([]float64, rows), make([]float64, rows)
		check := func(draw func(*rand.Rand) float64) (left int) {
			for i := range a {
				a[i], b[i] = draw(r), draw(r)
			}
			c.twin.Try(dst, a, b)
			for i, got := range dst {
				if math.IsNaN(got) {
					left++
				} else if want := c.one(a[i], b[i]); math.Float64bits(got) != math.Float64bits(want) {
					t.Fatalf("%s(%v, %v) = %v, want %v", c.name, a[i], b[i], got, want)
				}
			}
			return left
		}
		check(c.awkward)
		if left := check(c.usual); c.twin != nil && left > rows/100 {
			t.Errorf("%s left %d of %d", c.name, left, rows)
		}
	}
}

func BenchmarkTwins(b *testing.B) {
	for _, c := range twinCases() {
		r, dst, x := rand.New(rand.NewPCG(1, 2)), make([]float64, 1000), make([]float64, 1000)
		for i := range x {
			x[i] = c.usual(r)
		}
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.twin.Try(dst, x, x)
			}
		})
	}
}
