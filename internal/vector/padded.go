package vector

import "encoding/binary"

// PaddedView is NewView for a text of n bytes at an offset, from which at least
// InlineBytes can be read. It has no branch that depends on the length.
func PaddedView(start *[InlineBytes]byte, n, offset uint64) View {
	// The shift leaves nothing of a mask where the text is very short, or is long.
	missing := 8 * (InlineBytes - n)
	head := binary.LittleEndian.Uint64(start[:]) &^ (^uint64(0) << (8 * n))
	tail := binary.LittleEndian.Uint64(start[4:]) & (^uint64(0) >> missing)
	return View{Head: n | head<<32, Tail: tail | offset&uint64(int64(missing)>>63)}
}
