package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// running holds the primitives of groups that another numbers.
type running struct {
	primitives   []primitive
	accumulators []accumulator

	// These narrow a block to the rows in which no argument is NULL.
	known  group.Groups
	values [len(operands{})]vector.Vector
	args   [len(operands{})]*vector.Vector
	mask   vector.Mask
}

func (r *running) init(primitives []primitive, arena *memory.Arena) {
	r.primitives = primitives
	for _, p := range primitives {
		r.accumulators = append(r.accumulators, newAccumulator(p, arena))
	}
}

func newAccumulator(p primitive, arena *memory.Arena) accumulator {
	groups := presence{arena: arena}
	switch p.kind {
	case function.Counting:
		if p.args[0] == none {
			return &counter{arena: arena}
		}
		return &nullCounter{counter{arena: arena}}
	case function.Least:
		return &extreme{presence: groups, class: p.class, keyed: p.keyed}
	case function.Greatest:
		return &extreme{presence: groups, class: p.class, keyed: p.keyed, flip: -1}
	case function.First:
		return &first{arena: arena, class: p.class}
	case function.BitAnd, function.BitOr, function.BitXor:
		return newBitwise(groups, p.kind)
	case function.SummingSquares:
		return &squareSum{exactSum: exactSum{presence: groups}}
	case function.Spreading:
		return &moments{states: states[function.Moments]{arena: arena}}
	case function.Cospreading:
		return &comoments{states: states[function.Comoments]{arena: arena}}
	case function.Sketching:
		return &sketches{arena: arena}
	}
	switch p.class {
	case types.FloatClass:
		return &floatSum{presence: groups}
	case types.IntervalClass:
		return &intervalSum{presence: groups}
	default:
		return &exactSum{presence: groups}
	}
}

func (r *running) reset() {
	for _, a := range r.accumulators {
		a.reset()
	}
}

func (r *running) skip(total int) {
	for _, a := range r.accumulators {
		a.skip(total)
	}
}

// size returns about how many bytes so many groups hold.
func (r *running) size(groups int) int {
	size := 12 * len(r.accumulators) * groups
	for _, a := range r.accumulators {
		if a, ok := a.(bulky); ok {
			size += a.size()
		}
	}
	return size
}

// add takes the rows of one feed.
func (r *running) add(feed int, g *group.Groups, arguments []*vector.Vector) (err error) {
	for i, p := range r.primitives {
		a := r.accumulators[i]
		if p.feed != feed {
			a.skip(g.Total)
		} else if p.args[0] == none {
			err = a.add(g, nil)
		} else if nulls, ok := a.(*nullCounter); ok {
			nulls.count(g, arguments[p.args[0]])
		} else if d, ok := a.(digester); ok && !p.merges {
			err = r.digestKnown(d, g, arguments, p.args)
		} else {
			err = r.addKnown(a, g, arguments[p.args[0]])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addCounts takes how many rows each group has in a feed that is only counted. None has a NULL.
func (r *running) addCounts(feed int, g *group.Groups, counts *vector.Vector) {
	r.skip(g.Total)
	for i, p := range r.primitives {
		if c, ok := r.accumulators[i].(*counter); ok && p.feed == feed {
			addInts(c.counts.Items(), g, counts)
		}
	}
}

// merge takes partials.
func (r *running) merge(g *group.Groups, partials []*vector.Vector) error {
	for i, a := range r.accumulators {
		if err := r.addKnown(a, g, partials[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *running) addKnown(a accumulator, g *group.Groups, v *vector.Vector) error {
	args := append(r.args[:0], v)
	if g = r.narrow(a, g, args); g == nil {
		return nil
	}
	return a.add(g, args[0])
}

func (r *running) digestKnown(d digester, g *group.Groups, arguments []*vector.Vector, places operands) error {
	args := r.args[:0]
	for _, place := range places {
		if place != none {
			args = append(args, arguments[place])
		}
	}
	if g = r.narrow(d, g, args); g == nil {
		return nil
	}
	return d.digest(g, args)
}

// narrow drops the rows with a NULL from args, and returns the groups of the
// rest, or nil if there are none.
func (r *running) narrow(a accumulator, g *group.Groups, args []*vector.Vector) *group.Groups {
	if args[0].Nulls() == nil && args[len(args)-1].Nulls() == nil {
		return g
	}
	a.skip(g.Total)
	mask := r.mask.Fill(args[0].Len())
	for _, v := range args {
		mask.AndNot(v.Nulls())
	}
	if !mask.Any() {
		return nil
	}
	r.known.Narrow(g, mask)
	for i, v := range args {
		r.values[i].Init(v.Class(), nil)
		r.values[i].Compress(v, mask)
		args[i] = &r.values[i]
	}
	return &r.known
}

// export makes out the partials of the groups from from up to to.
func (r *running) export(out []*vector.Vector, from, to int) error {
	for i, a := range r.accumulators {
		if err := a.export(out[i], from, to); err != nil {
			return err
		}
	}
	return nil
}
