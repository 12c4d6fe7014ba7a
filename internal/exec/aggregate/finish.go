package aggregate

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// finisher turns partials into results.
type finisher struct {
	spec    *spec
	results []vector.Vector
	// finals holds the kernel of each result that has several parts.
	finals []function.Kernel
	parts  []*vector.Vector
	counts vector.Vector
	out    vector.Batch
}

func newFinisher(spec *spec) *finisher {
	n := len(spec.results)
	f := &finisher{spec: spec, results: make([]vector.Vector, n), finals: make([]function.Kernel, n)}
	f.counts.Init(types.IntegerClass, nil)
	f.out.Columns = make([]*vector.Vector, spec.leading()+n)
	for i, r := range spec.results {
		f.results[i].Init(r.of.Class(), nil)
		f.out.Columns[spec.leading()+i] = &f.results[i]
		if final := r.fn.Aggregate.Final; final != nil {
			f.finals[i] = final.New(nil, r.of)
		}
	}
	return f
}

func (f *finisher) finish(env *function.Env, in *vector.Batch) (*vector.Batch, error) {
	f.out.Rows = in.Rows
	partials := in.Columns[copy(f.out.Columns, in.Columns[:f.spec.leading()]):]
	for i, r := range f.spec.results {
		switch out, p := &f.results[i], r.parts[0]; {
		case f.finals[i] != nil:
			f.parts = f.parts[:0]
			for _, p := range r.parts {
				f.parts = append(f.parts, p.from(partials, &f.counts))
			}
			if err := f.finals[i](env, in.Rows, f.parts, out); err != nil {
				return nil, err
			}
		case p.nulls != none:
			p.from(partials, out)
		case r.of.Kind == types.Int8 && !partials[p.value].Layout().IsInt():
			return nil, pgerr.New(pgerr.NumericValueOutOfRange, "bigint out of range")
		default:
			out.Alias(partials[p.value])
		}
	}
	return &f.out, nil
}

// from returns the part's values, which it works out in counts if it must.
func (p part) from(partials []*vector.Vector, counts *vector.Vector) *vector.Vector {
	if p.nulls == none {
		return partials[p.value]
	}
	rows := vector.Data[int64](partials[p.value])
	kernel.Sub(vector.Make[int64](counts, len(rows)), rows, vector.Data[int64](partials[p.nulls]))
	return counts
}
