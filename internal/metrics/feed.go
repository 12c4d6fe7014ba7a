package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/terrace/terrace/internal/subscription"
)

// Feeds holds the reports on the feeds of some databases, by their names.
type Feeds map[string][]subscription.Report

// Describe implements prometheus.Collector.
func (Feeds) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector. It leaves out a figure that is not known.
func (f Feeds) Collect(out chan<- prometheus.Metric) {
	for database, reports := range f {
		for _, r := range reports {
			collectFeed(out, prometheus.Labels{"database": database, "subscription": r.Subscription.Name}, &r)
		}
	}
}

func collectFeed(out chan<- prometheus.Metric, labels prometheus.Labels, r *subscription.Report) {
	const prefix, gauge, counter = namespace + "_subscription_", prometheus.GaugeValue, prometheus.CounterValue
	add := func(kind prometheus.ValueType, name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(prefix+name, help, nil, labels), kind, value)
	}
	states := prometheus.NewDesc(prefix+"state", "One for the state that a feed is in, and zero for the others.", []string{"state"}, labels)
	for _, state := range subscription.States {
		var is float64
		if state == r.State {
			is = 1
		}
		out <- prometheus.MustNewConstMetric(states, gauge, is, string(state))
	}
	if r.Connected {
		add(gauge, "lag_seconds", "Time from a change at the source to its commit here.", r.Delay.Seconds())
		add(gauge, "backlog", "Bytes of WAL, or records, that are yet to be applied.", float64(r.Behind))
	}
	if r.Measured {
		add(gauge, "retained_wal_bytes", "WAL that the source keeps for the feed's slot.", float64(r.Retained))
	}
	add(gauge, "stale_tables", "Tables that are no longer followed.", float64(r.Stale))
	add(gauge, "rejected_records", "Rejected records that are kept.", float64(r.Kept))
	add(counter, "changes_total", "Changes that were applied.", float64(r.Changes))
	add(counter, "rejections_total", "Records that were rejected.", float64(r.Rejected))
	add(counter, "commits_total", "Transactions that applied changes or moved the position.", float64(r.Commits))
	add(counter, "retries_total", "Failures after which the feed started again.", float64(r.Retries))
}
