package vector

import "encoding/binary"

// keptBytes has, for each length of an inline text, the masks of its view's words.
var keptBytes = func() (masks [InlineBytes + 2]View) {
	for n := range InlineBytes + 1 {
		masks[n] = View{Head: (1<<(8*min(n, 4)) - 1) << 32, Tail: 1<<(8*max(n-4, 0)) - 1}
	}
	masks[InlineBytes+1].Head = masks[InlineBytes].Head
	return masks
}()

// PaddedView is NewView for a text of n bytes at an offset, from which at least
// InlineBytes can be read. It has no branch that depends on the length.
func PaddedView(start *[InlineBytes]byte, n, offset uint32) View {
	kept := &keptBytes[min(n, InlineBytes+1)]
	tail := binary.LittleEndian.Uint64(start[4:]) & kept.Tail
	if n > InlineBytes {
		tail = uint64(offset)
	}
	return View{Head: uint64(n) | binary.LittleEndian.Uint64(start[:])<<32&kept.Head, Tail: tail}
}
