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
	texts vector.Vector
	index Slots

	// numbers holds, for each code of the dictionary last seen, one more than
	// its text's number, or zero if no row has had it yet.
	dict    uint64
	numbers memory.Buffer[int32]
	// isSame says that each of those codes is its text's number.
	isSame bool
}

func (t *interner) reset(arena *memory.Arena) {
	t.arena, t.dict = arena, 0
	t.texts.Init(types.TextClass, arena)
	t.index.Reset(arena, 0)
}

func (t *interner) free() {
	t.texts.Free()
	t.index.Free()
	t.numbers.Free()
}

// number returns the number of a text, which is added if it is new.
func (t *interner) number(view *vector.View, bytes []byte) int32 {
	hash := hashText(view, bytes)
	slots := t.index.Items
	for i := hash >> t.index.Shift; ; i = (i + 1) & uint64(len(slots)-1) {
		slot := slots[i]
		if slot == 0 {
			t.texts.AppendText(view.Text(bytes))
			slots[i] = hash&Tag | uint64(t.texts.Len())
			t.index.Reserve(t.arena, t.texts.Len())
			return int32(t.texts.Len() - 1)
		}
		if (slot^hash)&Tag == 0 {
			if n := int32(slot) - 1; vector.Data[vector.View](&t.texts)[n].Equal(t.texts.Bytes(), view, bytes) {
				return n
			}
		}
	}
}

// maxEagerEntries is the size of a dictionary that is numbered all at once, in
// the hope that its codes can serve as they are.
const maxEagerEntries = 128

// numberAll makes out the number of each row's text.
func (t *interner) numberAll(out, v *vector.Vector) {
	dict := v.Dictionary()
	if dict == nil || dict.ID != t.dict && dict.Entries.Len() > 1024*v.Len() {
		dst, bytes := vector.Make[int32](out, v.Len()), v.Bytes()
		for row := range dst {
			dst[row] = t.number(v.View(row), bytes)
		}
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
	for code := 0; t.isSame && code < len(numbers); code++ {
		t.isSame = t.number(dict.Entries.View(code), dict.Entries.Bytes()) == int32(code)
	}
}

func numberCodes[Code kernel.Integer](t *interner, dst []int32, codes []Code, entries *vector.Vector) {
	numbers := t.numbers.Items()
	dst = dst[:len(codes)]
	for row, code := range codes {
		n := numbers[code]
		if n == 0 {
			n = t.number(entries.View(int(code)), entries.Bytes()) + 1
			numbers[code] = n
		}
		dst[row] = n - 1
	}
}
