package aggregate

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// roster is some groups with their keys and carried columns.
type roster struct {
	table          *group.Table
	keys           int
	carried, fresh *vector.Batch
}

func newRoster(table *group.Table, keys int, carried []types.Class, arena *memory.Arena) roster {
	return roster{table: table, keys: keys, carried: vector.NewBatch(carried, arena), fresh: vector.NewBatch(carried, nil)}
}

// reset forgets all groups, gives their memory back, and expects about so many.
func (r *roster) reset(expected int) {
	r.table.Free()
	r.table.Reset(expected)
	r.carried.Free()
}

func (r *roster) size() int { return r.table.Size() + r.carried.Size() }

// group finds each row's group, and returns the columns after the carried ones.
func (r *roster) group(in *vector.Batch) (*group.Groups, []*vector.Vector) {
	leading := r.keys + len(r.carried.Columns)
	g := r.table.Add(&vector.Batch{Rows: in.Rows, Columns: in.Columns[:r.keys]})
	if leading > r.keys && len(g.Fresh) > 0 {
		r.fresh.Gather(&vector.Batch{Columns: in.Columns[r.keys:leading]}, g.Fresh)
		r.carried.AppendSharing(r.fresh)
	}
	return g, in.Columns[leading:]
}

// export starts out with the groups from from up to to, and returns its other
// columns. The table must be sealed.
func (r *roster) export(out *vector.Batch, from, to int) []*vector.Vector {
	out.Rows = to - from
	r.table.Keys(out.Columns, from, to)
	for i, column := range r.carried.Columns {
		out.Columns[r.keys+i].Slice(column, from, to)
	}
	return out.Columns[r.keys+len(r.carried.Columns):]
}

// state is some groups with their running values.
type state struct {
	roster
	values running
}

func newState(spec *spec, arena *memory.Arena) *state {
	newTable := group.NewTable
	if len(spec.primitives) == 0 {
		newTable = group.NewSet
	}
	s := &state{roster: newRoster(newTable(spec.keys, arena), len(spec.keys), spec.carried, arena)}
	s.values.init(spec.primitives, arena)
	return s
}

func (s *state) reset(expected int) {
	s.roster.reset(expected)
	s.values.reset()
}

// size returns about how many bytes the state holds.
func (s *state) size() int { return s.roster.size() + s.values.size(s.table.Len()) }

// add takes the input rows of one feed.
func (s *state) add(feed int, in *vector.Batch) error {
	g, arguments := s.group(in)
	return s.values.add(feed, g, arguments)
}

// merge takes partials.
func (s *state) merge(in *vector.Batch) error { return s.values.merge(s.group(in)) }

// addEmptyGroup makes the one group of an aggregate that has no keys and no rows.
func (s *state) addEmptyGroup() {
	s.table.Add(&vector.Batch{})
	s.values.skip(1)
}

// export makes out the partials of the groups from from up to to. The table
// must be sealed.
func (s *state) export(out *vector.Batch, from, to int) error {
	return s.values.export(s.roster.export(out, from, to), from, to)
}
