package function

import (
	"math"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The aggregates that the optimizer adds to plans. They take any type.
var (
	CountRows   = running("count", types.Int8, nil, Counting)
	CountValues = running("count", types.Int8, kinds(types.Unknown), Counting)
	Min         = running("min", types.AnyElement, kinds(types.AnyElement), Least)
	Max         = running("max", types.AnyElement, kinds(types.AnyElement), Greatest)
	AnyValue    = running("any_value", types.AnyElement, kinds(types.AnyElement), First)
)

// sums holds the running sum of each kind that has one.
var sums = func() map[types.Kind]*Function {
	byKind := map[types.Kind]*Function{}
	for arg, result := range map[types.Kind]types.Kind{
		types.Int2: types.Int8, types.Int4: types.Int8, types.Int8: types.Numeric, types.Numeric: types.Numeric,
		types.Float8: types.Float8, types.Interval: types.Interval,
	} {
		byKind[arg] = running("sum", result, kinds(arg), Summing)
	}
	return byKind
}()

var exactKinds = kinds(types.Int2, types.Int4, types.Int8, types.Numeric)

func basicAggregates() []*Function {
	CountValues.Aggregate.Compares = true
	all := []*Function{
		CountRows, CountValues, AnyValue,
		running("bool_and", types.Bool, kinds(types.Bool), Least),
		running("every", types.Bool, kinds(types.Bool), Least),
		running("bool_or", types.Bool, kinds(types.Bool), Greatest),
	}
	for _, kind := range integerKinds {
		all = append(all, running("bit_and", kind, kinds(kind), BitAnd), running("bit_or", kind, kinds(kind), BitOr),
			running("bit_xor", kind, kinds(kind), BitXor))
	}
	for _, kind := range kinds(types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8, types.Text,
		types.Char, types.Bytea, types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval, types.OID,
		types.Record, types.AnyArray, types.AnyEnum) {
		all = append(all, running("min", kind, kinds(kind), Least), running("max", kind, kinds(kind), Greatest))
	}
	return append(all, sumsAndMeans()...)
}

func sumsAndMeans() []*Function {
	mean := func(of types.Kind, k Kernel) *Function { return define("avg", of, kinds(of, types.Int8), stateless(k)) }
	exact, inexact, ofSpans := mean(types.Numeric, exactMean).tryFirst(quotientLoop), mean(types.Float8, floatMean), mean(types.Interval, spanMean)
	all := []*Function{
		sums[types.Float8], sums[types.Interval],
		composed(kinds(types.Float4), define("sum", types.Float4, kinds(types.Float8), stateless(realSum)), sums[types.Float8]),
		composed(kinds(types.Float4), inexact, sums[types.Float8], CountValues),
		composed(kinds(types.Float8), inexact, sums[types.Float8], CountValues),
		composed(kinds(types.Interval), ofSpans, sums[types.Interval], CountValues),
	}
	for _, kind := range exactKinds {
		all = append(all, sums[kind], composed(kinds(kind), exact, sums[kind], CountValues))
	}
	for _, f := range all {
		f.Aggregate.OneSuffices = true
	}
	return all
}

// ErrFloatOverflow is the error of a sum of finite floats that is not finite.
var ErrFloatOverflow error = pgerr.New(pgerr.NumericValueOutOfRange, "value out of range: overflow")

func realSum(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	reals := vector.Make[float64](out, rows)
	for row, sum := range vector.Data[float64](args[0]) {
		if reals[row] = float64(float32(sum)); math.IsInf(reals[row], 0) && !math.IsInf(sum, 0) && !args[0].IsNull(row) {
			return ErrFloatOverflow
		}
	}
	out.AddNulls(args[0].Nulls())
	return nil
}

func floatMean(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	means := vector.Make[float64](out, rows)
	for row, sum := range vector.Data[float64](args[0]) {
		means[row] = sum / float64(max(args[1].Int(row), 1))
	}
	out.AddNulls(args[0].Nulls())
	return nil
}

func spanMean(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) (err error) {
	means := vector.Make[types.Span](out, rows)
	for row := 0; row < rows && err == nil; row++ {
		if means[row] = (types.Span{}); !args[0].IsNull(row) {
			means[row], err = args[0].Span(row).Div(float64(args[1].Int(row)))
		}
	}
	out.AddNulls(args[0].Nulls())
	return err
}

func exactMean(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	out.Reset()
	for row := range rows {
		if args[0].IsNull(row) {
			out.AppendNull()
			continue
		}
		mean, err := args[0].Decimal(row).Div(types.DecimalFrom(args[1].Int(row)))
		if err != nil {
			return err
		}
		out.AppendDecimal(mean)
	}
	return nil
}
