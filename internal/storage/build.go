package storage

import (
	"sync"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

// A source gives all rows of a column that a chunk is to be built from. It
// either has them, or collects them in b.joined.
type source func(b *builder, id catalog.ColumnID) (*vector.Vector, error)

// A builder makes chunks, one column at a time. Every part begins in one.
type builder struct {
	arena  *memory.Arena
	sorter order.Sorter
	keys   []order.Key
	// joined is the source's to fill, and view its scratch.
	joined, view *vector.Vector
	permuted     vector.Vector
	// spare are the vectors that joined, view and the keys are taken from.
	spare []*vector.Vector
}

// smallBuilders work on the heap, so that a commit neither fails for want of
// memory nor allocates its scratch anew.
var smallBuilders = sync.Pool{New: func() any { return new(builder) }}

func newBuilder(arena *memory.Arena) *builder {
	return &builder{arena: arena, sorter: order.Sorter{Arena: arena}}
}

// A recipe says how to build a chunk.
type recipe struct {
	def    *catalog.Table
	source source
	// sorted says that the source's rows are in order already.
	sorted bool
	// serials says that the source has serialColumn, and the chunk needs it.
	serials bool
}

// build returns a chunk of at least one row, with the place in the source of each
// row; that is nil if none has moved, and valid until the builder is used again.
func (b *builder) build(r recipe) (chunk *part, permutation []uint32, err error) {
	if !r.sorted && len(r.def.SortKey) > 0 {
		if permutation, err = b.sort(r); err != nil {
			return nil, nil, err
		}
	}
	columns := make([]*cache.Column, len(r.def.Columns))
	for i := range columns {
		if columns[i], err = b.encode(r, r.def.Columns[i].ID, permutation); err != nil {
			return nil, nil, err
		}
	}
	var serials *cache.Column
	if r.serials {
		if serials, err = b.encode(r, serialColumn, permutation); err != nil {
			return nil, nil, err
		}
	}
	return newChunk(r.def, columns, serials), permutation, nil
}

// sort returns nil for rows that are in order. Equal rows keep theirs.
func (b *builder) sort(r recipe) ([]uint32, error) {
	b.keys = b.keys[:0]
	for i, id := range r.def.SortKey {
		values, err := b.read(r, id, i+1)
		if err != nil {
			return nil, err
		}
		b.keys = append(b.keys, order.Key{Values: values})
	}
	if permutation := b.sorter.Sort(b.keys); !b.sorter.WasSorted() {
		return permutation, nil
	}
	return nil, nil
}

func (b *builder) encode(r recipe, id catalog.ColumnID, permutation []uint32) (*cache.Column, error) {
	values, err := b.read(r, id, 1)
	if err != nil {
		return nil, err
	}
	if permutation != nil {
		b.permuted.Init(values.Class(), b.arena)
		b.permuted.Gather(values, permutation)
		values = &b.permuted
	}
	return cache.Encode(values), nil
}

// read returns a column that is valid until the next read into the same slot,
// which is at least one.
func (b *builder) read(r recipe, id catalog.ColumnID, slot int) (*vector.Vector, error) {
	for len(b.spare) <= slot {
		b.spare = append(b.spare, new(vector.Vector))
	}
	b.view, b.joined = b.spare[0], b.spare[slot]
	b.view.Init(classOf(r.def, id), b.arena)
	b.joined.Init(b.view.Class(), b.arena)
	return r.source(b, id)
}

// buildSmall builds a chunk that stays in memory.
func buildSmall(r recipe) (*part, error) {
	b := smallBuilders.Get().(*builder)
	defer smallBuilders.Put(b)
	chunk, _, err := b.build(r)
	return chunk, err
}

func classOf(def *catalog.Table, id catalog.ColumnID) types.Class {
	if id == serialColumn || id == catalog.RowID {
		return types.IntegerClass
	}
	return def.Columns[def.Position(id)].Type.Class()
}
