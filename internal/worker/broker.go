// Package worker owns the running of fragments in other processes, at both ends: the
// broker, which starts subprocesses, spreads scans over nodes and makes up for those
// that fail, and the service, which a subprocess and a node both offer. It may assume
// that whoever reaches the service is a broker that has checked the statement's rights.
package worker

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/sql/optimize"
	"github.com/terrace/terrace/internal/storage"
)

// Config configures a Broker.
type Config struct {
	// Processes is the number of subprocesses, and ProcessMemory the limit of each.
	Processes     int
	ProcessMemory int64
	// Command starts one. It must pass the argument that is added to RunProcess.
	Command []string
	// Subprocesses read segments from the S3 store at StoreURL, or else from Dir.
	Dir, StoreURL string

	// Name is that of this node, as a Peer of others. Peers returns the other nodes
	// that take work, and is nil on a single machine.
	Name  string
	Peers func() []Peer
	// Writer, unless nil, names the node that writes a database.
	Writer func(database uint64) string
	// SpreadAll spreads even the smallest scans, for tests.
	SpreadAll bool

	// The rest is the server's own.
	Store     *storage.Store
	Pool      *memory.Pool
	Scheduler *exec.Scheduler
	Spill     *spill.Dir
	Logger    *slog.Logger
}

// Broker is a server's means to run fragments elsewhere. It is safe for concurrent use.
type Broker struct {
	config Config
	// pool is nil without subprocesses, and service until it is registered.
	pool    *pool
	service *service
	retries atomic.Int64

	mu    sync.Mutex
	links map[Peer]*link
}

// New returns a broker, whose subprocesses have been started.
func New(config Config) (b *Broker, err error) {
	b = &Broker{config: config, links: map[Peer]*link{}}
	if config.Processes == 0 {
		return b, nil
	}
	settings := settings{
		Memory: config.ProcessMemory, Cores: config.Scheduler.Lanes(), Eager: config.Scheduler.Eager, Spill: config.Spill,
		Dir: config.Dir, StoreURL: config.StoreURL, CacheDir: config.Store.CacheDir(),
	}
	start := func(ctx context.Context) *process { return startProcess(ctx, config.Command, settings) }
	if b.pool, err = newPool(config.Processes, start, config.Logger); err != nil {
		return nil, err
	}
	return b, nil
}

// Placement returns where plans may run. It never changes.
func (b *Broker) Placement() optimize.Placement {
	return optimize.Placement{Isolate: b.pool != nil, Spread: b.config.Peers != nil || b.config.SpreadAll, Eager: b.config.SpreadAll}
}

// Register makes this node a worker for the others.
func (b *Broker) Register(server grpc.ServiceRegistrar) {
	c := b.config
	b.service = &service{borrower: c.Store.Borrower(), pool: c.Pool, scheduler: c.Scheduler, spill: c.Spill}
	RegisterWorkerServer(server, b.service)
}

// Stats counts what has gone wrong with workers.
type Stats struct {
	// Restarts are the subprocesses that were replaced.
	Restarts int64
	// Retries are the shares that were run again, since their worker had failed.
	Retries int64
}

// Stats returns the counts so far.
func (b *Broker) Stats() Stats {
	stats := Stats{Retries: b.retries.Load()}
	if b.pool != nil {
		stats.Restarts = b.pool.restarts.Load()
	}
	return stats
}

// Close ends the subprocesses. No statement may be running, nor any fragment for
// another node.
func (b *Broker) Close() {
	if b.pool != nil {
		b.pool.close()
	}
	if b.service != nil {
		b.service.borrower.Close()
	}
}
