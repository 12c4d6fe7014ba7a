package aggregate

import (
	"math"
	"math/bits"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// exactSum sums integers or numerics. It adds in 64 bits, unchecked, for as
// long as the bounds of all its input prove that safe, and then in 128.
type exactSum struct {
	presence
	scale int32
	// reach bounds the magnitude of every narrow sum.
	reach  uint64
	narrow memory.Buffer[int64]
	isWide bool
	wide   memory.Buffer[types.Int128]
	// display holds each group's own scale, once the input's scales have differed.
	isMixed bool
	display memory.Buffer[uint8]
	// excess holds what the wide sums could not take.
	excess map[uint32]types.Decimal
	scaled vector.Vector
}

func (s *exactSum) reset() {
	s.forget()
	s.scale, s.reach, s.isWide, s.isMixed, s.excess = 0, 0, false, false, nil
	s.narrow.Free()
	s.wide.Free()
	s.display.Free()
}

// excessBytes is about what a sum of over 38 digits takes.
const excessBytes = 128

func (s *exactSum) size() int { return excessBytes * len(s.excess) }

func (s *exactSum) skip(total int) {
	s.allow(total)
	s.extend(total)
}

func (s *exactSum) extend(total int) {
	if s.isWide {
		s.wide.Extend(s.arena, total)
	} else {
		s.narrow.Extend(s.arena, total)
	}
	if s.isMixed {
		s.display.Extend(s.arena, total)
	}
}

func (s *exactSum) add(g *group.Groups, v *vector.Vector) error {
	if !s.started {
		s.scale = v.Scale()
	}
	s.extend(g.Total)
	if v.Layout() == vector.Views {
		s.mix(g.Total)
	} else if s.isMixed || v.Scale() != s.scale || v.Display() != nil {
		s.trackScales(g, v)
	}
	s.mark(g)
	if v.IsConstant() && v.Layout().IsInt() && v.Int(0) == 0 {
		return nil
	}
	if v.Scale() < s.scale && v.ScalesTo(s.scale) {
		v.ScaleInto(vector.Make[int64](&s.scaled, v.Len()), s.scale)
		v = &s.scaled
	} else if v.Scale() != s.scale || !v.Layout().IsInt() {
		return s.addEach(g, v)
	}
	lo, hi := v.Bounds()
	overflow, reach := bits.Mul64(max(magnitude(lo), magnitude(hi)), uint64(v.Len()))
	if !s.isWide && overflow == 0 && reach <= math.MaxInt64-s.reach {
		s.reach += reach
		addInts(s.narrow.Items(), g, v)
		return nil
	}
	// A wide sum has at most 38 digits plus 64-bit terms, so it cannot wrap.
	wide := s.widen()
	if len(g.Runs) > 0 && overflow == 0 && reach <= math.MaxInt64 {
		for _, run := range g.Runs {
			wide[run.ID] = wide[run.ID].Add(types.Int128From(v.Sum(run.From, run.To)))
		}
		return nil
	}
	for row, id := range g.IDs() {
		wide[id] = wide[id].Add(types.Int128From(v.Int(row)))
	}
	return nil
}

func magnitude(i int64) uint64 {
	if i < 0 {
		return -uint64(i)
	}
	return uint64(i)
}

func (s *exactSum) widen() []types.Int128 {
	if !s.isWide {
		s.isWide = true
		narrow := s.narrow.Items()
		wide := s.wide.Make(s.arena, len(narrow))
		for id, sum := range narrow {
			wide[id] = types.Int128From(sum)
		}
		s.narrow.Free()
	}
	return s.wide.Items()
}

// addEach adds values of any size and scale.
func (s *exactSum) addEach(g *group.Groups, v *vector.Vector) error {
	wide, ids := s.widen(), g.IDs()
	for row := s.addWide(ids, v); row < len(ids); row++ {
		id := ids[row]
		if v.Layout() != vector.Views {
			term, fits := v.Coefficient(row).MulPow10(int(s.scale - v.Scale()))
			// Two terms of 38 digits wrap, if at all, to a sum of 39.
			if sum := wide[id].Add(term); fits && wide[id].Fits() && sum.Fits() {
				wide[id] = sum
				continue
			}
		}
		if err := s.setAside(id, v.Decimal(row)); err != nil {
			return err
		}
	}
	return nil
}

// addWide adds 128-bit terms until a sum nears 38 digits, and returns how many.
func (s *exactSum) addWide(ids []uint32, v *vector.Vector) (rows int) {
	if v.Layout() != vector.Int128 || v.Scale() != s.scale {
		return 0
	}
	wide, terms := s.wide.Items(), vector.Data[types.Int128](v)
	for row, id := range ids {
		sum := wide[id].Add(terms[row])
		if !isModest(sum) {
			return row
		}
		wide[id] = sum
	}
	return len(ids)
}

// isModest reports whether a number is within 2^124, which no sum that has wrapped is.
func isModest(i types.Int128) bool { return uint64(i.Hi+1<<60) < 1<<61 }

func (s *exactSum) setAside(id uint32, d types.Decimal) (err error) {
	// One addition of very many digits takes up to a millisecond.
	s.arena.CheckCancel()
	if s.excess == nil {
		s.excess = map[uint32]types.Decimal{}
	}
	s.excess[id], err = s.excess[id].Add(d)
	return err
}
