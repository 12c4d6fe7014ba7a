package group

import (
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// key is one column of a table. It codes values as integers that are equal
// exactly if the values are.
type key struct {
	class types.Class
	// stored holds each group's value, or for text its number.
	stored vector.Vector
	texts  interner
	// borrowed, unless nil, is the one dictionary of all texts, whose codes are their numbers.
	borrowed *vector.Dictionary
	// Numerics are their own codes while they have one scale and fit 64 bits.
	// After that they are irregular, and numbered as intervals are.
	scale     int32
	irregular bool

	// value and null place the code and the NULL flag in the packed words.
	value, null field
	// codes is the block being looked up.
	codes    *vector.Vector
	scratch  vector.Vector
	picked   vector.Vector
	gathered vector.Vector
	forms    vector.Vector
	form     []byte
}

func (k *key) reset(arena *memory.Arena) {
	k.irregular, k.value, k.null, k.borrowed = false, field{}, field{}, nil
	stored := k.class
	if k.class == types.TextClass {
		stored = types.IntegerClass
	}
	if k.class != types.IntegerClass && k.class != types.FloatClass {
		k.texts.reset(arena)
	}
	k.stored.Init(stored, arena)
	k.gathered.Init(stored, nil)
}

// admit reports whether the codes given so far still hold with v among the values.
func (k *key) admit(v *vector.Vector) bool {
	if k.class == types.TextClass {
		return k.admitTexts(v.Dictionary())
	}
	if k.class != types.DecimalClass || k.irregular {
		return true
	}
	if k.stored.Len() == 0 {
		k.scale = v.Scale()
	}
	if k.irregular = !v.Layout().IsInt() || v.Scale() != k.scale; k.irregular {
		k.value = field{}
	}
	return !k.irregular
}

// admitTexts borrows a first dictionary that is large. If other texts come, it numbers
// the entries that have been used.
func (k *key) admitTexts(dict *vector.Dictionary) bool {
	if k.stored.Len() == 0 && dict != nil && dict.Sorted && dict.Entries.Len() > maxEagerEntries {
		k.borrowed = dict
	}
	if k.borrowed == nil || k.borrowed == dict {
		return true
	}
	numbers := vector.New(types.IntegerClass, k.stored.Arena())
	texts := vector.New(types.TextClass, nil)
	for from := 0; from < k.stored.Len(); from += vector.BlockRows {
		texts.Slice(&k.stored, from, min(from+vector.BlockRows, k.stored.Len()))
		texts.SetDictionary(k.borrowed)
		k.texts.numberFlat(vector.Make[int32](&k.scratch, texts.Len()), texts)
		k.scratch.AddNulls(texts.Nulls())
		numbers.Append(&k.scratch)
	}
	k.stored.Free()
	k.stored, k.borrowed, k.value = *numbers, nil, field{}
	return false
}

// code sets codes to those of v, which may be a slice of the stored values.
func (k *key) code(v *vector.Vector) {
	switch {
	case v.Class() == types.IntegerClass, k.class == types.DecimalClass && !k.irregular:
		k.codes = v
		return
	case k.class == types.FloatClass:
		codes := vector.Make[int64](&k.scratch, v.Len())
		for row, f := range vector.Data[float64](v) {
			codes[row] = vector.FloatOrder(f)
		}
	case k.borrowed != nil:
		k.scratch.SetRaw(vector.Raw{Class: types.IntegerClass, Layout: v.Layout(), Data: v.Raw().Data})
		k.scratch.SetBounds(0, int64(k.borrowed.Entries.Len()-1))
	case k.class == types.TextClass:
		k.texts.numberAll(&k.scratch, v)
		k.scratch.SetBounds(0, int64(k.texts.texts.Len()-1))
	default:
		k.forms.Init(types.TextClass, nil)
		for row := range v.Len() {
			if k.form = k.form[:0]; !v.IsNull(row) {
				k.form = appendCanonical(k.form, v, row)
			}
			k.forms.AppendText(vector.Borrow(k.form))
		}
		k.texts.numberFlat(vector.Make[int32](&k.scratch, v.Len()), &k.forms)
	}
	k.scratch.AddNulls(v.Nulls())
	k.codes = &k.scratch
}

// cover widens the key's fields to the current codes, and reports whether they
// already held them.
func (k *key) cover() bool {
	held := k.value.cover(k.codes.Bounds())
	if k.codes.Nulls() != nil {
		held = k.null.cover(0, 1) && held
	}
	return held
}

// pack adds codes to the words of their rows.
func (k *key) pack(words [][]uint64, codes *vector.Vector) {
	k.value.pack(words, codes)
	for row := range codes.Nulls().All() {
		words[k.value.word][row] -= uint64(codes.Int(row)-k.value.lo) * k.value.stride
		words[k.null.word][row] += k.null.stride
	}
}

// packListed is pack for some rows of the current codes.
func (k *key) packListed(words [][]uint64, rows []uint32) {
	k.picked.Gather(k.codes, rows)
	k.pack(words, &k.picked)
}

// store keeps the given rows of v, whose codes are current, as new groups.
func (k *key) store(v *vector.Vector, rows []uint32) {
	if k.class == types.TextClass {
		v = k.codes
	}
	if len(rows) < v.Len() {
		k.gathered.Gather(v, rows)
		v = &k.gathered
	}
	k.stored.Append(v)
}
