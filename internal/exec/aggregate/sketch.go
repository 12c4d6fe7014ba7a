package aggregate

import (
	"encoding/binary"
	"math/bits"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/vector"
)

// An entry is what a sketch needs of a value's hash: its top bits, of which the
// first name a register, and in rankBits its rank, which is never zero.
type entry uint32

const (
	rankBits = 6
	// A sketch starts as a set of entries with firstWords slots, and doubles
	// until it is as large as the registers, which it then becomes.
	firstWords = 4
	denseWords = function.SketchBytes / 4
)

func entryOf(hash uint64) entry {
	// A table's hash is good in its top bits only.
	hash = (hash ^ hash>>32) * 0xD6E8FEB86659FD93
	hash = (hash ^ hash>>32) * 0xD6E8FEB86659FD93
	hash ^= hash >> 32
	rank := bits.TrailingZeros64(hash|1<<(64-function.SketchBits)) + 1
	return entry(hash>>32)>>rankBits<<rankBits | entry(rank)
}

// sketches keeps a HyperLogLog for each group. Each depends only on the set of
// its values, so an estimate does not change with the plan.
type sketches struct {
	arena  *memory.Arena
	places memory.Buffer[place]
	words  memory.Buffer[entry]
	hasher group.Hasher
}

// A place is the words of one sketch.
type place struct {
	at             int
	words, entries uint32
}

func (s *sketches) reset() {
	s.places.Free()
	s.words.Free()
}

func (s *sketches) skip(total int) { s.places.Extend(s.arena, total) }

func (s *sketches) size() int { return 4 * (len(s.words.Items()) + len(s.places.Items())) }

func (s *sketches) digest(g *group.Groups, args []*vector.Vector) error {
	places, hashes := s.places.Extend(s.arena, g.Total), s.hasher.Hash(&vector.Batch{Rows: g.Rows(), Columns: args})
	all := memory.Cast[uint8](s.words.Items())
	for row, id := range g.IDs() {
		if p, e := &places[id], entryOf(hashes[row]); p.words == denseWords {
			e.raise(all[4*p.at:])
		} else {
			s.insert(p, e)
			all = memory.Cast[uint8](s.words.Items())
		}
	}
	return nil
}

func (e entry) raise(registers []uint8) {
	register := &registers[e>>(32-function.SketchBits)]
	*register = max(*register, uint8(e%(1<<rankBits)))
}

func (s *sketches) of(p *place) []entry { return s.words.Items()[p.at:][:p.words] }

func (s *sketches) insert(p *place, e entry) {
	if p.words == 0 {
		s.move(p, firstWords)
	}
	slots := s.of(p)
	if p.words == denseWords {
		e.raise(memory.Cast[uint8](slots))
		return
	}
	slot := uint32(e>>rankBits) & (p.words - 1)
	for slots[slot] != 0 && slots[slot] != e {
		slot = (slot + 1) & (p.words - 1)
	}
	if slots[slot] == e {
		return
	}
	slots[slot] = e
	if p.entries++; 4*p.entries > 3*p.words {
		s.move(p, 2*p.words)
	}
}

// move gives a set of entries more words. Those that it leaves are not used again.
func (s *sketches) move(p *place, words uint32) {
	old := *p
	*p = place{at: len(s.words.Items()), words: words}
	s.words.Extend(s.arena, p.at+int(words))
	for _, e := range s.of(&old) {
		if e != 0 {
			s.insert(p, e)
		}
	}
}

func (s *sketches) add(g *group.Groups, partials *vector.Vector) error {
	places := s.places.Extend(s.arena, g.Total)
	for row, id := range g.IDs() {
		p, other := &places[id], vector.BytesOf(partials.Text(row))
		if len(other) < function.SketchBytes {
			for ; len(other) >= 4; other = other[4:] {
				s.insert(p, entry(binary.LittleEndian.Uint32(other)))
			}
			continue
		}
		if p.words < denseWords {
			s.move(p, denseWords)
		}
		registers := memory.Cast[uint8](s.of(p))
		for i := range registers {
			registers[i] = max(registers[i], other[i])
		}
	}
	return nil
}

func (s *sketches) export(out *vector.Vector, from, to int) error {
	var listed [function.SketchBytes]byte
	out.Reset()
	for _, p := range s.places.Items()[from:to] {
		bytes := memory.Cast[byte](s.of(&p))
		if p.words < denseWords {
			bytes = listed[:0]
			for _, e := range s.of(&p) {
				if e != 0 {
					bytes = binary.LittleEndian.AppendUint32(bytes, uint32(e))
				}
			}
		}
		out.AppendText(vector.Borrow(bytes))
	}
	return nil
}
