// Package ship owns the rows that cross between a broker and a worker: the shipment
// that gives a fragment its part of a snapshot, and the batches that come back.
//
// A shipment names segments, which the worker reads itself, and carries chunks,
// trimmed to what the fragment's scans need. Columns travel in the cache's format,
// which a worker scans where it lies.
//
// The package assumes that a stream delivers in order and runs one fragment at a
// time, and that the broker keeps the snapshot pinned until that has ended.
package ship

import "sync/atomic"

// Counts measures shipments.
type Counts struct {
	// Before counts the rows of the chunks that the scans cover, deleted ones
	// included, and Shipped those that went.
	Before, Shipped int64
	Bytes           int64
	// Failed counts the chunks that went whole because their trim failed.
	Failed int64
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Before += other.Before
	c.Shipped += other.Shipped
	c.Bytes += other.Bytes
	c.Failed += other.Failed
}

var totals struct{ before, shipped, bytes, failed atomic.Int64 }

// Totals returns the counts of all that this process has packed.
func Totals() Counts {
	return Counts{Before: totals.before.Load(), Shipped: totals.shipped.Load(), Bytes: totals.bytes.Load(), Failed: totals.failed.Load()}
}

func (c *Counts) addToTotals() {
	totals.before.Add(c.Before)
	totals.shipped.Add(c.Shipped)
	totals.bytes.Add(c.Bytes)
	totals.failed.Add(c.Failed)
}
