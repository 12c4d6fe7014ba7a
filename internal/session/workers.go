package session

import (
	"github.com/terrace/terrace/internal/worker"
	"github.com/terrace/terrace/internal/worker/ship"
)

// startWorkers gives the engine a broker, if it has anywhere to send fragments.
func (e *Engine) startWorkers(dir string, config worker.Config) (err error) {
	if e.cluster != nil {
		config.Name, config.Peers, config.Writer = e.cluster.Self().Address, e.workingPeers, e.cluster.WriterAddress
	} else if config.Processes == 0 && !config.SpreadAll {
		return nil
	}
	config.Dir, config.Store, config.Pool, config.Scheduler, config.Spill, config.Logger = dir, e.store, e.pool, e.scheduler, e.spill, e.logger
	if e.workers, err = worker.New(config); err == nil {
		e.reportWorkers()
	}
	return err
}

// workingPeers returns the other nodes that take fragments. A node that has been
// restarted is listed twice for a while, and counts once.
func (e *Engine) workingPeers() (peers []worker.Peer) {
	seen := map[string]bool{e.cluster.Self().Address: true}
	for _, m := range e.cluster.Members() {
		if !m.Draining && !seen[m.Address] {
			seen[m.Address], peers = true, append(peers, worker.Peer{Name: m.Address, Conn: e.cluster.Dial(m)})
		}
	}
	return peers
}

func (e *Engine) reportWorkers() {
	m, stats := e.metrics, e.workers.Stats
	m.Counter("worker_restarts_total", "Subprocesses that were replaced.", func() float64 { return float64(stats().Restarts) })
	m.Counter("fragments_retried_total", "Fragments that were run again, since their worker had failed.", func() float64 { return float64(stats().Retries) })
	m.Counter("chunk_rows_before_filter_total", "Rows of the chunks that fragments read.", func() float64 { return float64(ship.Totals().Before) })
	m.Counter("chunk_rows_shipped_total", "Rows of chunks sent to workers.", func() float64 { return float64(ship.Totals().Shipped) })
	m.Counter("chunk_bytes_shipped_total", "Bytes of chunks sent to workers.", func() float64 { return float64(ship.Totals().Bytes) })
	m.Counter("chunk_trims_failed_total", "Chunks that were sent whole, since trimming them failed.", func() float64 { return float64(ship.Totals().Failed) })
}
