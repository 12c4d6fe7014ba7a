package memory

import (
	"context"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
)

// copyBytes is how much of a growing buffer is copied between two looks for a cancel.
const copyBytes = 2 << 20

// Arena is the memory of one statement, or of one operator within it. It is
// safe for concurrent use. A nil *Arena stands for the Go heap.
type Arena struct {
	// Context, unless nil, ends long work on its buffers with a panic once it is cancelled.
	// It points at the statement's, which each fetch from a cursor replaces.
	Context *context.Context

	pool   *Pool
	parent *Arena

	mu         sync.Mutex
	slabs      []*slab
	used, peak int64
	// limit is zero where only those of the parents and the pool hold.
	limit int64
}

// A slab is memory with its owner: an arena, or none on the Go heap.
type slab struct {
	bytes []byte
	arena *Arena
	index int // In arena.slabs.
	// small is the room on the heap that its buffer has outgrown, and goes back to.
	small *slab
}

// NewArena returns an empty arena.
func (p *Pool) NewArena() *Arena { return &Arena{pool: p} }

// Within makes a, which must be empty, draw on parent and count towards it.
// It must be released before parent is.
func (a *Arena) Within(parent *Arena) {
	a.pool, a.parent, a.peak = parent.pool, parent, 0
}

// Peak returns the most bytes that the arena has held at once.
func (a *Arena) Peak() int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.peak
}

// SetLimit caps what the arena and those within it may hold; zero lifts the cap.
// An arena that holds no slab itself can so be the budget of many statements.
func (a *Arena) SetLimit(bytes int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.limit = bytes
}

// Budgets yields the use and the size of each limit that holds for the arena.
func (a *Arena) Budgets(yield func(used, limit int64) bool) {
	if !yield(a.pool.Used(), a.pool.limit) {
		return
	}
	for ; a != nil; a = a.parent {
		a.mu.Lock()
		used, limit := a.used, a.limit
		a.mu.Unlock()
		if limit > 0 && !yield(used, limit) {
			return
		}
	}
}

// Release frees every slab. The buffers that held one are empty afterwards,
// and both they and the arena can be used again.
func (a *Arena) Release() {
	for len(a.slabs) > 0 {
		a.free(a.slabs[len(a.slabs)-1])
	}
}

func (a *Arena) take(n int) (s *slab, zero bool) {
	size := slabSize(n)
	if limit := a.count(size); limit > 0 {
		a.count(-size)
		panic(exhausted(size, limit).WithHint("Narrow the statement, or ask for a higher limit for this database or role."))
	}
	bytes, zero, err := a.pool.take(size)
	if err != nil {
		a.count(-size)
		panic(err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	s = &slab{bytes: bytes, arena: a, index: len(a.slabs)}
	a.slabs = append(a.slabs, s)
	return s, zero
}

// CheckCancel panics if the arena has a Context, and that is cancelled.
func (a *Arena) CheckCancel() {
	if a == nil || a.Context == nil {
		return
	}
	if ctx := *a.Context; ctx != nil && ctx.Err() != nil {
		panic(pgerr.From(context.Cause(ctx)))
	}
}

func (a *Arena) move(dst, src []byte) {
	for ; len(src) > copyBytes; dst, src = dst[copyBytes:], src[copyBytes:] {
		a.CheckCancel()
		copy(dst, src[:copyBytes])
	}
	copy(dst, src)
}

func (a *Arena) free(s *slab) {
	a.mu.Lock()
	last := a.slabs[len(a.slabs)-1]
	a.slabs[s.index], last.index = last, s.index
	a.slabs = a.slabs[:len(a.slabs)-1]
	a.mu.Unlock()

	bytes := s.bytes
	s.bytes, s.arena = nil, nil
	a.count(-len(bytes))
	a.pool.give(bytes)
}

// count adds to the use of the arena and its parents, and returns a limit that
// this passes, or zero.
func (a *Arena) count(delta int) (passed int64) {
	for ; a != nil; a = a.parent {
		a.mu.Lock()
		a.used += int64(delta)
		a.peak = max(a.peak, a.used)
		if a.limit > 0 && a.used > a.limit {
			passed = a.limit
		}
		a.mu.Unlock()
	}
	return passed
}
