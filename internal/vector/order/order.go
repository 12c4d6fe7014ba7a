// Package order owns sorting: it finds the permutation that puts the rows of
// some vectors in the order of vector.Compare.
//
// The keys of a row are read as one string of bits. A word holds as many of
// them as fit above the row's number, so sorting plain words is stable. Rows
// whose words tie are sorted again by the bits that follow.
package order

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/vector"
)

// fewRows is the most rows that are quicker to compare than to pack.
const fewRows = 4

// checkRows is how many rows are packed or compared between two checks.
const checkRows = 1 << 14

// viewCost is how many rows a comparison of values of any length counts as.
const viewCost = 64

// Key is one column of an order. NullsFirst does not depend on Descending.
type Key struct {
	Values     *vector.Vector
	Descending bool
	NullsFirst bool
}

// Sorter keeps the scratch memory of sorts, 16 bytes a row. The zero Sorter is
// ready, and uses the heap.
type Sorter struct {
	Arena *memory.Arena
	// Check, unless nil, is called now and then, and may end a long sort by panicking.
	Check func()

	keys      []Key
	fields    []field
	rowBits   int
	wasSorted bool
	// work counts the rows handled since the last check.
	work int

	// spare has room for as many words as are being sorted.
	spare                     []uint64
	words, spareWords, values memory.Buffer[uint64]
	rows, counts              memory.Buffer[uint32]
}

// Sort returns the row numbers in the order of keys, with equal rows as they
// came. There is at least one key, and all have the same length, under 1<<32.
// The keys are only read. The result is valid until the sorter's next use.
func (s *Sorter) Sort(keys []Key) []uint32 {
	words := s.begin(keys)
	s.sort(words, cursor{})
	return s.end(words)
}

// begin returns a word for each row.
func (s *Sorter) begin(keys []Key) []uint64 {
	n := keys[0].Values.Len()
	s.keys, s.rowBits = append(s.keys[:0], keys...), bits.Len(uint(n))
	s.describe()
	s.makeRoom(s.spareWords.Make(s.Arena, n))
	words := s.words.Make(s.Arena, n)
	for from := 0; from < n; from += checkRows {
		piece := words[from:min(from+checkRows, n)]
		for i := range piece {
			piece[i] = uint64(from + i)
		}
		s.count(len(piece))
	}
	return words
}

func (s *Sorter) makeRoom(spare []uint64) {
	s.spare = spare
	s.counts.Make(s.Arena, countsFor(len(spare)))
	s.rows.Make(s.Arena, min(len(spare), packRows))
	s.values.Make(s.Arena, min(len(spare), packRows))
}

// end returns the rows of the sorted words.
func (s *Sorter) end(words []uint64) []uint32 {
	clear(s.keys)
	clear(s.fields)
	rows := memory.Cast[uint32](s.spare)[:len(words)]
	var moved uint32
	for i, word := range words {
		rows[i] = s.row(word)
		moved |= rows[i] ^ uint32(i)
	}
	s.wasSorted = moved == 0
	return rows
}

// WasSorted reports whether the last Sort left every row in its place.
func (s *Sorter) WasSorted() bool { return s.wasSorted }

// Free gives the sorter's slabs back. It can be used again.
func (s *Sorter) Free() {
	s.words.Free()
	s.spareWords.Free()
	s.counts.Free()
}

func (s *Sorter) row(word uint64) uint32 { return uint32(word & (1<<(s.rowBits&63) - 1)) }

func (s *Sorter) packed(word uint64) uint64 { return word >> (s.rowBits & 63) }

// sort orders words whose rows ascend, and are equal in all bits before at.
func (s *Sorter) sort(words []uint64, at cursor) {
	for at.field < len(s.fields) {
		if f := &s.fields[at.field]; len(words) <= fewRows || f.kind == opaqueField {
			s.sortByComparing(words, s.keys[f.key:])
			return
		}
		next, textBytes := s.pack(words, at)
		s.sortWords(words, s.spare, s.counts.Items())
		if next.field == len(s.fields) {
			return
		}
		packed := s.packed(words[0])
		if packed != s.packed(words[len(words)-1]) {
			s.sortTies(words, next, textBytes)
			return
		}
		// All rows tie, as long equal texts do at each piece, so the stack must not grow.
		at = s.afterText(next, textBytes, packed)
	}
}

func (s *Sorter) count(rows int) {
	if s.work += rows; s.work >= checkRows && s.Check != nil {
		s.work = 0
		s.Check()
	}
}

// sortTies goes on with each stretch of equal words, given what pack returned.
func (s *Sorter) sortTies(words []uint64, next cursor, textBytes int) {
	shift := s.rowBits & 63
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		packed := words[start] >> shift
		for end < len(words) && words[end]>>shift == packed {
			end++
		}
		if end-start > 1 {
			s.sort(words[start:end], s.afterText(next, textBytes, packed))
		}
	}
}

func (s *Sorter) sortByComparing(words []uint64, keys []Key) {
	cost := 1
	if keys[0].Values.Layout() == vector.Views {
		cost = viewCost
	}
	slices.SortFunc(words, func(a, b uint64) int {
		s.count(cost)
		i, j := int(s.row(a)), int(s.row(b))
		for _, key := range keys {
			if order := key.compare(i, j); order != 0 {
				return order
			}
		}
		return cmp.Compare(i, j)
	})
}

func (k Key) compare(i, j int) int {
	reversed := k.Descending
	if k.Values.IsNull(i) || k.Values.IsNull(j) {
		reversed = k.NullsFirst
	}
	if reversed {
		i, j = j, i
	}
	return vector.Compare(k.Values, i, k.Values, j)
}
