package plan

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// ColumnSet is an immutable set of columns. The zero value is empty. It is sparse, so
// that its cost does not grow with the columns of the rest of the statement.
type ColumnSet struct {
	// Words ascend, and none is without a bit, so that equal sets have equal words.
	words []setWord
}

// A setWord has a bit for each of the 64 columns from 64*at on.
type setWord struct {
	at   ColumnID
	bits uint64
}

// SetOf returns the set of the given columns.
func SetOf(ids ...ColumnID) ColumnSet { return ColumnSet{}.With(ids...) }

// With returns s with more columns.
func (s ColumnSet) With(ids ...ColumnID) ColumnSet {
	if len(ids) == 0 {
		return s
	}
	s.words = append(make([]setWord, 0, max(len(s.words), 1)), s.words...)
	for _, id := range ids {
		i, found := s.find(id >> 6)
		if !found {
			s.words = slices.Insert(s.words, i, setWord{at: id >> 6})
		}
		s.words[i].bits |= 1 << (id & 63)
	}
	return s
}

// Has reports whether a column is in s.
func (s ColumnSet) Has(id ColumnID) bool { return s.bitsAt(id>>6)&(1<<(id&63)) != 0 }

// Empty reports whether s has no column.
func (s ColumnSet) Empty() bool { return len(s.words) == 0 }

// Len returns the number of columns.
func (s ColumnSet) Len() int {
	n := 0
	for _, w := range s.words {
		n += bits.OnesCount64(w.bits)
	}
	return n
}

// Equal reports whether two sets have the same columns.
func (s ColumnSet) Equal(t ColumnSet) bool { return slices.Equal(s.words, t.words) }

// SubsetOf reports whether t has every column of s.
func (s ColumnSet) SubsetOf(t ColumnSet) bool {
	for _, w := range s.words {
		if w.bits&^t.bitsAt(w.at) != 0 {
			return false
		}
	}
	return true
}

// Intersects reports whether two sets share a column.
func (s ColumnSet) Intersects(t ColumnSet) bool {
	if len(t.words) < len(s.words) {
		s, t = t, s
	}
	for _, w := range s.words {
		if w.bits&t.bitsAt(w.at) != 0 {
			return true
		}
	}
	return false
}

// Union returns the columns of either set.
func (s ColumnSet) Union(t ColumnSet) ColumnSet {
	if t.SubsetOf(s) {
		return s
	}
	if s.SubsetOf(t) {
		return t
	}
	a, b := s.words, t.words
	words := make([]setWord, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0].at, b[0].at) {
		case -1:
			words, a = append(words, a[0]), a[1:]
		case 1:
			words, b = append(words, b[0]), b[1:]
		default:
			words, a, b = append(words, setWord{a[0].at, a[0].bits | b[0].bits}), a[1:], b[1:]
		}
	}
	return ColumnSet{append(append(words, a...), b...)}
}

// Intersect returns the columns of both sets.
func (s ColumnSet) Intersect(t ColumnSet) ColumnSet {
	if len(t.words) < len(s.words) {
		s, t = t, s
	}
	if s.SubsetOf(t) {
		return s
	}
	return s.masked(t, 0)
}

// Minus returns the columns of s that t lacks.
func (s ColumnSet) Minus(t ColumnSet) ColumnSet {
	if !s.Intersects(t) {
		return s
	}
	return s.masked(t, ^uint64(0))
}

// masked keeps the columns whose bits in t are set, once those of flip are inverted.
func (s ColumnSet) masked(t ColumnSet, flip uint64) (kept ColumnSet) {
	for _, w := range s.words {
		if w.bits &= t.bitsAt(w.at) ^ flip; w.bits != 0 {
			kept.words = append(kept.words, w)
		}
	}
	return kept
}

// All yields the columns in ascending order.
func (s ColumnSet) All() iter.Seq[ColumnID] {
	return func(yield func(ColumnID) bool) {
		for _, w := range s.words {
			for ; w.bits != 0; w.bits &= w.bits - 1 {
				if !yield(w.at<<6 + ColumnID(bits.TrailingZeros64(w.bits))) {
					return
				}
			}
		}
	}
}

// List returns the columns in ascending order.
func (s ColumnSet) List() []ColumnID { return slices.Collect(s.All()) }

func (s ColumnSet) bitsAt(at ColumnID) uint64 {
	if i, found := s.find(at); found {
		return s.words[i].bits
	}
	return 0
}

// find returns the place of a word. Unlike slices.BinarySearchFunc, it can be inlined.
func (s ColumnSet) find(at ColumnID) (place int, found bool) {
	for end := len(s.words); place < end; {
		switch middle := (place + end) >> 1; {
		case s.words[middle].at == at:
			return middle, true
		case s.words[middle].at < at:
			place = middle + 1
		default:
			end = middle
		}
	}
	return place, false
}
