package storage

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A hit is the live rows of one part that have keys that were looked for.
type hit struct {
	run, part int
	// rows[i] has the key at position probes[i]. The probes ascend.
	probes, rows []uint32
}

// A probe is some keys that are being looked for.
type probe struct {
	def    *catalog.Table
	keys   key.Columns
	hashes []uint64
	// missing are the keys not found so far, and likely are those of them that
	// lie within the bounds of the part at hand.
	missing, likely vector.Bitmap
}

// hashesKeys reports whether a table has a key that its order cannot find.
func hashesKeys(def *catalog.Table) bool {
	return !slices.Equal(def.Key, def.SortKey[:min(len(def.Key), len(def.SortKey))])
}

// find returns the live rows that have the given keys, which may repeat. If only
// is not nil, it looks for just those. The table has a key, and the caller has
// pinned the cache.
func (t *Table) find(keys key.Columns, only vector.Bitmap) ([]hit, error) {
	words := vector.Words(keys.Len())
	bitmaps := make(vector.Bitmap, 2*words)
	p := probe{def: t.def, keys: keys, missing: bitmaps.Fill(keys.Len()), likely: bitmaps[words:]}
	copy(p.missing, only)
	var hits []hit
	// Recent rows change most, and the newest runs are the cheapest to search.
	for i, run := range slices.Backward(t.runs) {
		for j, candidate := range run.Parts {
			if !p.narrow(candidate) {
				continue
			}
			h := hit{run: i, part: j}
			if err := p.search(candidate, &h); err != nil {
				return nil, err
			}
			if len(h.rows) > 0 {
				hits = append(hits, h)
			}
		}
	}
	return hits, nil
}

// narrow sets likely for a part, and reports whether any key is.
func (p *probe) narrow(candidate Part) bool {
	copy(p.likely, p.missing)
	for i, id := range p.def.Key {
		lo, hi, _ := candidate.Bounds(id)
		if v := p.keys[i]; v.Class() == types.IntegerClass {
			v.KeepBetween(p.likely, lo.Int(), hi.Int())
		} else if i == 0 {
			for row := range rowsOf(p.likely) {
				if vector.CompareValue(v, row, lo) < 0 || vector.CompareValue(v, row, hi) > 0 {
					p.likely.Clear(row)
				}
			}
		}
	}
	return p.likely.Any()
}

func (p *probe) search(candidate Part, h *hit) error {
	keys, err := candidate.keys(p.def.Key)
	if err != nil {
		return err
	}
	var index key.Index
	if hashesKeys(p.def) {
		if index, err = candidate.keyIndex(keys); err != nil {
			return err
		}
		if p.hashes == nil {
			p.hashes = make([]uint64, p.keys.Len())
			for from, hashes := range p.keys.Hashes() {
				copy(p.hashes[from:], hashes)
			}
		}
	}
	row := 0
	for position := range rowsOf(p.likely) {
		var found bool
		if index != nil {
			row, found = index.Find(keys, p.keys, position, p.hashes[position])
		} else {
			row, found = keys.Search(p.keys, position, row)
		}
		if found && !candidate.deleted.Has(row) {
			h.probes, h.rows = append(h.probes, uint32(position)), append(h.rows, uint32(row))
			p.missing.Clear(position)
		}
	}
	return nil
}

// keyIndex returns the index of a part whose key columns are given.
func (p *part) keyIndex(keys key.Columns) (key.Index, error) {
	if p.file != nil {
		slots, err := p.file.index.Get()
		if err != nil {
			return nil, err
		}
		return vector.Data[int32](&slots.Values), nil
	}
	if p.index.Load() == nil {
		index := indexOf(keys)
		p.index.Store(&index)
	}
	return *p.index.Load(), nil
}

// indexOf returns the index of distinct keys.
func indexOf(keys key.Columns) key.Index {
	index := make(key.Index, key.IndexSize(keys.Len()))
	index.Fill(keys, nil)
	return index
}

// rowsOf yields the set bits of a bitmap, in order.
func rowsOf(bitmap vector.Bitmap) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range bitmap {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
