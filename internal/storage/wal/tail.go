package wal

import (
	"slices"
	"sync"
	"time"
)

// The most that a tail keeps.
const (
	tailBytes   = 1 << 20
	tailObjects = 256
)

// A tail is the latest objects of a log, which spare followers the bucket. It
// empties once the log is idle.
type tail struct {
	mu      sync.Mutex
	objects []object
	bytes   int
	idle    *time.Timer
}

func (t *tail) add(o object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.objects, t.bytes = append(t.objects, o), t.bytes+len(o.bytes)
	old := 0
	for ; t.bytes > tailBytes || len(t.objects)-old > tailObjects; old++ {
		t.bytes -= len(t.objects[old].bytes)
	}
	t.objects = slices.Delete(t.objects, 0, old)
	if t.idle == nil {
		t.idle = time.AfterFunc(idleTime, t.clear)
	} else {
		t.idle.Reset(idleTime)
	}
}

func (t *tail) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.idle != nil {
		t.idle.Stop()
	}
	t.objects, t.bytes = nil, 0
}

func (t *tail) between(after, upTo Position) (found [][]byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.objects) == 0 || after.Number >= upTo.Number || after.Number+1 < t.objects[0].Number {
		return nil
	}
	first := t.objects[0].Number
	for _, o := range t.objects[after.Number+1-first : upTo.Number+1-first] {
		found = append(found, o.bytes)
	}
	return found
}
