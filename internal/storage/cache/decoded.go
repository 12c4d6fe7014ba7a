package cache

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"weak"

	"github.com/terrace/terrace/internal/pgerr"
)

// decoded lets readers share a column that found no room, for as long as one of
// them holds it.
type decoded struct {
	mu     sync.Mutex
	column weak.Pointer[Column]
}

// get offers a column that it has had to decode to place, which returns its copy in a
// file, or nil.
func (d *decoded) get(decode Decoder, place func(*Column) *Column) (*Column, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if column := d.column.Value(); column != nil {
		return column, nil
	}
	values, err := decode()
	if err != nil {
		return nil, err
	}
	column := Encode(values)
	if placed := place(column); placed != nil {
		return placed, nil
	}
	if err := onHeap.admit(column, debug.SetMemoryLimit(-1)); err != nil {
		return nil, err
	}
	d.column = weak.Make(column)
	return column, nil
}

// isUnused reports whether no reader has the column, or is decoding it.
func (d *decoded) isUnused() bool {
	if !d.mu.TryLock() {
		return false
	}
	defer d.mu.Unlock()
	return d.column.Value() == nil
}

// onHeap is one for the process, as the heap and its limit are.
var onHeap heapColumns

// heapColumns counts the columns that found no room in a cache.
type heapColumns struct {
	mu      sync.Mutex
	columns []heapColumn
	bytes   int64
}

type heapColumn struct {
	weak.Pointer[Column]
	bytes int64
}

// admit counts a column, unless readers hold limit bytes of others.
func (h *heapColumns) admit(column *Column, limit int64) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.bytes >= limit || len(h.columns) == cap(h.columns) {
		h.forgetUnused()
	}
	if h.bytes >= limit {
		// Only a collection tells which are still held.
		runtime.GC()
		h.forgetUnused()
	}
	if h.bytes >= limit {
		return pgerr.New(pgerr.OutOfMemory, "out of memory").
			WithDetail("Columns that have no room in the cache take %d bytes, and the limit is %d.", h.bytes, limit).
			WithHint("Make room on the disk of the data directory, or start the server with a larger --memory.")
	}
	bytes := int64(len(column.Bytes()))
	h.columns, h.bytes = append(h.columns, heapColumn{weak.Make(column), bytes}), h.bytes+bytes
	return nil
}

// forgetUnused leaves room for as many again, so that it is seldom needed.
func (h *heapColumns) forgetUnused() {
	h.columns = slices.DeleteFunc(h.columns, func(c heapColumn) bool { return c.Value() == nil })
	h.columns, h.bytes = slices.Grow(h.columns, len(h.columns)), 0
	for _, c := range h.columns {
		h.bytes += c.bytes
	}
}
