package window

import (
	"math"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// counter adds up integers whose sums fit 64 bits, as the ones and zeros of a count do.
// It keeps the total of the rows before each row, so a frame takes one subtraction.
type counter struct {
	arena  *memory.Arena
	totals memory.Buffer[int64]
}

func (c *counter) load(args []*vector.Vector) error {
	v := args[0]
	totals := c.totals.Make(c.arena, v.Len()+1)
	vector.CopyInts(totals[1:], v)
	for row := range v.Nulls().All() {
		totals[row+1] = 0
	}
	totals[0] = 0
	var total int64
	for i, term := range totals {
		total += term
		totals[i] = total
	}
	return nil
}

func (c *counter) eval(b block, out *vector.Vector) error {
	totals, sums := c.totals.Items(), vector.Make[int64](out, b.to-b.from)
	clear(sums)
	for _, part := range b.frames {
		for i, lo := range part.lo {
			sums[i] += totals[part.hi[i]] - totals[lo]
		}
	}
	return nil
}

// presence finds the frames that hold no value.
type presence struct {
	// nulls counts the NULLs before each row, if there is any.
	nulls memory.Buffer[uint32]
}

func (p *presence) count(arena *memory.Arena, v *vector.Vector) {
	nulls := v.Nulls()
	if nulls == nil {
		p.nulls.Make(arena, 0)
		return
	}
	counts := p.nulls.Make(arena, v.Len()+1)
	counts[0] = 0
	for row := range v.Len() {
		counts[row+1] = counts[row] + uint32(nulls[row>>6]>>(row&63)&1)
	}
}

func (p *presence) setNulls(b block, out *vector.Vector) {
	counts := p.nulls.Items()
	for i := range b.to - b.from {
		var values uint32
		for _, part := range b.frames {
			if values += part.hi[i] - part.lo[i]; counts != nil {
				values -= counts[part.hi[i]] - counts[part.lo[i]]
			}
		}
		if values == 0 {
			out.SetNull(i)
		}
	}
}

// exactSum sums integers and numerics by their totals, in 64 or 128 bits. It leaves to a
// tree the values that are larger, or that differ in scale.
type exactSum struct {
	counter
	presence
	wide  memory.Buffer[types.Int128]
	tree  *tree
	scale int32
	// by says which of the three serves this chunk.
	by vector.Layout
}

func newExactSum(site *flow.Site, c *call) *exactSum {
	return &exactSum{counter: counter{arena: site.Arena}, tree: newTree(site, c)}
}

func (s *exactSum) load(args []*vector.Vector) error {
	v := args[0]
	s.scale = v.Scale()
	s.count(s.arena, v)
	switch plain := v.Layout() != vector.Views && v.Display() == nil; {
	case plain && fitsNarrow(v):
		s.by = vector.Int64
		return s.counter.load(args)
	case plain && s.loadWide(v):
		s.by = vector.Int128
		return nil
	}
	s.by = vector.Views
	return s.tree.load(args)
}

// fitsNarrow reports whether every sum of a vector's elements fits 64 bits.
func fitsNarrow(v *vector.Vector) bool {
	if !v.Layout().IsInt() {
		return false
	}
	lo, hi := v.Bounds()
	limit := math.MaxInt64 / int64(v.Len())
	return lo >= -limit && hi <= limit
}

// loadWide fails if a sum of up to 1<<32 of the values could pass 38 digits.
func (s *exactSum) loadWide(v *vector.Vector) bool {
	const limit = 1 << 29
	totals := s.wide.Make(s.arena, v.Len()+1)
	totals[0] = types.Int128{}
	for row := range v.Len() {
		if totals[row+1] = totals[row]; !v.IsNull(row) {
			term := v.Coefficient(row)
			if term.Hi < -limit || term.Hi > limit {
				return false
			}
			totals[row+1] = totals[row].Add(term)
		}
	}
	return true
}

func (s *exactSum) eval(b block, out *vector.Vector) (err error) {
	switch s.by {
	case vector.Int64:
		err = s.counter.eval(b, out)
	case vector.Int128:
		err = s.evalWide(b, out)
	default:
		return s.tree.eval(b, out)
	}
	out.SetScale(s.scale)
	s.setNulls(b, out)
	return err
}

func (s *exactSum) evalWide(b block, out *vector.Vector) error {
	totals := s.wide.Items()
	out.Reset()
	for i := range b.to - b.from {
		var sum types.Int128
		for _, part := range b.frames {
			sum = sum.Add(totals[part.hi[i]].Sub(totals[part.lo[i]]))
		}
		if _, fits := sum.Int64(); !fits && out.Class() == types.IntegerClass {
			return pgerr.New(pgerr.NumericValueOutOfRange, "bigint out of range")
		}
		out.AppendDecimal(types.Decimal{Coef: sum, Scale: s.scale})
	}
	return nil
}
