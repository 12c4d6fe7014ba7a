// Package memory owns the memory that grows with the data: pointer-free slabs
// outside the Go heap, counted against one limit and freed explicitly.
//
// Go cannot recover from an exhausted heap, so a request past the limit panics
// with a *pgerr.Error, which pgerr.Recover turns into the statement's error.
package memory

import (
	"math/bits"
	"sync"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// poison fills freed slabs in tests, so that a use after free gives nonsense.
const poison = 0xDB

// Pool is the memory of one process. It keeps some freed slabs, since touching
// fresh pages costs more than most operators do.
type Pool struct {
	limit int64

	mu     sync.Mutex
	used   int64
	spared int64
	spare  map[int][][]byte // By size.
}

// NewPool returns a pool that never holds more than limit bytes.
func NewPool(limit int64) *Pool { return &Pool{limit: limit, spare: map[int][][]byte{}} }

// Limit returns the most bytes that the pool gives out.
func (p *Pool) Limit() int64 { return p.limit }

// Used returns the bytes given out now.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// Close returns the spare slabs to the system.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trim(0)
}

// slabSize rounds n up to a power of two, or to one and a half times one.
func slabSize(n int) int {
	step := 1 << (bits.Len(uint(n-1)) - 2)
	return (n + step - 1) &^ (step - 1)
}

func exhausted(size int, limit int64) *pgerr.Error {
	return pgerr.New(pgerr.OutOfMemory, "out of memory").WithDetail("A request for %d bytes would pass the limit of %d.", size, limit)
}

// take returns a slab, and whether it is known to be zero.
func (p *Pool) take(size int) (slab []byte, zero bool, _ *pgerr.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.used+int64(size) > p.limit {
		return nil, false, exhausted(size, p.limit).WithHint("Narrow the statement, or start the server with a larger --memory.")
	}
	if spare := p.spare[size]; len(spare) > 0 {
		slab, p.spare[size] = spare[len(spare)-1], spare[:len(spare)-1]
		p.spared -= int64(size)
		p.used += int64(size)
		return slab, false, nil
	}
	p.trim(p.limit - p.used - int64(size))
	slab, err := mapSlab(size)
	if err != nil {
		return nil, false, pgerr.New(pgerr.OutOfMemory, "out of memory: %w", err)
	}
	p.used += int64(size)
	return slab, true, nil
}

func (p *Pool) give(slab []byte) {
	if testing.Testing() {
		for i := range slab {
			slab[i] = poison
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used -= int64(len(slab))
	p.spared += int64(len(slab))
	p.spare[len(slab)] = append(p.spare[len(slab)], slab)
	p.trim(p.limit / 8)
}

// trim unmaps spare slabs, largest first, until at most keep bytes are left.
func (p *Pool) trim(keep int64) {
	for p.spared > keep {
		largest := 0
		for size, spare := range p.spare {
			if len(spare) > 0 {
				largest = max(largest, size)
			}
		}
		spare := p.spare[largest]
		unmapSlab(spare[len(spare)-1])
		p.spare[largest] = spare[:len(spare)-1]
		p.spared -= int64(largest)
	}
}
