// Package metrics owns the figures that Prometheus reads. Each database has its
// own, apart from the server's, so that a reader can be shown only some. No figure
// holds a tenant, a role or SQL.
package metrics

import (
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "terrace"

// latencyBuckets are in seconds.
var latencyBuckets = []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5, 30}

// Registry holds the figures of one server. It is safe for concurrent use.
type Registry struct {
	server *prometheus.Registry
	// databases maps a name to a *Database, from its first use on.
	databases sync.Map
}

// New returns a registry with the figures of the process and of Go's runtime.
func New() *Registry {
	r := &Registry{server: prometheus.NewRegistry()}
	r.server.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return r
}

// Gauge adds a figure of the server that goes up and down.
func (r *Registry) Gauge(name, help string, read func() float64) {
	r.server.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, read))
}

// Counter adds a figure of the server that only goes up.
func (r *Registry) Counter(name, help string, read func() float64) {
	r.server.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, read))
}

// CounterOf adds one of the counters that share a name and differ in their kind.
func (r *Registry) CounterOf(kind, name, help string, read func() float64) {
	options := prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: prometheus.Labels{"kind": kind}}
	r.server.MustRegister(prometheus.NewCounterFunc(options, read))
}

// Database returns the figures of a database.
func (r *Registry) Database(name string) *Database {
	d, ok := r.databases.Load(name)
	if !ok {
		d, _ = r.databases.LoadOrStore(name, newDatabase(name))
	}
	return d.(*Database)
}

// Forget drops the figures of a database, so that the next of its name has none.
func (r *Registry) Forget(name string) { r.databases.Delete(name) }

// Handler serves all figures, or else only those of some databases, and those of some feeds.
func (r *Registry) Handler(all bool, databases []string, feeds Feeds) http.Handler {
	shown := prometheus.NewRegistry()
	sources := prometheus.Gatherers{shown}
	var chosen selection
	if all {
		sources = append(sources, r.server)
		for _, d := range r.databases.Range {
			chosen = append(chosen, d.(*Database))
		}
	} else {
		for _, name := range databases {
			chosen = append(chosen, r.Database(name))
		}
	}
	shown.MustRegister(chosen, feeds)
	return promhttp.HandlerFor(sources, promhttp.HandlerOpts{})
}

// selection collects the figures of some databases.
type selection []*Database

func (selection) Describe(chan<- *prometheus.Desc) {}

func (s selection) Collect(out chan<- prometheus.Metric) {
	for _, d := range s {
		for _, metric := range [...]prometheus.Metric{d.latency, d.failed, d.admitted, d.refused, d.written} {
			out <- metric
		}
	}
}

// Database holds the figures of one database. Counting allocates nothing.
type Database struct {
	latency                            prometheus.Histogram
	failed, admitted, refused, written prometheus.Counter
}

func newDatabase(name string) *Database {
	labels := prometheus.Labels{"database": name}
	counter := func(name, help string) prometheus.Counter {
		return prometheus.NewCounter(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help, ConstLabels: labels})
	}
	return &Database{
		latency: prometheus.NewHistogram(prometheus.HistogramOpts{
			Namespace: namespace, Name: "statement_duration_seconds", ConstLabels: labels, Buckets: latencyBuckets,
			Help: "Time from the start of a statement to its last row, unless a quota refused it.",
		}),
		failed:   counter("statements_failed_total", "Statements that ended in an error, other than by a quota."),
		admitted: counter("queries_admitted_total", "Statements that read tables and were within all quotas."),
		refused:  counter("queries_refused_total", "Statements that a quota refused."),
		written:  counter("rows_written_total", "Rows that statements inserted, loaded, updated or deleted."),
	}
}

// Admitted counts a statement that its quotas had room for.
func (d *Database) Admitted() { d.admitted.Inc() }

// Refused counts a statement that a quota had no room for.
func (d *Database) Refused() { d.refused.Inc() }

// Wrote counts the rows that a statement has written.
func (d *Database) Wrote(rows int64) { d.written.Add(float64(rows)) }

// Ran counts a statement that has ended.
func (d *Database) Ran(elapsed time.Duration, failed bool) {
	d.latency.Observe(elapsed.Seconds())
	if failed {
		d.failed.Inc()
	}
}
