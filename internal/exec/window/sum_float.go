package window

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/vector"
)

// shortFrame is the most rows that are added afresh for each frame.
const shortFrame = 32

// floatSum sums floats. It never subtracts, which would lose small terms to large
// ones. Short frames, and those with one start, are added in PostgreSQL's order.
type floatSum struct {
	presence
	arena *memory.Arena
	// terms has a zero, which keeps any sign, for each NULL.
	terms memory.Buffer[float64]
	// hasInfinity tells an infinite sum that is right from one that overflowed.
	hasInfinity bool
	sliders     [3]slider
}

// slider holds the sum of a frame in two halves: for each row before middle, that of
// the rows from it up to middle; and that of the rows from middle up to next.
type slider struct {
	behind       memory.Buffer[float64]
	ahead        float64
	middle, next uint32
}

var negativeZero = math.Copysign(0, -1)

func (s *floatSum) load(args []*vector.Vector) error {
	v := args[0]
	s.count(s.arena, v)
	terms := s.terms.Make(s.arena, v.Len())
	copy(terms, vector.Data[float64](v))
	for row := range v.Nulls().All() {
		terms[row] = negativeZero
	}
	s.hasInfinity = slices.ContainsFunc(terms, isInfinite)
	for i := range s.sliders {
		l := &s.sliders[i]
		l.ahead, l.middle, l.next = negativeZero, 0, 0
	}
	return nil
}

func addUp(sum float64, terms []float64) float64 {
	for _, term := range terms {
		sum += term
	}
	return sum
}

func (s *floatSum) eval(b block, out *vector.Vector) error {
	terms, sums := s.terms.Items(), vector.Make[float64](out, b.to-b.from)
	for i := range sums {
		if b.repeats(i) {
			sums[i] = sums[i-1]
			continue
		}
		sum := negativeZero
		for n, part := range b.frames {
			if lo, hi := part.lo[i], part.hi[i]; hi-lo <= shortFrame {
				sum = addUp(sum, terms[lo:hi])
			} else {
				sum += s.slide(&s.sliders[n], lo, hi)
			}
		}
		sums[i] = sum
	}
	s.setNulls(b, out)
	if !s.hasInfinity && slices.ContainsFunc(sums, isInfinite) {
		return function.ErrFloatOverflow
	}
	return nil
}

func isInfinite(f float64) bool { return math.IsInf(f, 0) }

// slide returns the sum of the rows from lo up to hi.
func (s *floatSum) slide(l *slider, lo, hi uint32) float64 {
	terms := s.terms.Items()
	if lo > l.middle {
		if lo >= l.next {
			l.next = lo
		} else {
			behind, sum := l.behind.Make(s.arena, int(l.next-lo)), negativeZero
			for i := range behind {
				sum += terms[int(l.next)-1-i]
				behind[i] = sum
			}
		}
		l.ahead, l.middle = negativeZero, l.next
	}
	l.ahead, l.next = addUp(l.ahead, terms[l.next:hi]), hi
	if lo == l.middle {
		return l.ahead
	}
	return l.behind.Items()[l.middle-1-lo] + l.ahead
}
