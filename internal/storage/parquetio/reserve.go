package parquetio

import "github.com/terrace/terrace/internal/memory"

// leastReserve is what may be on the heap uncounted, as a small memory.Buffer is.
const leastReserve = 64 << 10

// Reserve counts against an arena some memory that has to be on the heap, as that of
// a library does. It holds a slab of that size, whose pages it never touches.
type Reserve struct{ slab memory.Buffer[byte] }

// Cover raises the reserve to at least some bytes. It panics as an arena does.
func (r *Reserve) Cover(arena *memory.Arena, bytes int) {
	if bytes > leastReserve {
		r.raise(arena, bytes)
	}
}

func (r *Reserve) raise(arena *memory.Arena, bytes int) {
	if arena != nil && bytes > len(r.slab.Items()) {
		r.slab.Free()
		r.slab.Make(arena, bytes+bytes/8)
	}
}

// Free ends the reserve.
func (r *Reserve) Free() { r.slab.Free() }
