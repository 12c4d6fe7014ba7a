package spill

import (
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// A block is a batch as words: a checksum, the number of rows, and for each
// column its layout, its scale and its four sections, each after its length in
// bytes. No other process reads it, so it has no version.

// encode returns the block of a batch that owns its values.
func encode(buffer *memory.Buffer[uint64], arena *memory.Arena, batch *vector.Batch) []byte {
	const columnWords = 2 + 2*4
	words := buffer.Make(arena, 2+columnWords*len(batch.Columns)+batch.Size()/8)[:2]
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
	words[0] = xxh3.Hash(memory.Cast[byte](words[1:]))
	return memory.Cast[byte](words)
}

// decode makes out a view of a block.
func decode(out *vector.Batch, words []uint64) error {
	if words[0] != xxh3.Hash(memory.Cast[byte](words[1:])) {
		return pgerr.New(pgerr.DataCorrupted, "a spill file has a wrong checksum")
	}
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
	return nil
}
