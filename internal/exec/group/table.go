// Package group owns the numbering of distinct keys, for aggregates, DISTINCT
// and partitioned limits, and the hashing that joins share with them.
//
// A table codes each key column as integers, and packs a row's codes into as
// few words as the ranges seen so far allow. If the one word has a small range
// it indexes an array; otherwise the words are hashed. When a range grows, the
// stored keys are packed again.
package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Table numbers distinct keys from zero, in order of first appearance. NULL is
// a key like any other.
type Table struct {
	arena  *memory.Arena
	keys   []key
	layout layout
	index  index
	groups int

	packed        []memory.Buffer[uint64]
	words         [][]uint64
	found         Groups
	dicts         []*vector.Dictionary
	runs          runFinder
	tags          tagging
	listed, fresh vector.Selection
	expected      int
}

// NewTable returns a table for keys of the given classes. It must be reset
// before each use.
func NewTable(classes []types.Class, arena *memory.Arena) *Table {
	t := &Table{arena: arena, keys: make([]key, len(classes)), dicts: make([]*vector.Dictionary, len(classes))}
	for i, class := range classes {
		t.keys[i].class = class
		t.keys[i].scratch.Init(types.IntegerClass, nil)
		t.keys[i].picked.Init(types.IntegerClass, nil)
	}
	t.index.arena = arena
	return t
}

// NewSet returns a table that tells only which rows are new, not their groups.
func NewSet(classes []types.Class, arena *memory.Arena) *Table {
	t := NewTable(classes, arena)
	t.index.isSet = true
	return t
}

// Reset empties the table. It will be laid out for about so many groups.
func (t *Table) Reset(expected int) {
	t.groups, t.layout, t.expected, t.index.least = 0, layout{}, expected, 0
	for i := range t.keys {
		t.keys[i].reset(t.arena)
	}
}

// Free gives the table's memory back, texts that Keys has shown included.
func (t *Table) Free() {
	t.index.free()
	for i := range t.keys {
		t.keys[i].stored.Free()
		t.keys[i].texts.free()
	}
}

// Size returns about how many bytes the table holds.
func (t *Table) Size() int {
	size := t.index.size()
	for i := range t.keys {
		k := &t.keys[i]
		size += k.stored.Size() + k.texts.texts.Size() + 8*len(k.texts.index.Items)
	}
	return size
}

// Hashed returns how many keys and texts the table finds by their hashes.
func (t *Table) Hashed() (n int) {
	if !t.index.isArray {
		n = t.groups
	}
	for i := range t.keys {
		n = max(n, t.keys[i].texts.texts.Len())
	}
	return n
}

// Reserve makes an empty table ready for about so many groups, which are sure to come.
func (t *Table) Reserve(groups int) { t.index.least = groups }

// Len returns the number of groups.
func (t *Table) Len() int { return t.groups }

// Suits reports whether the table can take some keys without hashing the texts that it has.
func (t *Table) Suits(keys []*vector.Vector) bool {
	for i := range t.keys {
		if dict := t.keys[i].borrowed; dict != nil && keys[i].Dictionary() != dict {
			return false
		}
	}
	return true
}

// Add finds or makes the group of each row of a block. The result is valid
// until the next call.
func (t *Table) Add(keys *vector.Batch) *Groups {
	if len(t.keys) == 0 {
		return t.addToOnly(keys.Rows)
	}
	if !t.code(keys) || t.index.isOutgrown(t.layout, t.groups+keys.Rows) {
		t.repack(keys)
	}
	g := &t.found
	g.Reset(keys.Rows)
	var fresh []uint32
	if heads := t.runs.heads(t.keys, keys.Rows); heads != nil {
		ids := t.listed.Make(len(heads))
		fresh = t.addListed(heads, ids)
		g.SetRuns(heads, ids)
	} else if t.suitsTags(keys.Rows) {
		fresh = t.addTagged(g)
	} else {
		fresh = t.index.add(t.pack(keys.Rows), keys.Rows, t.groups, g.MakeIDs(), t.fresh.Make(keys.Rows)[:0])
	}
	if len(fresh) > 0 {
		for i := range t.keys {
			t.keys[i].store(keys.Columns[i], fresh)
		}
	}
	t.groups += len(fresh)
	g.Fresh, g.Total = fresh, t.groups
	return g
}

// addListed fills ids with the groups of some of the block's rows, and returns those that start one.
func (t *Table) addListed(rows, ids []uint32) (fresh []uint32) {
	t.clearWords(len(rows))
	for i := range t.keys {
		t.keys[i].packListed(t.words, rows)
	}
	fresh = t.index.add(t.words, len(rows), t.groups, ids, t.fresh.Make(len(rows))[:0])
	kernel.Gather(fresh, rows, fresh)
	return fresh
}

// addToOnly puts rows that have no key in the one group.
func (t *Table) addToOnly(rows int) *Groups {
	g := &t.found
	g.Reset(rows)
	g.Runs = append(g.Runs, Run{To: rows})
	g.Fresh = append(t.fresh.Make(1)[:0], 0)[t.groups:]
	g.Total, t.groups = 1, 1
	return g
}

// code codes a block's keys, and reports whether the layout holds them.
func (t *Table) code(keys *vector.Batch) bool {
	held := t.layout.words > 0
	for i := range t.keys {
		k := &t.keys[i]
		if !k.admit(keys.Columns[i]) {
			held = false
			t.eachStored(func(from, to int) {
				t.codeStored(k, from, to)
				k.cover()
			})
		}
		k.code(keys.Columns[i])
		held = k.cover() && held
	}
	return held
}

// repack lays the fields out afresh, and indexes the stored keys again.
func (t *Table) repack(keys *vector.Batch) {
	t.layout = layout{words: 1}
	for i := range t.keys {
		t.layout.place(&t.keys[i].value)
		t.layout.place(&t.keys[i].null)
	}
	t.tags.forget()
	t.index.reset(t.layout, t.groups+keys.Rows, t.expected)
	if t.groups == 0 {
		return
	}
	t.eachStored(func(from, to int) {
		for i := range t.keys {
			t.codeStored(&t.keys[i], from, to)
		}
		t.index.add(t.pack(to-from), to-from, from, t.listed.Make(to-from), t.fresh.Make(to - from)[:0])
	})
	for i := range t.keys {
		t.keys[i].code(keys.Columns[i])
	}
}

func (t *Table) eachStored(visit func(from, to int)) {
	for from := 0; from < t.groups; from += vector.BlockRows {
		visit(from, min(from+vector.BlockRows, t.groups))
	}
}

func (t *Table) codeStored(k *key, from, to int) {
	k.gathered.Slice(&k.stored, from, to)
	k.code(&k.gathered)
}

// pack returns the words of the current codes, word by word.
func (t *Table) pack(rows int) [][]uint64 {
	t.clearWords(rows)
	for i := range t.keys {
		t.keys[i].pack(t.words, t.keys[i].codes)
	}
	return t.words
}

func (t *Table) clearWords(rows int) {
	for len(t.packed) < t.layout.words {
		t.packed = append(t.packed, memory.Buffer[uint64]{})
	}
	t.words = t.words[:0]
	for i := range t.layout.words {
		t.words = append(t.words, t.packed[i].Zeroed(nil, rows))
	}
}

// Seal ends the adding, so that Keys may be called, also concurrently.
func (t *Table) Seal() {
	t.index.free()
	for i := range t.keys {
		if k := &t.keys[i]; k.borrowed != nil {
			t.dicts[i] = k.borrowed
		} else if k.class == types.TextClass {
			k.texts.index.Free()
			t.dicts[i] = vector.NewDictionary(&k.texts.texts, false)
		}
	}
}

// Keys makes out views of the keys of the groups from from up to to.
func (t *Table) Keys(out []*vector.Vector, from, to int) {
	for i := range t.keys {
		out[i].Slice(&t.keys[i].stored, from, to)
		if t.dicts[i] != nil {
			out[i].SetDictionary(t.dicts[i])
		}
	}
}
