// Package session owns the way of a statement from text to result, and the
// state of a connection: its transaction, settings, prepared statements and
// portals. The doors only translate to and from it. It may assume that a door
// has authenticated the role, and that text is valid UTF-8.
package session

import (
	"cmp"
	"log/slog"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/subscription"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/worker"
)

// What a new store has.
const (
	DefaultDatabase = tenant.DefaultDatabase
	Superuser       = tenant.Superuser
)

const (
	defaultMemory  = 2 << 30
	planCacheBytes = 64 << 20
)

var errShutdown = pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command")

// Config configures an Engine. Only Dir is needed.
type Config struct {
	// Dir is the data directory, which is made if it is missing.
	Dir string
	// Memory limits the bytes that statements and merges hold; the default is 2 GiB.
	Memory int64
	// MaxSpill limits the bytes of spill files; the default is half of the free disk space.
	MaxSpill int64
	// Cores is how many run large queries; the default is all.
	Cores int
	// Eager sends even small queries to those cores, for tests to reach that path.
	Eager bool
	// Spill likewise makes every operator spill that can.
	Spill bool
	// ChunkRows, unless zero, is the most rows of a chunk.
	ChunkRows int
	// SlowQuery, unless zero, is the time from which a statement is logged.
	SlowQuery time.Duration
	// NoFeeds leaves subscriptions alone, for a process that soon ends.
	NoFeeds bool
	Logger  *slog.Logger
	// Cluster is nil on a single machine. On a node, Dir is only a cache.
	Cluster *ClusterConfig
	// Workers describes the subprocesses. The engine fills in what it knows itself.
	Workers worker.Config
}

// Engine is an open data directory. It is safe for concurrent use.
type Engine struct {
	logger    *slog.Logger
	pool      *memory.Pool
	store     *storage.Store
	registry  *tenant.Registry
	scheduler *exec.Scheduler
	spill     *spill.Dir
	plans     *planCache
	parsed    parsedSet
	metrics   *metrics.Registry
	feeds     *subscription.Supervisor
	slowQuery time.Duration
	// self describes the process, and cluster is nil on a single machine.
	self    cluster.Member
	cluster *cluster.Node
	// workers is nil if all plans run in this process.
	workers *worker.Broker
	server  atomic.Pointer[serverSettings]
	brokers quota.Brokers
	// unlimited is the budget of superusers' statements.
	unlimited *memory.Arena
	budgets   sync.Mutex

	// mu also keeps a database from being dropped while a session enters it.
	mu          sync.Mutex
	sessions    map[int32]*Session
	lastSession int32
	databases   map[uint64]*databaseUsage
	roles       map[catalog.RoleID]*usage
	// left is signalled whenever a session closes.
	left               sync.Cond
	closed, patrolling bool
}

// Open opens a data directory, and recovers what it holds.
func Open(config Config) (*Engine, error) {
	e := &Engine{
		logger:    cmp.Or(config.Logger, slog.Default()),
		pool:      memory.NewPool(cmp.Or(config.Memory, defaultMemory)),
		slowQuery: config.SlowQuery,
		plans:     newPlanCache(planCacheBytes),
		sessions:  map[int32]*Session{},
		databases: map[uint64]*databaseUsage{},
		roles:     map[catalog.RoleID]*usage{},
	}
	e.left.L, e.unlimited = &e.mu, e.pool.NewArena()
	e.self = cluster.Member{ID: 1, Started: time.Now(), Cores: cmp.Or(config.Cores, runtime.NumCPU()), MemoryLimit: e.pool.Limit()}
	e.metrics, e.scheduler = e.newMetrics(), exec.NewScheduler(e.self.Cores)
	e.scheduler.Eager, e.feeds = config.Eager, subscription.NewSupervisor(e.logger, e.prepareFeed)
	if err := e.open(config); err != nil {
		return nil, cmp.Or(err, e.Close())
	}
	if !config.NoFeeds {
		e.startFeeds()
	}
	return e, nil
}

func (e *Engine) open(config Config) (err error) {
	options := storage.Options{Memory: e.pool, ChunkRows: config.ChunkRows}
	if config.Cluster != nil {
		err = e.openNode(config.Dir, *config.Cluster, options)
	} else {
		e.store, err = storage.Open(config.Dir, options)
	}
	if err != nil {
		return err
	}
	if e.registry, err = tenant.Open(e.store.Meta()); err != nil {
		return err
	}
	if e.spill, err = spill.OpenDir(filepath.Join(config.Dir, "spill")); err != nil {
		return err
	}
	e.spill.Limit, e.spill.Subprocesses, e.spill.Eager = config.MaxSpill, config.Workers.Processes, config.Spill
	if err := e.startWorkers(config.Dir, config.Workers); err != nil {
		return err
	}
	if e.cluster != nil {
		return e.join()
	}
	return e.finishDrops()
}

// Close fails the work of all sessions, waits until each has been closed, and
// then lets go of the directory.
func (e *Engine) Close() error {
	if !e.endSessions() {
		return nil
	}
	if e.feeds.Close(); e.cluster != nil {
		e.cluster.Close()
	}
	if e.workers != nil {
		e.workers.Close()
	}
	defer e.pool.Close()
	e.scheduler.Close()
	if e.store == nil {
		return nil
	}
	return e.store.Close()
}

// endSessions reports false if it has been called before.
func (e *Engine) endSessions() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return false
	}
	e.closed = true
	for _, s := range e.sessions {
		s.terminate(errShutdown)
	}
	for len(e.sessions) > 0 {
		e.left.Wait()
	}
	return true
}

// Figures returns the registry behind Metrics, for the caller to add its own.
func (e *Engine) Figures() *metrics.Registry { return e.metrics }

// Credentials returns what SCRAM-SHA-256 needs to check a role's password. For
// an unknown role, or one that has no valid password or may not log in, no password
// matches them.
func (e *Engine) Credentials(role string) scram.StoredCredentials {
	return e.registry.State().Credentials(role)
}

// InitPassword gives the superuser its first password. It calls password only
// if the superuser has never had one.
func (e *Engine) InitPassword(password func() (string, error)) error {
	return e.registry.InitPassword(password)
}
