package spill

import (
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// A block is a batch as words: a checksum, the number of rows, and for each
// column its layout, its scale and its four sections, each after its length in
// bytes. No other process reads it, so it has no version.

// mostWords returns the room that the block of a batch needs.
func mostWords(batch *vector.Batch) int {
	const columnWords = 2 + 2*4
	return 2 + columnWords*len(batch.Columns) + batch.Size()/8
}

// encode returns the block of a batch that owns its values, in some room and without its checksum.
func encode(room []uint64, batch *vector.Batch) []uint64 {
	words := room[:2]
	words[1] = uint64(batch.Rows)
	for _, column := range batch.Columns {
		raw := column.Raw()
		words = append(words, uint64(raw.Layout), uint64(raw.Scale))
		for _, section := range [...][]byte{raw.Data, memory.Cast[byte](raw.Nulls), raw.Bytes, raw.Display} {
			words = append(words, uint64(len(section)))
			start := len(words)
			words = words[:start+(len(section)+7)/8]
			copy(memory.Cast[byte](words[start:]), section)
		}
	}
	return words
}

func checksum(words []uint64) uint64 { return xxh3.Hash(memory.Cast[byte](words[1:])) }

// decode makes out a view of a block.
func decode(out *vector.Batch, words []uint64) {
	out.Rows, words = int(words[1]), words[2:]
	section := func() []byte {
		size, rest := int(words[0]), words[1:]
		if words = rest[(size+7)/8:]; size == 0 {
			return nil
		}
		return memory.Cast[byte](rest)[:size]
	}
	for _, column := range out.Columns {
		raw := vector.Raw{Class: column.Class(), Layout: vector.Layout(words[0]), Scale: int32(words[1])}
		words = words[2:]
		raw.Data = section()
		if nulls := section(); nulls != nil {
			raw.Nulls = memory.Cast[uint64](nulls)
		}
		raw.Bytes = section()
		raw.Display = section()
		column.SetRaw(raw)
	}
}
