package storage

import (
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// Mode says what a write does with a key that the table has, or that it has
// written already.
type Mode uint8

// The modes.
const (
	// Fail ends the write with a *DuplicateError.
	Fail Mode = iota
	// Replace keeps the later row, unless the table's version column says otherwise.
	Replace
	// Overwrite keeps the later row.
	Overwrite
	// Keep keeps the earlier row.
	Keep
)

// An input is rows of a write as they arrived, no more than a segment holds.
type input struct {
	def   *catalog.Table
	arena *memory.Arena
	batch vector.Batch
	// dropped marks the rows that lost to another with their key; it may be nil.
	dropped vector.Bitmap
}

// inputs keep their vectors' small buffers, which outlive an arena.
var inputs = sync.Pool{New: func() any { return new(input) }}

func newInput(def *catalog.Table, pool *memory.Pool) *input {
	in := inputs.Get().(*input)
	in.def, in.arena = def, pool.NewArena()
	in.batch.Columns = slices.Grow(in.batch.Columns, len(def.Columns))[:len(def.Columns)]
	for i, c := range def.Columns {
		if in.batch.Columns[i] == nil {
			in.batch.Columns[i] = new(vector.Vector)
		}
		in.batch.Columns[i].Init(c.Type.Class(), in.arena)
	}
	return in
}

func (in *input) release() {
	in.arena.Release()
	*in = input{batch: vector.Batch{Columns: in.batch.Columns[:0]}}
	inputs.Put(in)
}

func (in *input) size() size { return size{in.batch.Rows, in.batch.Size()} }

func (in *input) values(id catalog.ColumnID) (*vector.Vector, error) {
	return in.batch.Columns[in.def.Position(id)], nil
}

// contest returns that of the rows not dropped.
func (in *input) contest(mode Mode) contest {
	c, _ := newContest(in.def, mode, in.values) // An input has all its columns.
	if in.dropped != nil {
		c.entrants = make(vector.Bitmap, len(in.dropped)).Fill(in.batch.Rows)
		c.entrants.AndNot(in.dropped)
	}
	return c
}

func (in *input) drop(row int) {
	if in.dropped == nil {
		in.dropped = make(vector.Bitmap, vector.Words(in.batch.Rows))
	}
	in.dropped.Set(row)
}

// dropRepeats leaves one row for each key, and returns the first row that repeats
// a key, or the number of rows if none does.
func (in *input) dropRepeats(mode Mode) (first int) {
	first, c := in.batch.Rows, in.contest(mode)
	if len(c.keys) == 0 || c.keys.Ascends() {
		return first
	}
	var slots memory.Buffer[int32]
	defer slots.Free()
	key.Index(slots.Zeroed(in.arena, key.IndexSize(c.keys.Len()))).Fill(c.keys, func(earlier, later int) bool {
		first = min(first, later)
		if mode == Fail || mode == Keep || c.versions != nil && vector.Compare(c.versions, earlier, c.versions, later) > 0 {
			in.drop(later)
			return false
		}
		in.drop(earlier)
		return true
	})
	return first
}

// recipe returns that for the rows not dropped, and their number. Their serials
// are their positions plus firstSerial.
func (in *input) recipe(firstSerial uint64) (r recipe, rows int) {
	kept := make([]uint32, 0, in.batch.Rows)
	for row := range in.batch.Rows {
		if in.dropped == nil || !in.dropped.Has(row) {
			kept = append(kept, uint32(row))
		}
	}
	source := func(b *builder, id catalog.ColumnID) (*vector.Vector, error) {
		if id == serialColumn {
			serials := vector.Make[int64](b.joined, len(kept))
			for i, row := range kept {
				serials[i] = int64(firstSerial) + int64(row)
			}
			return b.joined, nil
		}
		values := in.batch.Columns[in.def.Position(id)]
		if in.dropped == nil {
			return values, nil
		}
		b.joined.Gather(values, kept)
		return b.joined, nil
	}
	return recipe{def: in.def, source: source, sorted: len(kept) == 1, serials: true}, len(kept)
}
