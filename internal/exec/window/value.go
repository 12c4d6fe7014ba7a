package window

import (
	"math"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// noRow stands in a selection for NULL.
const noRow = math.MaxUint32

// choice is a row of the chunk, or noRow, for each row of a block.
type choice struct {
	vector.Selection
	nulls vector.Mask
}

// gather makes out the chosen values. It changes rows.
func (c *choice) gather(out, values *vector.Vector, rows []uint32) {
	nulls := c.nulls.Zero(len(rows))
	for i, row := range rows {
		if row == noRow {
			rows[i] = 0
			nulls.Set(i)
		}
	}
	out.Gather(values, rows)
	out.AddNulls(nulls)
}

// shifter computes lag and lead.
type shifter struct {
	choice
	direction         int
	values, distances *vector.Vector
	// With a default, both holds the values and then, from row defaults on, the defaults.
	both     vector.Vector
	defaults int
	piece    vector.Vector
	scratch  []int64
}

func newShifter(site *flow.Site, c *call) *shifter {
	s := &shifter{direction: 1}
	if c.Func == plan.Lag {
		s.direction = -1
	}
	s.both.Init(c.result.Class(), site.Arena)
	return s
}

func (s *shifter) load(args []*vector.Vector) error {
	s.values, s.distances, s.defaults = args[0], args[1], 0
	if len(args) > 2 {
		s.both.Reset()
		s.both.AppendSharing(args[0])
		s.both.AppendSharing(args[2])
		s.values, s.defaults = &s.both, args[0].Len()
	}
	return nil
}

func (s *shifter) eval(b block, out *vector.Vector) error {
	partitions, starts := b.partitions.of(b)
	s.piece.Slice(s.distances, b.from, b.to)
	rows := s.Make(len(partitions))
	for i, distance := range s.piece.Int64s(&s.scratch) {
		row, p := b.from+i+s.direction*int(distance), partitions[i]
		switch {
		case starts[p] <= row && row < starts[p+1]:
			rows[i] = uint32(row)
		case s.defaults > 0:
			rows[i] = uint32(s.defaults + b.from + i)
		default:
			rows[i] = noRow
		}
	}
	for i := range s.piece.Nulls().All() {
		rows[i] = noRow
	}
	s.gather(out, s.values, rows)
	return nil
}

// picker computes first_value, last_value and nth_value.
type picker struct {
	choice
	fn   plan.WindowFunc
	args []*vector.Vector
}

func (p *picker) load(args []*vector.Vector) error {
	p.args = args
	return nil
}

func (p *picker) eval(b block, out *vector.Vector) error {
	rows := p.Make(b.to - b.from)
	for i := range rows {
		switch row := b.from + i; {
		case p.fn == plan.LastValue:
			rows[i] = lastRow(b.frames, i)
		case p.fn == plan.FirstValue:
			rows[i] = nthRow(b.frames, i, 0)
		case p.args[1].IsNull(row):
			rows[i] = noRow
		case p.args[1].Int(row) <= 0:
			return pgerr.New(pgerr.InvalidArgumentForNthValue, "argument of nth_value must be greater than zero")
		default:
			rows[i] = nthRow(b.frames, i, uint32(p.args[1].Int(row)-1))
		}
	}
	p.gather(out, p.args[0], rows)
	return nil
}

// nthRow returns the row of frame i that has n others before it.
func nthRow(frames []spans, i int, n uint32) uint32 {
	for _, part := range frames {
		size := part.hi[i] - part.lo[i]
		if n < size {
			return part.lo[i] + n
		}
		n -= size
	}
	return noRow
}

func lastRow(frames []spans, i int) uint32 {
	row := uint32(noRow)
	for _, part := range frames {
		if part.lo[i] < part.hi[i] {
			row = part.hi[i] - 1
		}
	}
	return row
}
