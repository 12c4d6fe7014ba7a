package worker

import (
	"sync"

	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/plan/wire"
	"github.com/terrace/terrace/internal/worker/ship"
)

// Sizes are those of the wire form. Decoded, a fragment takes about ten times as much.
const (
	cacheBytes  = 1 << 20
	cachedBytes = cacheBytes / 16
	// pooledBytes is the largest fragment that keeps idle programs, and their buffers.
	pooledBytes = 16 << 10
)

// compiled is a fragment in a worker.
type compiled struct {
	query *plan.Query
	scans *ship.Scans
	// idle holds programs that have run to their end, if isPooled.
	isPooled bool
	idle     sync.Pool
}

func (c *compiled) take(analyze bool) *exec.Program {
	if !analyze {
		if program, ok := c.idle.Get().(*exec.Program); ok {
			return program
		}
	}
	return exec.Compile(c.query, analyze)
}

func (c *compiled) keep(program *exec.Program) {
	if c.isPooled {
		c.idle.Put(program)
	}
}

// actuals returns the wire form of what an analyzed program has done.
func (c *compiled) actuals(program *exec.Program) []byte {
	var list []plan.Actual
	actuals := program.Actuals()
	for node := range c.query.Root.All() {
		list = append(list, *actuals[node])
	}
	return wire.EncodeActuals(list)
}

// fragmentCache finds fragments by their wire form. That comes with each task, so a
// broker need not know what a worker has kept. It evicts at random.
type fragmentCache struct {
	mu      sync.RWMutex
	entries map[fragmentKey]*compiled
	bytes   int
}

type fragmentKey struct {
	database uint64
	encoded  string
}

func (f *fragmentCache) get(database uint64, encoded []byte) (*compiled, error) {
	f.mu.RLock()
	c := f.entries[fragmentKey{database, string(encoded)}]
	f.mu.RUnlock()
	if c != nil {
		return c, nil
	}
	query, err := wire.Decode(encoded)
	if err != nil {
		return nil, err
	}
	c = &compiled{query: query, scans: ship.ScansOf(query.Root), isPooled: len(encoded) <= pooledBytes}
	if len(encoded) <= cachedBytes {
		f.add(fragmentKey{database, string(encoded)}, c)
	}
	return c, nil
}

func (f *fragmentCache) add(key fragmentKey, c *compiled) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.entries == nil {
		f.entries = map[fragmentKey]*compiled{}
	}
	if f.entries[key] != nil {
		return
	}
	f.bytes += len(key.encoded)
	for old := range f.entries {
		if f.bytes <= cacheBytes {
			break
		}
		f.bytes -= len(old.encoded)
		delete(f.entries, old)
	}
	f.entries[key] = c
}
