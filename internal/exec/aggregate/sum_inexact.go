package aggregate

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

type floatSum struct {
	presence
	sums memory.Buffer[float64]
	// sawInfinity tells an infinite sum that is right from one that overflowed.
	sawInfinity bool
}

func (s *floatSum) reset() {
	s.forget()
	s.sums.Free()
	s.sawInfinity = false
}

func (s *floatSum) skip(total int) {
	s.allow(total)
	s.sums.Extend(s.arena, total)
}

func isInfinite(f float64) bool { return math.IsInf(f, 0) }

func (s *floatSum) add(g *group.Groups, v *vector.Vector) error {
	s.mark(g)
	sums, values := s.sums.Extend(s.arena, g.Total), vector.Data[float64](v)
	if total := kernel.SumFloats(values); isInfinite(total) || math.IsNaN(total) {
		s.sawInfinity = s.sawInfinity || slices.ContainsFunc(values, isInfinite)
	}
	if len(g.Runs) == 0 {
		for row, id := range g.IDs() {
			sums[id] += values[row]
		}
	}
	for _, run := range g.Runs {
		sums[run.ID] += kernel.SumFloats(values[run.From:run.To])
	}
	return nil
}

func (s *floatSum) export(out *vector.Vector, from, to int) error {
	sums := s.sums.Items()[from:to]
	if !s.sawInfinity && slices.ContainsFunc(sums, isInfinite) {
		return function.ErrFloatOverflow
	}
	vector.Wrap(out, sums)
	s.setNulls(out, from, to)
	return nil
}

type intervalSum struct {
	presence
	sums memory.Buffer[types.Span]
}

func (s *intervalSum) reset() {
	s.forget()
	s.sums.Free()
}

func (s *intervalSum) skip(total int) {
	s.allow(total)
	s.sums.Extend(s.arena, total)
}

func (s *intervalSum) add(g *group.Groups, v *vector.Vector) (err error) {
	s.mark(g)
	sums := s.sums.Extend(s.arena, g.Total)
	for row, id := range g.IDs() {
		if sums[id], err = sums[id].Add(v.Span(row)); err != nil {
			return err
		}
	}
	return nil
}

func (s *intervalSum) export(out *vector.Vector, from, to int) error {
	vector.Wrap(out, s.sums.Items()[from:to])
	s.setNulls(out, from, to)
	return nil
}
