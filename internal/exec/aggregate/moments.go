package aggregate

import (
	"math"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/vector"
)

// longRun is the length from which a run's moments are found in two passes,
// which need no division, and then merged.
const longRun = 256

// states keeps a struct for each group, and exports its bytes.
type states[S function.Moments | function.Comoments] struct {
	arena *memory.Arena
	all   memory.Buffer[S]
	other [1]S
}

func (s *states[S]) reset() { s.all.Free() }

func (s *states[S]) skip(total int) { s.all.Extend(s.arena, total) }

func (s *states[S]) size() int { return len(memory.Cast[byte](s.all.Items())) }

func (s *states[S]) export(out *vector.Vector, from, to int) error {
	bytes, width := memory.Cast[byte](s.all.Items()[from:to]), len(memory.Cast[byte](s.other[:]))
	views := vector.Make[vector.View](out, to-from)
	for i := range views {
		views[i] = vector.NewView(vector.Borrow(bytes[i*width:][:width]), i*width)
	}
	out.ShareBytes(bytes)
	return nil
}

func (s *states[S]) merge(g *group.Groups, partials *vector.Vector, merge func(into, other *S) bool) error {
	all, ok := s.all.Extend(s.arena, g.Total), true
	for row, id := range g.IDs() {
		function.ReadState(s.other[:], partials, row)
		ok = merge(&all[id], &s.other[0]) && ok
	}
	return overflowUnless(ok)
}

func overflowUnless(ok bool) error {
	if !ok {
		return function.ErrFloatOverflow
	}
	return nil
}

type moments struct{ states[function.Moments] }

func (m *moments) add(g *group.Groups, partials *vector.Vector) error {
	return m.merge(g, partials, (*function.Moments).Merge)
}

func (m *moments) digest(g *group.Groups, args []*vector.Vector) error {
	all, xs, ok := m.all.Extend(m.arena, g.Total), vector.Data[float64](args[0]), true
	if len(g.Runs) == 0 {
		for row, id := range g.IDs() {
			ok = all[id].Add(xs[row]) && ok
		}
	}
	for _, run := range g.Runs {
		xs := xs[run.From:run.To]
		if len(xs) >= longRun {
			sum := kernel.SumFloats(xs)
			if squares := coSpread(xs, xs, sum, sum); isFinite(squares) {
				ok = all[run.ID].Merge(&function.Moments{N: float64(len(xs)), Sum: sum, Squares: squares}) && ok
				continue
			}
		}
		for _, x := range xs {
			ok = all[run.ID].Add(x) && ok
		}
	}
	return overflowUnless(ok)
}

type comoments struct{ states[function.Comoments] }

func (c *comoments) add(g *group.Groups, partials *vector.Vector) error {
	return c.merge(g, partials, (*function.Comoments).Merge)
}

func (c *comoments) digest(g *group.Groups, args []*vector.Vector) error {
	all, ok := c.all.Extend(c.arena, g.Total), true
	ys, xs := vector.Data[float64](args[0]), vector.Data[float64](args[1])
	if len(g.Runs) == 0 {
		for row, id := range g.IDs() {
			ok = all[id].Add(ys[row], xs[row]) && ok
		}
	}
	for _, run := range g.Runs {
		ys, xs := ys[run.From:run.To], xs[run.From:run.To]
		if len(xs) >= longRun {
			r := function.Comoments{N: float64(len(xs)), X: kernel.SumFloats(xs), Y: kernel.SumFloats(ys)}
			r.XX, r.YY, r.XY = coSpread(xs, xs, r.X, r.X), coSpread(ys, ys, r.Y, r.Y), coSpread(xs, ys, r.X, r.Y)
			if isFinite(r.XX + r.YY) {
				ok = all[run.ID].Merge(&r) && ok
				continue
			}
		}
		for row, x := range xs {
			ok = all[run.ID].Add(ys[row], x) && ok
		}
	}
	return overflowUnless(ok)
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// coSpread returns the sum of the products of distances from the means, given the sums.
func coSpread(xs, ys []float64, sumX, sumY float64) float64 {
	meanX, meanY := sumX/float64(len(xs)), sumY/float64(len(ys))
	var a, b, c, d float64
	for ; len(xs) >= 4 && len(ys) >= 4; xs, ys = xs[4:], ys[4:] {
		a += (xs[0] - meanX) * (ys[0] - meanY)
		b += (xs[1] - meanX) * (ys[1] - meanY)
		c += (xs[2] - meanX) * (ys[2] - meanY)
		d += (xs[3] - meanX) * (ys[3] - meanY)
	}
	for i, x := range xs {
		a += (x - meanX) * (ys[i] - meanY)
	}
	return a + b + c + d
}
