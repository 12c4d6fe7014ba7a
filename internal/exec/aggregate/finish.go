package aggregate

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// finisher turns partials into results.
type finisher struct {
	spec    *spec
	results []vector.Vector
	counts  vector.Vector
	out     vector.Batch
}

func newFinisher(spec *spec) *finisher {
	f := &finisher{spec: spec, results: make([]vector.Vector, len(spec.results))}
	f.out.Columns = make([]*vector.Vector, spec.leading()+len(spec.results))
	for i, r := range spec.results {
		f.results[i].Init(r.of.Class(), nil)
		f.out.Columns[spec.leading()+i] = &f.results[i]
	}
	return f
}

func (f *finisher) finish(in *vector.Batch) (*vector.Batch, error) {
	f.out.Rows = in.Rows
	partials := in.Columns[copy(f.out.Columns, in.Columns[:f.spec.leading()]):]
	for i, r := range f.spec.results {
		var err error
		switch out := &f.results[i]; r.fn {
		case plan.Count:
			count(out, r, partials)
		case plan.Avg:
			err = average(out, partials[r.value], count(&f.counts, r, partials))
		case plan.Sum:
			err = total(out, partials[r.value], r.of)
		default:
			out.Alias(partials[r.value])
		}
		if err != nil {
			return nil, err
		}
	}
	return &f.out, nil
}

func count(out *vector.Vector, r result, partials []*vector.Vector) []int64 {
	rows := vector.Data[int64](partials[r.rows])
	counts := vector.Make[int64](out, len(rows))
	if r.nulls < 0 {
		copy(counts, rows)
	} else {
		kernel.Sub(counts, rows, vector.Data[int64](partials[r.nulls]))
	}
	return counts
}

// total narrows sums to the type of their result.
func total(out, sums *vector.Vector, of types.Type) error {
	switch {
	case of.Kind == types.Int8 && !sums.Layout().IsInt():
		return pgerr.New(pgerr.NumericValueOutOfRange, "bigint out of range")
	case of.Kind == types.Float4:
		reals := vector.Make[float64](out, sums.Len())
		for row, sum := range vector.Data[float64](sums) {
			if reals[row] = float64(float32(sum)); isInfinite(reals[row]) && !isInfinite(sum) {
				return errFloatOverflow
			}
		}
		out.AddNulls(sums.Nulls())
	default:
		out.Alias(sums)
	}
	return nil
}

func average(out, sums *vector.Vector, counts []int64) error {
	out.Reset()
	for row, n := range counts {
		switch {
		case n == 0:
			out.AppendNull()
		case out.Class() == types.FloatClass:
			out.AppendFloat(sums.Float(row) / float64(n))
		case out.Class() == types.IntervalClass:
			mean, err := sums.Span(row).Div(float64(n))
			if err != nil {
				return err
			}
			out.AppendSpan(mean)
		default:
			mean, err := sums.Decimal(row).Div(types.DecimalFrom(n))
			if err != nil {
				return err
			}
			out.AppendDecimal(mean)
		}
	}
	return nil
}
