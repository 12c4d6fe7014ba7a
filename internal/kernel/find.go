package kernel

import "encoding/binary"

// Find returns the mask of the bytes of text that are in a set, in the memory
// of dst, which has a bit for each byte.
func Find(dst []uint64, text []byte, set [4]byte) []uint64 {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	// The top bit of each byte of the result tells whether that byte of w is not c.
	differs := func(w uint64, c byte) uint64 {
		w ^= ones * uint64(c)
		return w&low7 + low7 | w
	}
	mask := dst[:words(len(text))]
	done := fastFind(mask, text, set)
	clear(mask[done:])
	i := done * wordRows
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i:])
		found := ^(differs(w, set[0])&differs(w, set[1])&differs(w, set[2])&differs(w, set[3]) | low7)
		// The product gathers the eight top bits in the highest byte.
		mask[i/wordRows] |= found * 0x0002040810204081 >> 56 << (i % wordRows)
	}
	for ; i < len(text); i++ {
		c := text[i]
		mask[i/wordRows] |= bit(c == set[0] || c == set[1] || c == set[2] || c == set[3]) << (i % wordRows)
	}
	return mask
}
