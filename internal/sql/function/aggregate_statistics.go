package function

import (
	"cmp"
	"math"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A spread is one of the measures of how far values lie from their mean.
type spread struct {
	// lost is the degrees of freedom that the mean takes: one for a sample.
	lost int64
	root bool
}

func statisticalAggregates() []*Function {
	moments := running("moments", types.Bytea, kinds(types.Float8), Spreading)
	squares := map[types.Kind]*Function{}
	for _, kind := range exactKinds {
		squares[kind] = running("sum_of_squares", types.Numeric, kinds(kind), SummingSquares)
	}
	all := regressionAggregates()
	for name, s := range map[string]spread{
		"var_pop": {}, "var_samp": {lost: 1}, "variance": {lost: 1},
		"stddev_pop": {root: true}, "stddev_samp": {lost: 1, root: true}, "stddev": {lost: 1, root: true},
	} {
		inexact := ofState(name, s.ofMoments)
		for _, kind := range floatKinds {
			all = append(all, composed(kinds(kind), inexact, moments))
		}
		exact := define(name, types.Numeric, kinds(types.Int8, types.Numeric, types.Numeric), stateless(s.ofSums)).
			tryFirst(coefficientLoop(s.ofSmallSums))
		for _, kind := range exactKinds {
			all = append(all, composed(kinds(kind), exact, CountValues, sums[kind], squares[kind]))
		}
	}
	return all
}

// ofState defines a final function of a state's bytes, which may give NULL.
func ofState[S Moments | Comoments](name string, f func(*S) (float64, bool)) *Function {
	return define(name, types.Float8, kinds(types.Bytea), func([]types.Type, types.Type) Kernel {
		state := make([]S, 1)
		return func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			results := vector.Make[float64](out, rows)
			for row := range results {
				ReadState(state, args[0], row)
				var ok bool
				if results[row], ok = f(&state[0]); !ok {
					results[row] = 0
					out.SetNull(row)
				}
			}
			return nil
		}
	}).infallible()
}

func (s spread) ofMoments(m *Moments) (float64, bool) {
	variance := m.Squares / (m.N - float64(s.lost))
	if s.root {
		variance = math.Sqrt(variance)
	}
	return variance, m.N > float64(s.lost)
}

// ofSums takes a count, a sum and a sum of squares.
func (s spread) ofSums(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	out.Reset()
	for row := range rows {
		if args[1].IsNull(row) || args[0].Int(row) <= s.lost {
			out.AppendNull()
			continue
		}
		d, err := s.exactly(args[0].Int(row), args[1].Decimal(row), args[2].Decimal(row))
		if err != nil {
			return err
		}
		out.AppendDecimal(d)
	}
	return nil
}

// ofSmallSums is a row of ofSums whose numbers fit 64 bits.
func (s spread) ofSmallSums(args []*vector.Vector, row int) (_ types.Int128, scale int, ok bool) {
	n := args[0].Int(row)
	if args[1].IsNull(row) || n <= s.lost {
		return types.Int128{}, -1, true
	}
	wideSum, sumScale := shown(args[1], row)
	wideSquares, scale := shown(args[2], row)
	sum, sumFits := wideSum.Int64()
	squares, squaresFit := wideSquares.Int64()
	excess := types.Mul64(squares, n).Sub(types.Mul64(sum, sum))
	if ok = sumFits && squaresFit && scale == 2*sumScale; !ok || excess.Sign() <= 0 {
		return types.Int128{}, 0, ok
	}
	variance, scale, ok := types.DivideCoefficients(excess, scale, types.Mul64(n, n-s.lost), 0)
	if !ok || !s.root {
		return variance, scale, ok
	}
	root, err := types.Decimal{Coef: variance, Scale: int32(scale)}.SqrtAt(scale)
	return root.Coef, scale, err == nil && root.Wide == ""
}

// exactly divides only once, as PostgreSQL does, and so has its digits.
func (s spread) exactly(n int64, sum, squares types.Decimal) (types.Decimal, error) {
	if !sum.IsFinite() {
		return types.DecimalNaN, nil
	}
	scaled, errScaled := squares.Mul(types.DecimalFrom(n))
	squared, errSquared := sum.Mul(sum)
	excess, err := scaled.Sub(squared)
	if err = cmp.Or(errScaled, errSquared, err); err != nil || excess.Sign() <= 0 {
		return types.Decimal{}, err
	}
	variance, err := excess.Div(types.Decimal{Coef: types.Mul64(n, n-s.lost)})
	if err != nil || !s.root {
		return variance, err
	}
	return variance.SqrtAt(variance.DisplayScale())
}

// regressionAggregates take the dependent variable first.
func regressionAggregates() []*Function {
	pair := kinds(types.Float8, types.Float8)
	comoments := running("comoments", types.Bytea, pair, Cospreading)
	count := composed(pair, define("regr_count", types.Int8, kinds(types.Bytea), stateless(pairCount)).infallible(), comoments)
	count.Aggregate.Counts = true
	all := []*Function{count}
	for name, f := range map[string]func(*Comoments) (float64, bool){
		"regr_avgx":      func(c *Comoments) (float64, bool) { return c.X / c.N, c.N > 0 },
		"regr_avgy":      func(c *Comoments) (float64, bool) { return c.Y / c.N, c.N > 0 },
		"regr_sxx":       func(c *Comoments) (float64, bool) { return c.XX, c.N > 0 },
		"regr_syy":       func(c *Comoments) (float64, bool) { return c.YY, c.N > 0 },
		"regr_sxy":       func(c *Comoments) (float64, bool) { return c.XY, c.N > 0 },
		"covar_pop":      func(c *Comoments) (float64, bool) { return c.XY / c.N, c.N > 0 },
		"covar_samp":     func(c *Comoments) (float64, bool) { return c.XY / (c.N - 1), c.N > 1 },
		"corr":           func(c *Comoments) (float64, bool) { return c.XY / math.Sqrt(c.XX*c.YY), c.XX != 0 && c.YY != 0 },
		"regr_slope":     func(c *Comoments) (float64, bool) { return c.XY / c.XX, c.XX != 0 },
		"regr_intercept": func(c *Comoments) (float64, bool) { return (c.Y - c.X*c.XY/c.XX) / c.N, c.XX != 0 },
		"regr_r2": func(c *Comoments) (float64, bool) {
			if c.YY == 0 {
				return 1, c.XX != 0
			}
			return c.XY * c.XY / (c.XX * c.YY), c.XX != 0
		},
	} {
		all = append(all, composed(pair, ofState(name, f), comoments))
	}
	return all
}

func pairCount(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	var state [1]Comoments
	counts := vector.Make[int64](out, rows)
	for row := range counts {
		ReadState(state[:], args[0], row)
		counts[row] = int64(state[0].N)
	}
	return nil
}
