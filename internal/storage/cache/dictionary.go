package cache

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/order"
)

const (
	// A dictionary pays if an entry stands for rowsPerEntry rows. A small one
	// always does, since a join repeats the rows of a small table.
	rowsPerEntry    = 4
	smallDictionary = 128
	// Text is taken to be unique if nearly all of its first trialRows rows are.
	trialRows    = 1 << 14
	trialEntries = trialRows * 15 / 16

	recentFactor = 0x9e3779b97f4a7c15
)

// The seeds are random so that no input is slow by design.
var (
	textSeed           = maphash.MakeSeed()
	headSeed, tailSeed = rand.Uint64(), rand.Uint64()
)

// A slot has its entry's hash, which spares a search the texts of other entries.
type slot struct {
	hash  uint32
	entry int32 // one more than its position, or zero
}

// dictionaryBuilder finds the distinct texts of a vector.
type dictionaryBuilder struct {
	// sorted is the result. It points into the bytes of the input.
	sorted []vector.View

	entries []vector.View // in the order in which they came
	// slots is a hash table of entries, and spare the room for its next size.
	slots, spare []slot
	ranks        []int32
	sorter       order.Sorter
	key          vector.Vector
}

// build makes codes the positions in b.sorted of the rows of flat, or reports
// that a dictionary does not pay.
func (b *dictionaryBuilder) build(codes, flat *vector.Vector) bool {
	views, texts := vector.Data[vector.View](flat), flat.Bytes()
	limit := max(len(views)/rowsPerEntry, smallDictionary)
	b.entries, b.slots = b.entries[:0], b.slots[:0]
	b.resize(2 * smallDictionary)
	out := vector.Make[int32](codes, len(views))
	// recent knows views by their bits alone, which spares most rows of a column with few texts the search.
	var recent [256]struct {
		view  vector.View
		entry int32
	}
	for row, view := range views {
		known := &recent[(view.Head^view.Tail*recentFactor)*recentFactor>>56]
		if known.view == view && known.entry != 0 {
			out[row] = known.entry - 1
			continue
		}
		slot := b.find(&views[row], texts)
		known.view, known.entry = view, slot.entry
		if slot.entry != 0 {
			out[row] = slot.entry - 1
			continue
		}
		if len(b.entries) == limit || len(b.entries) == trialEntries && row < trialRows {
			return false
		}
		out[row] = int32(len(b.entries))
		b.entries = append(b.entries, views[row])
		slot.entry = int32(len(b.entries))
		if 2*len(b.entries) > len(b.slots) {
			b.resize(2 * len(b.slots))
		}
	}
	b.sort(out, texts)
	return len(views) > 0
}

// find returns the slot that has the text of view, or the empty one for it.
func (b *dictionaryBuilder) find(view *vector.View, texts []byte) *slot {
	tail := view.Tail
	if view.Len() > vector.InlineBytes {
		tail = maphash.String(textSeed, view.Text(texts))
	}
	hi, lo := bits.Mul64(view.Head^headSeed, tail^tailSeed)
	hash := uint32(kernel.HashOne(hi ^ lo))
	for at := hash; ; at++ {
		s := &b.slots[at&uint32(len(b.slots)-1)]
		if s.entry == 0 {
			s.hash = hash
			return s
		}
		if s.hash == hash && (b.entries[s.entry-1] == *view || b.entries[s.entry-1].Equal(texts, view, texts)) {
			return s
		}
	}
}

// resize moves the slots to a table whose size is a power of two.
func (b *dictionaryBuilder) resize(size int) {
	grown, mask := slices.Grow(b.spare[:0], size)[:size], uint32(size-1)
	clear(grown)
	for _, s := range b.slots {
		if s.entry == 0 {
			continue
		}
		at := s.hash & mask
		for grown[at].entry != 0 {
			at = (at + 1) & mask
		}
		grown[at] = s
	}
	b.slots, b.spare = grown, b.slots
}

// sort fills b.sorted, and renumbers the codes to match.
func (b *dictionaryBuilder) sort(codes []int32, texts []byte) {
	b.key.SetRaw(vector.Raw{Class: types.TextClass, Layout: vector.Views, Data: memory.Cast[byte](b.entries), Bytes: texts})
	b.sorted = b.sorted[:0]
	b.ranks = slices.Grow(b.ranks[:0], len(b.entries))[:len(b.entries)]
	for rank, entry := range b.sorter.Sort([]order.Key{{Values: &b.key}}) {
		b.sorted = append(b.sorted, b.entries[entry])
		b.ranks[entry] = int32(rank)
	}
	b.key.Reset()
	for row, code := range codes {
		codes[row] = b.ranks[code]
	}
}
