package memory

import "unsafe"

// heapBytes is the largest buffer that stays on the Go heap, uncounted: one
// vector of the widest values. Such a buffer outlives its arena's release,
// which is how a pooled pipeline runs again without allocating.
const heapBytes = 32 << 10

// Buffer is a growable array of T, which must hold no pointer. The zero value
// is empty. A slice of it is valid until it next grows or is freed.
type Buffer[T any] struct {
	slab *slab
	n    int
}

// Items returns the contents.
func (b *Buffer[T]) Items() []T {
	if b.n == 0 || b.slab.bytes == nil {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b.slab.bytes))), b.n)
}

// Make sets the length to n, with arbitrary contents.
func (b *Buffer[T]) Make(a *Arena, n int) []T {
	b.n = 0
	return b.Resize(a, n)
}

// Zeroed sets the length to n, with all items zero.
func (b *Buffer[T]) Zeroed(a *Arena, n int) []T {
	b.n = 0
	return b.Extend(a, n)
}

// Resize sets the length to n and keeps the contents; new items are arbitrary.
func (b *Buffer[T]) Resize(a *Arena, n int) []T {
	if !b.holds(n) {
		b.grow(a, n)
	}
	b.n = n
	return b.Items()
}

// Extend is Resize with the new items zero.
func (b *Buffer[T]) Extend(a *Arena, n int) []T {
	old := len(b.Items())
	zero := !b.holds(n) && b.grow(a, n)
	b.n = n
	items := b.Items()
	if !zero && old < n {
		clear(items[old:])
	}
	return items
}

// Free empties the buffer, and gives its slab back if it has one.
func (b *Buffer[T]) Free() {
	b.n = 0
	if b.slab != nil && b.slab.arena != nil {
		b.slab.arena.free(b.slab)
	}
}

func (b *Buffer[T]) holds(n int) bool {
	return b.slab != nil && n*sizeOf[T]() <= len(b.slab.bytes)
}

// grow moves to room for n items, and reports whether the new room is zero.
func (b *Buffer[T]) grow(a *Arena, n int) bool {
	kept, small := Cast[byte](b.Items()), b.slab
	if small != nil && (small.arena != nil || small.bytes == nil) {
		small = small.small
	}
	if small != nil && len(kept) == 0 && n*sizeOf[T]() <= len(small.bytes) {
		b.slab = small
		return false
	}
	size := max(n*sizeOf[T](), 64)
	if b.slab != nil {
		size = max(size, min(2*len(b.slab.bytes), heapBytes), 2*len(kept))
	}
	var grown *slab
	zero := true
	if a == nil || size <= heapBytes {
		grown = &slab{bytes: Cast[byte](make([]uint64, (size+7)/8))}
	} else {
		grown, zero = a.take(size)
		grown.small = small
	}
	a.move(grown.bytes, kept)
	b.Free()
	b.slab = grown
	return zero
}

// Cast views the memory of s as items of another pointer-free type. It must be
// aligned for that type.
func Cast[To, From any](s []From) []To {
	if len(s) == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[From]()/sizeOf[To]())
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
