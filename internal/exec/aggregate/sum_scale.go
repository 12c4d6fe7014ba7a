package aggregate

import (
	"math"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// trackScales raises the scale of the sums, and of each row's group, to those of v.
func (s *exactSum) trackScales(g *group.Groups, v *vector.Vector) {
	s.mix(g.Total)
	display, own, scale := s.display.Items(), v.Display(), uint8(v.Scale())
	switch {
	case len(g.Runs) > 0:
		for _, run := range g.Runs {
			if own != nil {
				_, most := kernel.MinMax(memory.Cast[int8](own[run.From:run.To]))
				scale = uint8(most)
			}
			display[run.ID] = max(display[run.ID], scale)
		}
	case own != nil:
		for row, id := range g.IDs() {
			display[id] = max(display[id], own[row])
		}
	case scale > 0:
		for _, id := range g.IDs() {
			display[id] = max(display[id], scale)
		}
	}
	if v.Scale() > s.scale {
		s.rescale(v.Scale())
	}
}

func (s *exactSum) mix(total int) {
	if s.isMixed {
		return
	}
	s.isMixed = true
	display := s.display.Zeroed(s.arena, total)
	for id := range display {
		if s.has(id) {
			display[id] = uint8(s.scale)
		}
	}
}

func (s *exactSum) rescale(scale int32) {
	digits := int(scale - s.scale)
	if !s.isWide && digits < len(types.Pow10) && s.reach <= uint64(math.MaxInt64/types.Pow10[digits]) {
		s.reach *= uint64(types.Pow10[digits])
		narrow := s.narrow.Items()
		for id := range narrow {
			narrow[id] *= types.Pow10[digits]
		}
	} else {
		wide := s.widen()
		for id, sum := range wide {
			var fits bool
			if wide[id], fits = sum.MulPow10(digits); !fits {
				// Adding a term of at most 39 digits cannot pass numeric's limit.
				_ = s.setAside(uint32(id), decimalOf(sum, s.scale).Trim())
				wide[id] = types.Int128{}
			}
		}
	}
	s.scale = scale
}
