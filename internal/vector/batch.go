package vector

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
)

// Batch is some rows of several columns; it may have no column. One that flows
// between operators has from 1 to BlockRows rows, and is valid until its
// producer's next call.
type Batch struct {
	Rows    int
	Columns []*Vector
}

// NewBatch returns an empty batch with a vector of each class.
func NewBatch(classes []types.Class, arena *memory.Arena) *Batch {
	b := &Batch{Columns: make([]*Vector, len(classes))}
	vectors := make([]Vector, len(classes))
	for i, class := range classes {
		vectors[i].Init(class, arena)
		b.Columns[i] = &vectors[i]
	}
	return b
}

// Classes returns the class of each column.
func (b *Batch) Classes() []types.Class {
	classes := make([]types.Class, len(b.Columns))
	for i, column := range b.Columns {
		classes[i] = column.class
	}
	return classes
}

// Reset empties b, ready for appending.
func (b *Batch) Reset() {
	b.Rows = 0
	for _, column := range b.Columns {
		column.Reset()
	}
}

// Free empties b and gives its slabs back.
func (b *Batch) Free() {
	b.Rows = 0
	for _, column := range b.Columns {
		column.Free()
	}
}

// Size returns the bytes that b's rows take.
func (b *Batch) Size() int {
	size := 0
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// Append appends a copy of src.
func (b *Batch) Append(src *Batch) {
	b.Rows += src.Rows
	for i, column := range b.Columns {
		column.Append(src.Columns[i])
	}
}

// AppendSharing appends src as Vector.AppendSharing does.
func (b *Batch) AppendSharing(src *Batch) {
	b.Rows += src.Rows
	for i, column := range b.Columns {
		column.AppendSharing(src.Columns[i])
	}
}

// Slice makes b a view of the rows of src from from up to to.
func (b *Batch) Slice(src *Batch, from, to int) {
	b.Rows = to - from
	for i, column := range b.Columns {
		column.Slice(src.Columns[i], from, to)
	}
}

// Gather makes b hold the given rows of src, as Vector.Gather does.
func (b *Batch) Gather(src *Batch, rows []uint32) {
	b.Rows = len(rows)
	for i, column := range b.Columns {
		column.Gather(src.Columns[i], rows)
	}
}

// Compress makes b hold the rows of a block that are in a mask.
func (b *Batch) Compress(src *Batch, mask Bitmap) {
	b.Rows = kernel.Count(mask)
	for i, column := range b.Columns {
		column.Compress(src.Columns[i], mask)
	}
}
