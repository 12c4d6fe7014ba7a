package group

import (
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// interner numbers distinct texts from zero.
type interner struct {
	arena *memory.Arena
	// texts is a view of views and bytes.
	texts vector.Vector
	views memory.Buffer[vector.View]
	bytes memory.Buffer[byte]
	index Slots

	// numbers holds, for each code of the dictionary last seen, one more than
	// its text's number, or zero if no row has had it yet.
	dict    uint64
	numbers memory.Buffer[int32]
	// isSame says that each of those codes is its text's number.
	isSame bool

	hashes, touched memory.Buffer[uint64]
	flat            vector.Vector
	fresh, numbered vector.Selection
}

func (t *interner) reset(arena *memory.Arena) {
	t.arena, t.dict = arena, 0
	t.texts.Init(types.TextClass, nil)
	t.flat.Init(types.TextClass, nil)
	t.index.Reset(arena, 0)
}

func (t *interner) free() {
	t.texts.Reset()
	t.views.Free()
	t.bytes.Free()
	t.index.Free()
	t.numbers.Free()
}

// number fills dst with the numbers of some texts, of which the new ones are added.
func (t *interner) number(dst []int32, from []vector.View, fromBytes []byte) {
	hashes := t.hashes.Make(nil, len(from))
	hashTexts(hashes, from, fromBytes)
	n, used := t.texts.Len(), len(t.texts.Bytes())
	t.index.Reserve(t.arena, n+len(from))
	views, bytes := t.views.Resize(t.arena, n+len(from)), t.bytes.Resize(t.arena, used)
	slots, shift := t.index.Items, t.index.Shift&63
	t.touch(hashes)
	for row, hash := range hashes {
		view := &from[row]
		for i := hash >> shift; ; i = (i + 1) & uint64(len(slots)-1) {
			slot := slots[i]
			if slot == 0 {
				if views[n] = *view; view.Len() > vector.InlineBytes {
					views[n].Tail = uint64(len(bytes))
					bytes = t.bytes.Resize(t.arena, len(bytes)+view.Len())
					copy(bytes[views[n].Tail:], view.Text(fromBytes))
				}
				dst[row] = int32(n)
				n++
				slots[i] = hash&Tag | uint64(n)
				break
			}
			if known := int32(slot) - 1; (slot^hash)&Tag == 0 && views[known].Equal(bytes, view, fromBytes) {
				dst[row] = known
				break
			}
		}
	}
	t.texts.SetRaw(vector.Raw{Class: types.TextClass, Layout: vector.Views, Data: memory.Cast[byte](t.views.Resize(t.arena, n)), Bytes: bytes})
}

// touch brings into the cache the view and the text that each hash is likely to find.
func (t *interner) touch(hashes []uint64) {
	found := t.touched.Make(nil, len(hashes))
	if t.texts.Len() > 0 && t.index.guess(found, hashes) {
		views := t.views.Items()
		for row, number := range found {
			found[row] = views[number].Tail
		}
		vector.TouchTexts(found, t.bytes.Items())
	}
}

// numberFlat is number for the rows of a vector.
func (t *interner) numberFlat(dst []int32, v *vector.Vector) {
	t.flat.Decode(v)
	t.number(dst, vector.Data[vector.View](&t.flat), t.flat.Bytes())
}

// maxEagerEntries is the size of a dictionary that is numbered all at once, in
// the hope that its codes can serve as they are.
const maxEagerEntries = 128

// numberAll makes out the number of each row's text.
func (t *interner) numberAll(out, v *vector.Vector) {
	dict := v.Dictionary()
	if dict == nil || dict.ID != t.dict && dict.Entries.Len() > 1024*v.Len() {
		t.numberFlat(vector.Make[int32](out, v.Len()), v)
		return
	}
	if t.dict != dict.ID {
		t.learn(dict)
	}
	if t.isSame {
		out.SetRaw(vector.Raw{Class: types.IntegerClass, Layout: v.Layout(), Data: v.Raw().Data})
		return
	}
	dst := vector.Make[int32](out, v.Len())
	switch v.Layout() {
	case vector.Int8:
		numberCodes(t, dst, vector.Data[int8](v), dict.Entries)
	case vector.Int16:
		numberCodes(t, dst, vector.Data[int16](v), dict.Entries)
	default:
		numberCodes(t, dst, vector.Data[int32](v), dict.Entries)
	}
}

func (t *interner) learn(dict *vector.Dictionary) {
	numbers := t.numbers.Zeroed(t.arena, dict.Entries.Len())
	t.dict, t.isSame = dict.ID, len(numbers) <= maxEagerEntries
	if !t.isSame {
		return
	}
	t.numberFlat(numbers, dict.Entries)
	for code := range numbers {
		t.isSame = t.isSame && numbers[code] == int32(code)
		numbers[code]++
	}
}

func numberCodes[Code kernel.Integer](t *interner, dst []int32, codes []Code, entries *vector.Vector) {
	numbers, fresh := t.numbers.Items(), t.fresh.Make(len(codes))[:0]
	dst = dst[:len(codes)]
	for row, code := range codes {
		if dst[row] = numbers[code] - 1; dst[row] == -1 {
			fresh, numbers[code] = append(fresh, uint32(code)), -1
		}
	}
	if len(fresh) == 0 {
		return
	}
	numbered := memory.Cast[int32](t.numbered.Make(len(fresh)))
	t.flat.Gather(entries, fresh)
	t.number(numbered, vector.Data[vector.View](&t.flat), entries.Bytes())
	for i, code := range fresh {
		numbers[code] = numbered[i] + 1
	}
	for row, code := range codes {
		dst[row] = numbers[code] - 1
	}
}
