package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// state is some groups with their running values.
type state struct {
	spec         *spec
	table        *group.Table
	carried      *vector.Batch
	accumulators []accumulator

	fresh *vector.Batch
	// These narrow a block to the rows of one column that are not NULL.
	known  group.Groups
	values vector.Vector
	mask   vector.Mask
}

func newState(spec *spec, arena *memory.Arena) *state {
	s := &state{spec: spec, carried: vector.NewBatch(spec.carried, arena), fresh: vector.NewBatch(spec.carried, nil)}
	if len(spec.primitives) == 0 {
		s.table = group.NewSet(spec.keys, arena)
	} else {
		s.table = group.NewTable(spec.keys, arena)
	}
	for _, p := range spec.primitives {
		s.accumulators = append(s.accumulators, newAccumulator(p, arena))
	}
	return s
}

func newAccumulator(p primitive, arena *memory.Arena) accumulator {
	groups := presence{arena: arena}
	switch {
	case p.kind == countRows:
		return &counter{arena: arena}
	case p.kind == countNulls:
		return &nullCounter{counter{arena: arena}}
	case p.kind == least:
		return &extreme{presence: groups, class: p.class}
	case p.kind == greatest:
		return &extreme{presence: groups, class: p.class, flip: -1}
	case p.class == types.FloatClass:
		return &floatSum{presence: groups}
	case p.class == types.IntervalClass:
		return &intervalSum{presence: groups}
	default:
		return &exactSum{presence: groups}
	}
}

// reset forgets all groups, gives their memory back, and expects about so many.
func (s *state) reset(expected int) {
	s.table.Free()
	s.table.Reset(expected)
	s.carried.Free()
	for _, a := range s.accumulators {
		a.reset()
	}
}

// excessBytes is about what a sum of over 38 digits takes.
const excessBytes = 128

// size returns about how many bytes the state holds.
func (s *state) size() int {
	size := s.table.Size() + s.carried.Size() + 12*len(s.accumulators)*s.table.Len()
	for _, a := range s.accumulators {
		switch a := a.(type) {
		case *extreme:
			size += a.candidates.Size()
		case *exactSum:
			size += excessBytes * len(a.excess)
		}
	}
	return size
}

// group finds each row's group, and returns the columns after the carried ones.
func (s *state) group(in *vector.Batch) (*group.Groups, []*vector.Vector) {
	keys, leading := len(s.spec.keys), s.spec.leading()
	g := s.table.Add(&vector.Batch{Rows: in.Rows, Columns: in.Columns[:keys]})
	if leading > keys && len(g.Fresh) > 0 {
		s.fresh.Gather(&vector.Batch{Columns: in.Columns[keys:leading]}, g.Fresh)
		s.carried.AppendSharing(s.fresh)
	}
	return g, in.Columns[leading:]
}

// add takes the input rows of one feed.
func (s *state) add(feed int, in *vector.Batch) (err error) {
	g, arguments := s.group(in)
	for i, p := range s.spec.primitives {
		a := s.accumulators[i]
		if p.feed != feed {
			a.skip(g.Total)
		} else if p.kind == countRows {
			err = a.add(g, nil)
		} else if nulls, ok := a.(*nullCounter); ok {
			nulls.count(g, arguments[p.argument])
		} else {
			err = s.addKnown(a, g, arguments[p.argument])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merge takes partials.
func (s *state) merge(in *vector.Batch) error {
	g, partials := s.group(in)
	for i, a := range s.accumulators {
		if err := s.addKnown(a, g, partials[i]); err != nil {
			return err
		}
	}
	return nil
}

// addKnown gives an accumulator the rows that are not NULL.
func (s *state) addKnown(a accumulator, g *group.Groups, v *vector.Vector) error {
	if v.Nulls() == nil {
		return a.add(g, v)
	}
	a.skip(g.Total)
	mask := s.mask.Fill(v.Len())
	mask.AndNot(v.Nulls())
	if !mask.Any() {
		return nil
	}
	s.known.Narrow(g, mask)
	s.values.Init(v.Class(), nil)
	s.values.Compress(v, mask)
	return a.add(&s.known, &s.values)
}

// addEmptyGroup makes the one group of an aggregate that has no keys and no rows.
func (s *state) addEmptyGroup() {
	s.table.Add(&vector.Batch{})
	for _, a := range s.accumulators {
		a.skip(1)
	}
}

// export makes out the partials of the groups from from up to to. The table
// must be sealed.
func (s *state) export(out *vector.Batch, from, to int) error {
	out.Rows = to - from
	s.table.Keys(out.Columns, from, to)
	for i, column := range s.carried.Columns {
		out.Columns[len(s.spec.keys)+i].Slice(column, from, to)
	}
	for i, a := range s.accumulators {
		if err := a.export(out.Columns[s.spec.leading()+i], from, to); err != nil {
			return err
		}
	}
	return nil
}
