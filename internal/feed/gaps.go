package feed

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// An Unchanged value may be of any size, so spans start short, and then take about
// strideBytes of them.
const (
	leastStride = 16
	strideBytes = 4 << 20
)

// complete gives the changes all of the table's columns, and each put its defaults.
func (j *job) complete() error {
	c := j.queued
	j.whole = &vector.Batch{Rows: c.Rows, Columns: make([]*vector.Vector, len(j.def.Columns))}
	wanted := make([][]uint32, len(j.def.Columns))
	for i, position := range j.open {
		j.whole.Columns[position] = vector.New(c.Columns[i].Class(), nil)
		j.whole.Columns[position].Slice(c.Columns[i], 0, c.Rows)
	}
	for _, gap := range c.gaps {
		if position := j.open[gap.Column]; gap.Kind == Default && j.defaults[position] != nil && c.isPut(int(gap.Row)) {
			wanted[position] = append(wanted[position], uint32(gap.Row))
		}
	}
	for _, position := range j.closed {
		j.whole.Columns[position] = vector.New(j.def.Columns[position].Type.Class(), nil)
		if j.whole.Columns[position].Fill(types.Value{}, c.Rows); j.defaults[position] != nil {
			wanted[position] = slices.DeleteFunc(sequence(span{0, c.Rows}), func(row uint32) bool { return !c.isPut(int(row)) })
		}
	}
	for position, rows := range wanted {
		if len(rows) == 0 {
			continue
		}
		pool, picks := vector.New(j.whole.Columns[position].Class(), nil), sequence(span{0, c.Rows})
		pool.Append(j.whole.Columns[position])
		if err := j.appendDefaults(pool, j.target, position, len(rows)); err != nil {
			return err
		}
		for i, row := range rows {
			picks[row] = uint32(c.Rows + i)
		}
		j.whole.Columns[position] = gather([]*vector.Vector{pool}, picks)[0]
	}
	return nil
}

// inherit returns the rows of a span's puts, with what they keep of those that they replace.
func (j *job) inherit(s span, puts []uint32) (*blocks, error) {
	b := &blocks{columns: slices.Clone(j.whole.Columns), rows: puts, others: map[int][]uint32{}}
	fetched, most := 0, 0
	for position, heirs := range j.heirs(s) {
		pool, picks, err := j.inheritColumn(s, position, heirs)
		if err != nil {
			return nil, err
		}
		rows := make([]uint32, len(puts))
		for i, row := range puts {
			if rows[i] = picks[int(row)-s.from]; rows[i] == lost {
				return nil, j.orphan(position)
			}
		}
		b.columns[position], b.others[position] = pool, rows
		fetched, most = fetched+pool.Size(), max(most, len(heirs))
	}
	if fetched > strideBytes {
		j.stride = max(1, j.stride/2)
	} else if 2*fetched < strideBytes && most >= j.stride {
		j.stride = min(2*j.stride, batchRows)
	}
	return b, nil
}

// heirs returns, by the position of each column that has any, the puts of a span that keep it.
func (j *job) heirs(s span) map[int][]uint32 {
	heirs := map[int][]uint32{}
	for _, gap := range j.queued.gapsIn(s.from, s.to) {
		if position := j.open[gap.Column]; gap.Kind == Unchanged && j.queued.isPut(int(gap.Row)) {
			heirs[position] = append(heirs[position], uint32(gap.Row))
		}
	}
	for _, position := range j.closed {
		if column := &j.def.Columns[position]; len(j.def.Key) > 0 && column.Generated == "" && !slices.Contains(j.def.Key, column.ID) {
			heirs[position] = slices.DeleteFunc(sequence(s), func(row uint32) bool { return !j.queued.isPut(int(row)) })
		}
	}
	return heirs
}

// lost stands for an Unchanged value of a row that is not there.
const lost = math.MaxUint32

// inheritColumn returns some values of a column, and which of them each change of a span has.
func (j *job) inheritColumn(s span, position int, heirs []uint32) (pool *vector.Vector, picks []uint32, err error) {
	if len(j.def.Key) == 0 {
		return nil, nil, j.orphan(position)
	}
	// An heir takes after the last change to the row that it replaces, or else the stored row.
	var firsts, replaced []uint32
	for _, row := range heirs {
		if old := j.replaced(row); int(j.previous[old]) < s.from {
			firsts, replaced = append(firsts, row), append(replaced, old)
		}
	}
	pool, stored, err := j.fetch(s, position, replaced)
	if err != nil {
		return nil, nil, err
	}
	picks = sequence(span{0, s.to - s.from})
	if !slices.Contains(j.closed, position) {
		for _, row := range heirs {
			picks[int(row)-s.from] = lost
		}
	}
	for i, first := range stored {
		picks[int(firsts[first])-s.from] = uint32(len(picks) + i)
	}
	for _, row := range heirs {
		if earlier := int(j.previous[j.replaced(row)]); earlier >= s.from && j.queued.isPut(earlier) {
			picks[int(row)-s.from] = picks[earlier-s.from]
		}
	}
	return pool, picks, nil
}

// replaced returns the change that has the key of the row which a put replaces.
func (j *job) replaced(put uint32) uint32 {
	if j.queued.ops[put] == Move {
		return put - 1
	}
	return put
}

// fetch returns a column's values in a span, followed by the stored ones for the keys of
// some changes, and which of those changes have a stored row.
func (j *job) fetch(s span, position int, changes []uint32) (pool *vector.Vector, found []uint32, err error) {
	given := j.whole.Columns[position]
	pool, view := vector.New(given.Class(), nil), vector.New(given.Class(), nil)
	view.Slice(given, s.from, s.to)
	if pool.Append(view); len(changes) == 0 {
		return pool, nil, nil
	}
	matches, err := j.txn.Find(j.ctx, j.def, gather(j.keys, changes))
	if err != nil {
		return nil, nil, err
	}
	stored, err := matches.Fetch(j.def.Columns[position].ID)
	pool.Append(stored)
	return pool, matches.Rows(), err
}

func (j *job) orphan(position int) error {
	return pgerr.New(pgerr.DataException, `a change keeps column "%s" of a row that relation "%s" does not have`, j.def.Columns[position].Name, j.def.Name)
}
