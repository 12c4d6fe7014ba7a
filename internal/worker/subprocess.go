package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime/metrics"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/s3"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage"
)

const (
	// socketDescriptor is where a subprocess finds its end of the socket pair.
	socketDescriptor = 3
	// exitOverLimit is the status of one that has passed its limit of memory.
	exitOverLimit = 3
	// checkTime is how often it compares the two.
	checkTime = 50 * time.Millisecond
)

// settings is what a subprocess is told, as its argument.
type settings struct {
	Memory                  int64
	Cores                   int
	Eager                   bool
	Spill                   *spill.Dir
	Dir, StoreURL, CacheDir string
}

// RunProcess is the whole life of a subprocess, which must exit when it returns. It
// serves the socket that it has inherited until the server's end closes. Fit readies
// the runtime for a limit of memory, and returns the part of it that slabs may take.
func RunProcess(ctx context.Context, argument string, fit func(total int64) (slabs int64)) error {
	var s settings
	if err := json.Unmarshal([]byte(argument), &s); err != nil {
		return fmt.Errorf("only a server can start a worker: %w", err)
	}
	socket, err := unixConn(socketDescriptor)
	if err != nil {
		return fmt.Errorf("only a server can start a worker: %w", err)
	}
	var files blob.Files = blob.Dir(s.Dir)
	if s.StoreURL != "" {
		if files, err = s3.Connect(ctx, s.StoreURL); err != nil {
			return err
		}
	}
	service := &service{
		borrower: storage.NewBorrower(files, s.CacheDir), pool: memory.NewPool(fit(s.Memory)),
		scheduler: exec.NewScheduler(s.Cores), spill: s.Spill,
	}
	service.scheduler.Eager = s.Eager
	go enforce(s.Memory, service.pool)

	return accept(ctx, socket, service.serve)
}

// enforce ends the process once it holds more than limit. The pool refuses slabs by
// itself, but nothing can refuse a statement the heap.
func enforce(limit int64, pool *memory.Pool) {
	held := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for range time.Tick(checkTime) {
		metrics.Read(held)
		if pool.Used()+int64(held[0].Value.Uint64()+held[1].Value.Uint64()) > limit {
			os.Exit(exitOverLimit)
		}
	}
}
