package group

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// nullWord stands for NULL in a hash.
const nullWord = 0x9E3779B97F4A7C15

// Hasher hashes rows by value: equal keys have equal hashes, whatever their
// widths, scales and dictionaries. The zero value is ready.
type Hasher struct {
	hashes, words memory.Buffer[uint64]
	form          []byte
	flat          vector.Vector
}

// Hash returns the hash of each row of a block, valid until the next call.
func (h *Hasher) Hash(keys *vector.Batch) []uint64 {
	hashes, words := h.hashes.Zeroed(nil, keys.Rows), h.words.Make(nil, keys.Rows)
	for _, v := range keys.Columns {
		h.reduce(words, v)
		for row := range v.Nulls().All() {
			words[row] = nullWord
		}
		kernel.HashMore(hashes, words)
	}
	return hashes
}

// reduce turns each value into a word.
func (h *Hasher) reduce(words []uint64, v *vector.Vector) {
	switch v.Class() {
	case types.IntegerClass:
		vector.CopyInts(memory.Cast[int64](words), v)
	case types.FloatClass:
		for row, f := range vector.Data[float64](v) {
			words[row] = uint64(vector.FloatOrder(f))
		}
	case types.TextClass:
		h.flat.Init(types.TextClass, nil)
		h.flat.Decode(v)
		hashTexts(words, vector.Data[vector.View](&h.flat), v.Bytes())
	default:
		for row := range words {
			h.form = appendCanonical(h.form[:0], v, row)
			words[row] = xxh3.Hash(h.form)
		}
	}
}

// cachedTextBytes is the size up to which texts stay near the core.
const cachedTextBytes = 1 << 20

func hashTexts(dst []uint64, views []vector.View, bytes []byte) {
	if dst = dst[:len(views)]; len(bytes) > cachedTextBytes {
		for row := range views {
			dst[row] = views[row].Tail
		}
		vector.TouchTexts(dst, bytes)
	}
	for row := range views {
		if view := &views[row]; view.Len() > vector.InlineBytes {
			dst[row] = xxh3.HashString(view.Text(bytes))
		} else {
			dst[row] = kernel.HashOne(kernel.HashOne(view.Head) + view.Tail)
		}
	}
}

// appendCanonical appends bytes that are the same exactly for equal numerics
// or intervals.
func appendCanonical(dst []byte, v *vector.Vector, row int) []byte {
	if v.Class() == types.IntervalClass {
		return append128(dst, v.Span(row).Total())
	}
	d := v.Decimal(row).Trim()
	if d.Wide != "" {
		return append(append(dst, 0xFF), d.Wide...)
	}
	return append128(append(dst, byte(d.Scale)), d.Coef)
}

func append128(dst []byte, i types.Int128) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, i.Lo)
	if _, small := i.Int64(); small {
		return dst
	}
	return binary.LittleEndian.AppendUint64(dst, uint64(i.Hi))
}
