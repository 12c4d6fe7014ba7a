package spill

import (
	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	partitionBits = 6
	// Fanout is the number of partitions.
	Fanout = 1 << partitionBits
	// MaxDepth is how often a partition can be partitioned again. It leaves the
	// upper half of a hash to the tables that are built from it.
	MaxDepth = 32/partitionBits - 1
)

// Partitions are rows spilled by the hash of their keys.
type Partitions [Fanout]Blocks

// Partitioner spills rows to partitions.
type Partitioner struct {
	writer *Writer
	// positions are those of the keys.
	positions []int
	shift     int

	hasher   group.Hasher
	keys     vector.Batch
	rows     [Fanout][]uint32
	gathered *vector.Batch
}

// NewPartitioner returns a partitioner by the keys at some positions, for rows
// that have been partitioned depth times before.
func NewPartitioner(file *File, arena *memory.Arena, classes []types.Class, keys []int, depth int) *Partitioner {
	return &Partitioner{
		writer: NewWriter(file, arena, classes), positions: keys, shift: depth * partitionBits,
		keys: vector.Batch{Columns: make([]*vector.Vector, len(keys))}, gathered: vector.NewBatch(classes, nil),
	}
}

// Write spills at most a block of rows.
func (p *Partitioner) Write(in *vector.Batch) error {
	p.keys.Rows = in.Rows
	for i, position := range p.positions {
		p.keys.Columns[i] = in.Columns[position]
	}
	for row, hash := range p.hasher.Hash(&p.keys) {
		rows := &p.rows[hash>>p.shift%Fanout]
		*rows = append(*rows, uint32(row))
	}
	for partition, rows := range p.rows[:] {
		if len(rows) == 0 {
			continue
		}
		p.gathered.Gather(in, rows)
		p.rows[partition] = rows[:0]
		if err := p.writer.Write(partition, p.gathered); err != nil {
			return err
		}
	}
	return nil
}

// Finish adds all that was written to some partitions.
func (p *Partitioner) Finish(all *Partitions) error {
	written, err := p.writer.Finish()
	for partition, blocks := range written {
		all[partition] = append(all[partition], blocks...)
	}
	return err
}
