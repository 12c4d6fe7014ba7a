package storage

import (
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
	def     *catalog.Table
	columns []catalog.ColumnID
	keys    key.Columns
	hashes  []uint64
	// missing are the keys not found so far, and likely are those of them that
	// lie within the bounds of the part at hand.
	missing, likely vector.Bitmap
	// taken, if not nil, asks for all rows with a key, and has those of the part at hand.
	taken vector.Bitmap
}

// hashesKeys reports whether a table has a key that its order cannot find.
func hashesKeys(def *catalog.Table) bool { return !isPrefix(def.Key, def.SortKey) }

// A memo has the hits of some keys, by the handle of each part that was searched
// for them. As no deleted row comes back, they include all later hits there.
type memo map[uint64]hit

// find returns a live row for each of some keys, which may repeat, in some
// columns. It skips keys with a NULL, and those not in only. Only and known
// may be nil. The caller has pinned the cache.
func (t *Table) find(columns []catalog.ColumnID, keys key.Columns, only vector.Bitmap, known memo) ([]hit, error) {
	p := t.probe(columns, keys, only)
	var hits []hit
	// Recent rows change most, and the newest runs are the cheapest to search.
	for i, run := range slices.Backward(t.runs) {
		for j, candidate := range run.Parts {
			h := hit{run: i, part: j}
			if err := p.visit(candidate, &h, known); err != nil {
				return nil, err
			}
			if len(h.rows) > 0 {
				hits = append(hits, h)
			}
		}
	}
	return hits, nil
}

func (t *Table) probe(columns []catalog.ColumnID, keys key.Columns, only vector.Bitmap) probe {
	words := vector.Words(keys.Len())
	bitmaps := make(vector.Bitmap, 2*words)
	p := probe{def: t.def, columns: columns, keys: keys, missing: bitmaps.Fill(keys.Len()), likely: bitmaps[words:]}
	copy(p.missing, only)
	for _, v := range keys {
		p.missing.AndNot(v.Nulls())
	}
	return p
}

func (p *probe) visit(candidate Part, h *hit, known memo) (err error) {
	if earlier, ok := known[candidate.handle]; ok {
		for i, row := range earlier.rows {
			p.take(candidate, h, int(earlier.probes[i]), int(row))
		}
		return nil
	}
	if p.narrow(candidate) {
		err = p.search(candidate, h)
	}
	if known != nil {
		known[candidate.handle] = *h
	}
	return err
}

// narrow sets likely for a part, and reports whether any key is.
func (p *probe) narrow(candidate Part) bool {
	copy(p.likely, p.missing)
	for i, id := range p.columns {
		lo, hi, ok := candidate.Bounds(id)
		switch v := p.keys[i]; {
		case !ok:
			return false
		case v.Class() == types.IntegerClass:
			v.KeepBetween(p.likely, lo.Int(), hi.Int())
		case i == 0:
			for row := range p.likely.All() {
				if vector.CompareValue(v, row, lo) < 0 || vector.CompareValue(v, row, hi) > 0 {
					p.likely.Clear(row)
				}
			}
		}
	}
	return p.likely.Any()
}

func (p *probe) search(candidate Part, h *hit) error {
	keys, err := candidate.keys(p.columns)
	if err != nil {
		return err
	}
	if hashesKeys(p.def) && slices.Equal(p.columns, p.def.Key) {
		return p.searchIndex(candidate, keys, h)
	}
	sorted := key.Sorted{Keys: keys}
	if sorted.Order, err = candidate.Order(p.columns); err != nil {
		return err
	}
	first := 0
	for position := range p.likely.All() {
		first = sorted.Search(p.keys, position, first)
		// Deleted rows may have the key too.
		for place := first; sorted.Has(place, p.keys, position); place++ {
			if p.take(candidate, h, position, sorted.Row(place)) {
				break
			}
		}
	}
	return nil
}

func (p *probe) searchIndex(candidate Part, keys key.Columns, h *hit) error {
	index, err := candidate.keyIndex(keys)
	if err != nil {
		return err
	}
	if p.hashes == nil {
		p.hashes = make([]uint64, p.keys.Len())
		for from, hashes := range p.keys.Hashes() {
			copy(p.hashes[from:], hashes)
		}
	}
	for position := range p.likely.All() {
		if row, found := index.Find(keys, p.keys, position, p.hashes[position]); found {
			p.take(candidate, h, position, row)
		}
	}
	return nil
}

// take adds a row to a hit, if it is live, and reports whether its key is done with.
func (p *probe) take(candidate Part, h *hit, position, row int) bool {
	if candidate.deleted.Has(row) || p.taken != nil && p.taken.Has(row) {
		return false
	}
	h.probes, h.rows = append(h.probes, uint32(position)), append(h.rows, uint32(row))
	if p.taken != nil {
		p.taken.Set(row)
		return false
	}
	p.missing.Clear(position)
	return true
}

// fetch returns a column's values in the rows of hits, one hit after the other.
func (t *Table) fetch(hits []hit, id catalog.ColumnID) (*vector.Vector, error) {
	joined := vector.New(classOf(t.def, id), nil)
	view := vector.New(joined.Class(), nil)
	for _, h := range hits {
		p := t.runs[h.run].Parts[h.part]
		if id == catalog.RowID {
			for _, row := range h.rows {
				joined.AppendInt(p.rowID(int(row)))
			}
			continue
		}
		values, err := p.values(id)
		if err != nil {
			return nil, err
		}
		view.Gather(values, h.rows)
		joined.Append(view)
	}
	return joined, nil
}

// keyIndex returns the index of a part whose key columns are given.
func (p *part) keyIndex(keys key.Columns) (key.Index, error) {
	if p.file != nil {
		slots, err := p.hashed.Get()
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
