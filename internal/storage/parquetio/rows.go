package parquetio

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// maxArrayBytes limits an array, which is built on the heap.
const maxArrayBytes = 1 << 28

var errArrayBytes = pgerr.New(pgerr.ProgramLimitExceeded, "Parquet list is larger than %d bytes", maxArrayBytes)

// ErrLevels reports entries that make no value of their column's shape.
var ErrLevels = Damaged("the levels of a nested column are invalid")

// Rows returns a row for each that was read of a scalar or an array column. It takes
// the values, of a kind, that Decode has given or that were made from those.
func (v *Values) Rows(column *Node, dense *vector.Vector, kind types.Kind) (*vector.Vector, error) {
	switch {
	case column.Shape == List:
		return v.arrays(dense, kind, column.Definition)
	case dense.Len() == len(v.Definitions):
		return dense, nil
	}
	return v.withNulls(dense), nil
}

// withNulls spreads values over their rows. Under a NULL lies a neighbour, which keeps bounds tight.
func (v *Values) withNulls(dense *vector.Vector) *vector.Vector {
	rows := len(v.Definitions)
	v.rows.Init(dense.Class(), v.arena)
	if dense.Len() == 0 {
		v.rows.Fill(types.Value{}, rows)
		return &v.rows
	}
	places, nulls := v.own.places.Make(v.arena, rows), v.own.nulls.Zeroed(v.arena, vector.Words(rows))
	seen := uint32(0)
	// A scalar column's levels are 0 and 1.
	for row, level := range v.Definitions {
		seen += uint32(level)
		nulls[row>>6] |= uint64(level^1) << (row & 63)
		places[row] = max(seen, 1) - 1
	}
	v.rows.Gather(dense, places)
	v.rows.AddNulls(nulls)
	return &v.rows
}

// arrays gathers elements into lists, which are empty at the given level and NULL below it.
func (v *Values) arrays(dense *vector.Vector, kind types.Kind, empty uint8) (*vector.Vector, error) {
	v.rows.Init(types.TextClass, v.arena)
	value := 0
	for from, to := 0, 0; from < len(v.Definitions); from = to {
		for to++; to < len(v.Repetitions) && v.Repetitions[to] != 0; {
			to++
		}
		levels := v.Definitions[from:to]
		if len(levels) > types.MaxElements {
			return nil, &RowError{Row: v.rows.Len(), Err: types.ErrArraySize}
		}
		v.builder.Reset(kind)
		for _, level := range levels {
			switch {
			case level == v.leaf.Definition:
				v.builder.Append(dense.Borrowed(value))
				value++
			case level > empty:
				v.builder.Append(types.Value{})
			case len(levels) > 1:
				return nil, ErrLevels
			}
			if v.builder.Size() > maxArrayBytes {
				return nil, &RowError{Row: v.rows.Len(), Err: errArrayBytes}
			}
			// Its bytes are there twice while it grows or finishes.
			v.built.Cover(v.arena, 2*v.builder.Size())
		}
		if levels[0] < empty {
			v.rows.AppendNull()
		} else {
			v.rows.AppendText(vector.Borrow(v.builder.Finish()))
		}
	}
	return &v.rows, nil
}
