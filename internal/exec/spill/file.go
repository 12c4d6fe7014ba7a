// Package spill owns the scratch files in which operators keep rows that do
// not fit in memory. A file has no name once it is open, so it goes with its
// statement, or with the process.
package spill

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
)

// File is the scratch file of one execution, made when first written. It is
// safe for concurrent use.
type File struct {
	// Dir is nil where there is nowhere to spill.
	Dir *Dir

	mu   sync.Mutex
	file *os.File
	size atomic.Int64
	// reserved is what counts against the limit of Dir.
	reserved atomic.Int64
}

// Extent is the place of one block.
type Extent struct {
	offset int64
	Size   int
	// held is the block itself, if it has stayed in memory.
	held []uint64
}

func (f *File) open() (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file != nil {
		return f.file, nil
	}
	file, err := os.CreateTemp(f.Dir.Path, "")
	if err != nil {
		return nil, err
	}
	f.file = file
	return file, os.Remove(file.Name())
}

// Write adds a block, if the limit of Dir has room for it.
func (f *File) Write(block []byte) (Extent, error) {
	if err := f.Dir.reserve(int64(len(block))); err != nil {
		return Extent{}, err
	}
	f.reserved.Add(int64(len(block)))
	return f.add(block)
}

func (f *File) add(block []byte) (Extent, error) {
	at := Extent{offset: f.size.Add(int64(len(block))) - int64(len(block)), Size: len(block)}
	file, err := f.open()
	if err == nil {
		_, err = file.WriteAt(block, at.offset)
	}
	return at, blob.Error("write", f.Dir.Path, err)
}

// Read fills block with one that was written.
func (f *File) Read(block []byte, at Extent) error {
	file, err := f.open()
	if err == nil {
		_, err = file.ReadAt(block, at.offset)
	}
	return blob.Error("read", f.Dir.Path, err)
}

// Close drops all that was written. The file can then be used again.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close() // Nothing in it is wanted any more.
		f.file = nil
	}
	if f.size.Load() > 0 {
		f.size.Store(0)
		f.Dir.held.Add(-f.reserved.Swap(0))
	}
}
