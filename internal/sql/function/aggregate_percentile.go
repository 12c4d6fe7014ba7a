package function

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func percentileAggregates() []*Function {
	all := []*Function{folding("mode", types.AnyElement, kinds(types.AnyElement), func([]types.Type, types.Type) Fold {
		return eachRange(mostFrequent)
	})}
	add := func(name string, of, array types.Kind, continuous bool) {
		newFold := func(args []types.Type, _ types.Type) Fold {
			return eachRange((&percentiles{continuous: continuous, many: args[0].Kind.IsArray(), of: args[1].Kind}).find)
		}
		all = append(all, folding(name, of, kinds(types.Float8, of), newFold), folding(name, array, kinds(types.Float8.Array(), of), newFold))
	}
	add("percentile_cont", types.Float8, types.Float8.Array(), true)
	add("percentile_cont", types.Interval, types.Interval.Array(), true)
	add("percentile_disc", types.AnyElement, types.AnyArray, false)
	for _, f := range all {
		f.Aggregate.WithinGroup, f.Aggregate.Selects = true, len(f.Args) > 1
	}
	return all
}

// mostFrequent takes the first of the longest runs of equal values.
func mostFrequent(in *Sets, i int, out *vector.Vector) error {
	r, v := in.Ranges[i], in.Args[0]
	best, most := r.From, 0
	for from := r.From; from+most < r.To; {
		// A run that is no longer than the best ends before the row that far on.
		to := from + most
		if vector.Compare(v, from, v, to) != 0 {
			from = runStart(v, from, to)
			continue
		}
		for to++; to < r.To && vector.Compare(v, from, v, to) == 0; {
			to++
		}
		best, most, from = from, to-from, to
	}
	out.AppendRow(v, best)
	return nil
}

// runStart returns the first row after from that equals a later one.
func runStart(v *vector.Vector, from, row int) int {
	for from+1 < row {
		if middle := (from + row) / 2; vector.Compare(v, middle, v, row) == 0 {
			row = middle
		} else {
			from = middle
		}
	}
	return row
}

// percentiles finds the values at some fractions of a group's rows.
type percentiles struct {
	// many says that the fractions, and so the results, are an array.
	continuous, many bool
	of               types.Kind

	fractions []types.Value
	dims      []types.Dim
	ranks     []int
	call      call
}

func (p *percentiles) find(in *Sets, i int, out *vector.Vector) error {
	if in.Direct.IsNull(i) {
		out.AppendNull()
		return nil
	}
	r := in.Ranges[i]
	if err := p.read(in.Direct, i); err != nil {
		return err
	}
	if in.Unsorted {
		p.place(in, r)
	}
	p.call.build.Reset(p.of)
	for _, fraction := range p.fractions {
		value, err := p.at(in, r, fraction)
		if err != nil {
			return err
		}
		if !p.many {
			out.AppendValue(value)
			return nil
		}
		p.call.build.Append(value)
	}
	return p.call.appendArray(out, p.dims...)
}

func (p *percentiles) read(direct *vector.Vector, row int) error {
	if p.fractions = p.fractions[:0]; p.many {
		array := types.ReadArray(direct.Text(row), types.Float8)
		p.dims = array.AppendDims(p.dims[:0])
		for _, fraction := range array.All() {
			p.fractions = append(p.fractions, fraction)
		}
	} else {
		p.fractions = append(p.fractions, direct.Value(row))
	}
	for _, fraction := range p.fractions {
		if f := fraction.Float(); f < 0 || f > 1 || math.IsNaN(f) {
			return pgerr.New(pgerr.NumericValueOutOfRange, "percentile value %s is not between 0 and 1", types.AppendFloat(nil, f, types.Float4))
		}
	}
	return nil
}

// between returns the two rows of a range between which a fraction lies, and how far along.
func (p *percentiles) between(in *Sets, r Range, fraction float64) (first, second int, along float64) {
	if n := float64(r.To - r.From); p.continuous {
		place := fraction * (n - 1)
		first, second, along = int(place), int(math.Ceil(place)), place-math.Floor(place)
	} else {
		first = max(int(math.Ceil(fraction*n))-1, 0)
		second = first
	}
	if in.Unsorted && in.Descending {
		return r.To - 1 - first, r.To - 1 - second, along
	}
	return r.From + first, r.From + second, along
}

// place moves the values that the fractions need to where a sort would.
func (p *percentiles) place(in *Sets, r Range) {
	p.ranks = p.ranks[:0]
	for _, fraction := range p.fractions {
		first, second, _ := p.between(in, r, fraction.Float())
		p.ranks = append(p.ranks, first, second)
	}
	slices.Sort(p.ranks)
	in.Args[0].Select(r.From, r.To, p.ranks)
}

func (p *percentiles) at(in *Sets, r Range, fraction types.Value) (types.Value, error) {
	if fraction.IsNull() {
		return fraction, nil
	}
	first, second, along := p.between(in, r, fraction.Float())
	switch v := in.Args[0]; {
	case first == second:
		return v.Borrowed(first), nil
	case p.of == types.Float8:
		return types.FloatValue(v.Float(first) + float64(along*(v.Float(second)-v.Float(first)))), nil
	default:
		gap, err := v.Span(second).Sub(v.Span(first))
		if err == nil {
			gap, err = gap.Mul(along)
		}
		if err == nil {
			gap, err = gap.Add(v.Span(first))
		}
		return types.SpanValue(gap), err
	}
}
