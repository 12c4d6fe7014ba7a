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
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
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
	// Cores is how many run large queries; the default is all.
	Cores int
	// Eager sends even small queries to those cores, for tests to reach that path.
	Eager bool
	// Spill likewise makes every operator spill that can.
	Spill bool
	// SlowQuery, unless zero, is the time from which a statement is logged.
	SlowQuery time.Duration
	Logger    *slog.Logger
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
	slowQuery time.Duration
	node      system.Node
	server    atomic.Pointer[serverSettings]
	brokers   quota.Brokers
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
	left   sync.Cond
	closed bool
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
	var err error
	if e.store, err = storage.Open(config.Dir, storage.Options{Memory: e.pool}); err != nil {
		e.pool.Close()
		return nil, err
	}
	e.node = system.Node{Started: time.Now(), Cores: cmp.Or(config.Cores, runtime.NumCPU()), MemoryLimit: e.pool.Limit()}
	e.metrics, e.scheduler = e.newMetrics(), exec.NewScheduler(e.node.Cores)
	e.scheduler.Eager = config.Eager
	if e.registry, err = tenant.Open(e.store.Meta()); err == nil {
		err = e.finishDrops()
	}
	if err == nil {
		e.spill, err = spill.OpenDir(filepath.Join(config.Dir, "spill"))
	}
	if err != nil {
		return nil, cmp.Or(err, e.Close())
	}
	e.spill.Eager = config.Spill
	return e, nil
}

// Close fails the work of all sessions, waits until each has been closed, and
// then lets go of the directory.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	for _, s := range e.sessions {
		s.terminate(errShutdown)
	}
	for len(e.sessions) > 0 {
		e.left.Wait()
	}
	defer e.pool.Close()
	e.scheduler.Close()
	return e.store.Close()
}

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
