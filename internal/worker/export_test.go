package worker

import (
	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage"
)

// NewService returns a worker that reads the segments in a data directory.
func NewService(dir, scratch string, pool *memory.Pool) WorkerServer {
	return &service{borrower: storage.NewBorrower(blob.Dir(dir), scratch), pool: pool, scheduler: exec.NewScheduler(2), spill: &spill.Dir{Path: scratch}}
}
