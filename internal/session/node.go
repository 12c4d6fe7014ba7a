package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/storage"
)

const (
	// drainPoll is how often Drain looks for sessions that are between statements.
	drainPoll = 2 * time.Millisecond
	// strayTime is how long a database's data may be there without its name, as it
	// is while another node restores it.
	strayTime = time.Minute
)

// ClusterConfig makes an engine a node of a cluster. The engine fills in what it
// knows itself, and closes neither Meta nor Files.
type ClusterConfig struct {
	cluster.Config
	Files blob.Bucket
}

// openNode opens the shared store, for a node that has yet to join.
func (e *Engine) openNode(dir string, config ClusterConfig, options storage.Options) (err error) {
	config.Brokers, config.Logger = &e.brokers, e.logger
	config.Self.Started, config.Self.Cores, config.Self.MemoryLimit = e.self.Started, e.self.Cores, e.self.MemoryLimit
	if e.cluster, err = cluster.New(config.Config); err == nil {
		e.store, err = storage.OpenShared(dir, storage.Shared{Files: config.Files, Meta: config.Meta, Cluster: e.cluster}, options)
	}
	return err
}

// join offers the engine's services to its peers, and enters the cluster.
func (e *Engine) join() error {
	e.reportNode()
	e.workers.Register(e.cluster)
	e.serveSessions(e.cluster)
	if err := e.cluster.Join(e.store, e.registry); err != nil {
		return err
	}
	e.cluster.After(strayTime, func() {
		if err := e.finishDrops(); err != nil {
			e.logger.Warn("the files of a dropped database stay until a node starts", "error", err)
		}
	})
	return nil
}

func (e *Engine) reportNode() {
	m, stats := e.metrics, e.cluster.Stats
	m.Gauge("nodes", "Live nodes, as this one sees them.", func() float64 { return float64(len(e.cluster.Members())) })
	m.Gauge("databases_written", "Databases of which this node is the writer.", func() float64 { return float64(stats().Written) })
	m.Counter("databases_claimed_total", "Times that this node became a database's writer.", func() float64 { return float64(stats().Claimed) })
	m.Counter("rpc_calls_total", "Requests sent to other nodes.", func() float64 { return float64(stats().Calls) })
	m.Counter("rpc_sent_bytes_total", "Bytes sent to other nodes.", func() float64 { return float64(stats().Sent) })
	m.Counter("rpc_received_bytes_total", "Bytes received from other nodes.", func() float64 { return float64(stats().Received) })
}

// nodes describes the live nodes. A single machine is one.
func (e *Engine) nodes() []system.Node {
	if e.cluster == nil {
		return []system.Node{e.describe(e.self, true, func(uint64) bool { return true })}
	}
	var nodes []system.Node
	self, writers := e.cluster.Self(), e.cluster.Writers()
	for _, m := range e.cluster.Members() {
		nodes = append(nodes, e.describe(m, m.ID == self.ID, func(database uint64) bool { return writers[database] == m.ID }))
	}
	return nodes
}

func (e *Engine) describe(m cluster.Member, local bool, writes func(database uint64) bool) system.Node {
	return system.Node{
		Number: m.Number(), Address: m.Address, Local: local, Draining: m.Draining, Started: m.Started,
		Cores: m.Cores, MemoryLimit: m.MemoryLimit, MemoryUsed: e.pool.Used(), Writes: writes,
	}
}

// Health returns why clients should go to another node, or nil.
func (e *Engine) Health() error {
	if e.cluster == nil {
		return nil
	}
	return e.cluster.Health()
}

// Drain prepares a node for Close. It hands its databases over, and ends each
// session between two statements, until ctx ends. A single machine has nobody to
// take its work, and returns at once.
func (e *Engine) Drain(ctx context.Context) {
	if e.cluster == nil {
		return
	}
	e.cluster.Drain(ctx)
	e.mu.Lock()
	busy := slices.Collect(maps.Values(e.sessions))
	e.mu.Unlock()
	for len(busy) > 0 && ctx.Err() == nil {
		busy = slices.DeleteFunc(busy, (*Session).terminateIfIdle)
		time.Sleep(drainPoll)
	}
}

func (s *Session) terminateIfIdle() bool {
	i := &s.interrupt
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.running {
		s.terminate(errShutdown)
	}
	return i.parent.Err() != nil
}
