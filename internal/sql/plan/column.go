package plan

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/terrace/terrace/internal/types"
)

// ColumnID identifies a column within a statement. Exactly one operator
// defines each, and zero is no column.
type ColumnID int32

// ColumnInfo describes a column of a plan.
type ColumnInfo struct {
	// Table and Name are for EXPLAIN and messages; either may be empty.
	Table, Name string
	Type        types.Type
}

// Columns hands out a statement's column ids. The zero value is ready.
type Columns struct{ infos []ColumnInfo }

// Add defines a new column.
func (c *Columns) Add(info ColumnInfo) ColumnID {
	c.infos = append(c.infos, info)
	return ColumnID(len(c.infos))
}

// Info describes a column.
func (c *Columns) Info(id ColumnID) ColumnInfo { return c.infos[id-1] }

// Type returns a column's type.
func (c *Columns) Type(id ColumnID) types.Type { return c.infos[id-1].Type }

// Len returns how many columns there are.
func (c *Columns) Len() int { return len(c.infos) }

// Ref returns an expression that reads a column.
func (c *Columns) Ref(id ColumnID) *Column { return &Column{ID: id, Of: c.Type(id)} }

// ColumnSet is an immutable set of columns. The zero value is empty.
type ColumnSet struct {
	// The last word is never zero, so that equal sets have equal words.
	words []uint64
}

// SetOf returns the set of the given columns.
func SetOf(ids ...ColumnID) ColumnSet { return ColumnSet{}.With(ids...) }

// With returns s with more columns.
func (s ColumnSet) With(ids ...ColumnID) ColumnSet {
	if len(ids) == 0 {
		return s
	}
	words := make([]uint64, max(len(s.words), int(slices.Max(ids))/64+1))
	copy(words, s.words)
	for _, id := range ids {
		words[id/64] |= 1 << (id % 64)
	}
	return ColumnSet{words}
}

// Has reports whether a column is in s.
func (s ColumnSet) Has(id ColumnID) bool { return s.word(int(id/64))&(1<<(id%64)) != 0 }

// Empty reports whether s has no column.
func (s ColumnSet) Empty() bool { return len(s.words) == 0 }

// Len returns the number of columns.
func (s ColumnSet) Len() int {
	n := 0
	for _, w := range s.words {
		n += bits.OnesCount64(w)
	}
	return n
}

// Equal reports whether two sets have the same columns.
func (s ColumnSet) Equal(t ColumnSet) bool { return slices.Equal(s.words, t.words) }

// SubsetOf reports whether t has every column of s.
func (s ColumnSet) SubsetOf(t ColumnSet) bool {
	for i, w := range s.words {
		if w&^t.word(i) != 0 {
			return false
		}
	}
	return true
}

// Intersects reports whether two sets share a column.
func (s ColumnSet) Intersects(t ColumnSet) bool {
	for i, w := range s.words {
		if w&t.word(i) != 0 {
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
	return s.combine(t, func(a, b uint64) uint64 { return a | b })
}

// Intersect returns the columns of both sets.
func (s ColumnSet) Intersect(t ColumnSet) ColumnSet {
	if s.SubsetOf(t) {
		return s
	}
	return s.combine(t, func(a, b uint64) uint64 { return a & b })
}

// Minus returns the columns of s that t lacks.
func (s ColumnSet) Minus(t ColumnSet) ColumnSet {
	if !s.Intersects(t) {
		return s
	}
	return s.combine(t, func(a, b uint64) uint64 { return a &^ b })
}

// All yields the columns in ascending order.
func (s ColumnSet) All() iter.Seq[ColumnID] {
	return func(yield func(ColumnID) bool) {
		for i, w := range s.words {
			for ; w != 0; w &= w - 1 {
				if !yield(ColumnID(i*64 + bits.TrailingZeros64(w))) {
					return
				}
			}
		}
	}
}

// List returns the columns in ascending order.
func (s ColumnSet) List() []ColumnID { return slices.Collect(s.All()) }

func (s ColumnSet) word(i int) uint64 {
	if i < len(s.words) {
		return s.words[i]
	}
	return 0
}

func (s ColumnSet) combine(t ColumnSet, op func(a, b uint64) uint64) ColumnSet {
	words := make([]uint64, max(len(s.words), len(t.words)))
	for i := range words {
		words[i] = op(s.word(i), t.word(i))
	}
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return ColumnSet{words}
}
