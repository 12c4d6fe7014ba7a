package order

import (
	"encoding/binary"

	"github.com/terrace/terrace/internal/vector"
)

const (
	// packRows is how many rows are packed at a time, within the first cache.
	packRows = 512
	// uncachedRows is where a vector of texts outgrows the caches.
	uncachedRows = 1 << 16
	// A piece of text is some bytes, padded with zeros, and then in lengthBits
	// how many the text had left, counting at most one past the piece.
	lengthBits    = 3
	maxPieceBytes = 1<<lengthBits - 2
)

// cursor is a place in the keys: some bits into a field, or bytes into a text.
type cursor struct{ field, offset int }

// pack fills each word, above its row, with the bits from at on. It returns
// the place after them. If they end in a piece of text, it returns the piece's
// place and size instead, since only some of the texts may go on.
func (s *Sorter) pack(words []uint64, at cursor) (next cursor, pieceBytes int) {
	for i, word := range words {
		words[i] = uint64(s.row(word))
	}
	for room := 64 - s.rowBits; room > 0 && at.field < len(s.fields); {
		f := &s.fields[at.field]
		switch f.kind {
		case opaqueField:
			return at, 0
		case textField:
			pieceBytes = min(max(room-lengthBits, 0)/8, maxPieceBytes)
			if pieceBytes > 0 {
				at.offset += s.sharedBytes(words, f, at.offset)
				s.packText(words, f, at.offset, pieceBytes)
			}
			return at, pieceBytes
		}
		taken := min(room, f.bits-at.offset)
		room, at.offset = room-taken, at.offset+taken
		s.put(words, f, f.bits-at.offset, taken, s.rowBits+room, f.load)
		if at.offset == f.bits {
			at = cursor{field: at.field + 1}
		}
	}
	return at, 0
}

// put copies n bits of what load gives, from bit from, to bit to of the words.
func (s *Sorter) put(words []uint64, f *field, from, n, to int, load func([]uint64, []uint32)) {
	mask, flip := uint64(1)<<n-1, uint64(0)
	if f.reversed {
		flip = mask
	}
	for len(words) > 0 {
		block := words[:min(len(words), packRows)]
		rows, values := s.rows.Items()[:len(block)], s.values.Items()[:len(block)]
		for i, word := range block {
			rows[i] = s.row(word)
		}
		load(values, rows)
		f.hideNulls(values, rows)
		for i, value := range values {
			block[i] |= (value>>(from&63)&mask ^ flip) << (to & 63)
		}
		s.count(len(block))
		words = words[len(block):]
	}
}

// packText puts a piece of each text right above the row.
func (s *Sorter) packText(words []uint64, f *field, offset, pieceBytes int) {
	s.put(words, f, 0, 8*pieceBytes+lengthBits, s.rowBits, func(dst []uint64, rows []uint32) {
		if f.values.Len() >= uncachedRows && f.values.Dictionary() == nil {
			touchTexts(dst, f.values, rows)
		}
		for i, row := range rows {
			text := f.textFrom(row, offset)
			dst[i] = leadingBytes(text)>>((64-8*pieceBytes)&63)<<lengthBits | uint64(min(len(text), pieceBytes+1))
		}
	})
}

// afterText returns where rows that tie in packed go on, given what pack returned.
func (s *Sorter) afterText(at cursor, pieceBytes int, packed uint64) cursor {
	if pieceBytes == 0 {
		return at
	}
	if s.fields[at.field].reversed {
		packed = ^packed
	}
	if int(packed%(1<<lengthBits)) > pieceBytes {
		return cursor{at.field, at.offset + pieceBytes}
	}
	return cursor{field: at.field + 1}
}

// touchTexts brings some texts into the cache. These loops are tight enough for
// their misses to overlap, which the one that reads the texts is not.
func touchTexts(scratch []uint64, v *vector.Vector, rows []uint32) {
	views, bytes := vector.Data[vector.View](v), v.Bytes()
	for i, row := range rows {
		scratch[i] = views[row].Tail
	}
	vector.TouchTexts(scratch, bytes)
}

// sharedBytes returns how many bytes from offset on all the texts have in common.
func (s *Sorter) sharedBytes(words []uint64, f *field, offset int) int {
	// The limit keeps the cost linear where only the last row differs early.
	const limit = 64
	shared := f.textFrom(s.row(words[0]), offset)
	shared = shared[:min(len(shared), limit)]
	for _, word := range words[1:] {
		s.count(1)
		text := f.textFrom(s.row(word), offset)
		for len(text) < len(shared) || text[:len(shared)] != shared {
			shared = shared[:len(shared)-1]
		}
		if shared == "" {
			break
		}
	}
	return len(shared)
}

func (f *field) textFrom(row uint32, offset int) string {
	text := f.values.Text(int(row))
	return text[min(offset, len(text)):]
}

// leadingBytes returns the first eight bytes, the first of them highest.
func leadingBytes(text string) uint64 {
	if len(text) >= 8 {
		return binary.BigEndian.Uint64(vector.BytesOf(text))
	}
	var b uint64
	for i := range len(text) {
		b |= uint64(text[i]) << ((56 - 8*i) & 63)
	}
	return b
}
