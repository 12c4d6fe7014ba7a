package memory

import (
	"github.com/edsrzf/mmap-go"

	"github.com/terrace/terrace/internal/pgerr"
)

func mapSlab(size int) ([]byte, error) {
	slab, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err == nil {
		preferHugePages(slab)
	}
	return slab, err
}

func unmapSlab(slab mmap.MMap) {
	if err := slab.Unmap(); err != nil {
		panic(pgerr.Internal("unmapping a slab: %w", err))
	}
}
