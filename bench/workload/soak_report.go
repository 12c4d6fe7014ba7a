package workload

import (
	"context"
	"errors"
	"math"
	"time"
)

// period has the figures of a stretch of a soak. Levels are the highest of a reading each second.
type period struct {
	name    string
	seconds float64
	queries latencies
	// memory leaves out mapped files, and disk the backups. Both are in MB.
	memory, goroutines, files, disk float64
}

// observe takes one reading, and more for as long as the period lasts.
func (s *soak) observe(ctx context.Context, name string, length time.Duration) (period, error) {
	p, start := period{name: name}, time.Now()
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	err := every(ctx, time.Second, func(context.Context) error {
		memory, memoryErr := s.megabytes("RssAnon")
		metrics, metricsErr := s.counters()
		disk, diskErr := bytesIn(s.dir)
		p.memory, p.disk = max(p.memory, memory), max(p.disk, float64(disk)/1e6)
		p.goroutines, p.files = max(p.goroutines, metrics["go_goroutines"]), max(p.files, metrics["process_open_fds"])
		return errors.Join(memoryErr, metricsErr, diskErr)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	p.seconds, p.queries, s.queries = time.Since(start).Seconds(), s.queries, nil
	return p, err
}

func (p period) cells() []string {
	rate := float64(len(p.queries)) / p.seconds
	if p.seconds < 1 {
		p.queries, rate = nil, math.NaN()
	}
	cells := []string{p.name}
	for _, x := range []float64{rate, p.queries.quantile(0.5), p.queries.quantile(0.99), p.memory, p.goroutines, p.files, p.disk} {
		cells = append(cells, figure(x))
	}
	return cells
}

func soakReport(periods []period) table {
	report := table{{"Period", "Queries/s", "p50 ms", "p99 ms", "Memory MB", "Goroutines", "Open files", "Disk MB"}}
	for _, p := range periods {
		report.add(p.cells()...)
	}
	return report
}
