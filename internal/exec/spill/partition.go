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

	hasher          group.Hasher
	keys            vector.Batch
	rows            vector.Selection
	gathered, slice *vector.Batch
}

// NewPartitioner returns a partitioner by the keys at some positions, for rows
// that have been partitioned depth times before.
func NewPartitioner(file *File, arena *memory.Arena, classes []types.Class, keys []int, depth int) *Partitioner {
	return &Partitioner{
		writer: NewWriter(file, arena, classes), positions: keys, shift: depth * partitionBits,
		keys: vector.Batch{Columns: make([]*vector.Vector, len(keys))}, gathered: vector.NewBatch(classes, nil), slice: vector.NewBatch(classes, nil),
	}
}

// Shelve has the partitioner keep what it can on a shelf.
func (p *Partitioner) Shelve(shelf *Shelf) *Partitioner {
	p.writer.Shelf = shelf
	return p
}

// Write spills at most a block of rows.
func (p *Partitioner) Write(in *vector.Batch) error {
	p.keys.Rows = in.Rows
	for i, position := range p.positions {
		p.keys.Columns[i] = in.Columns[position]
	}
	hashes := p.hasher.Hash(&p.keys)
	var ends [Fanout]uint32
	for _, hash := range hashes {
		ends[hash>>(p.shift&63)%Fanout]++
	}
	start := uint32(0)
	for partition, n := range ends {
		ends[partition], start = start, start+n
	}
	rows := p.rows.Make(in.Rows)
	for row, hash := range hashes {
		end := &ends[hash>>(p.shift&63)%Fanout]
		rows[*end] = uint32(row)
		*end++
	}
	p.gathered.Gather(in, rows)
	start = 0
	for partition, end := range ends {
		if start < end {
			p.slice.Slice(p.gathered, int(start), int(end))
			if err := p.writer.Write(partition, p.slice); err != nil {
				return err
			}
		}
		start = end
	}
	return nil
}

// Flush frees the partitioner's memory until it is next written to.
func (p *Partitioner) Flush() error { return p.writer.Flush() }

// Finish adds all that was written to some partitions.
func (p *Partitioner) Finish(all *Partitions) error {
	written, err := p.writer.Finish()
	for partition, blocks := range written {
		all[partition] = append(all[partition], blocks...)
	}
	return err
}
