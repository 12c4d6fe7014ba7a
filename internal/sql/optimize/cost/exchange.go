package cost

import "github.com/terrace/terrace/internal/sql/plan"

const (
	// workers is how many a spread fragment is taken to have. A plan serves any number.
	workers = 3
	// The setups are the cost of a round trip: to a subprocess, and to several nodes.
	// The second is set high, since under load spreading a small query only adds work.
	wholeSetup  = 30_000
	spreadSetup = 1_000_000
	// shipping is how many times a copy it costs to send a row.
	shipping = 4
)

// LargeScan is the least cost of a scan that may be worth spreading, with all above it.
const LargeScan = 100_000

// Repeated weighs work that every worker does in full. It takes no longer than on
// one, but keeps the others from other queries.
const Repeated = 1.5

// Thins reports whether a hash join's keys keep most rows from leaving the scans
// under its probe side, which no exchange may then stand between.
func Thins(op *plan.HashJoin, probe, result Shape) bool {
	const leastRatio = 10
	return filtersProbe(op.Kind) && len(op.Keys) > 0 && result.Rows*leastRatio < probe.Rows
}

// Divided returns the time that each worker spends on its share of some work.
func (w Work) Divided() Work { return Work{Upfront: w.Upfront / workers, Flowing: w.Flowing / workers} }

// Exchange returns the work of bringing rows to the broker. Those of a spread
// fragment are held until a worker has sent all, so that another can take its place.
func Exchange(spread bool, rows Shape) Work {
	sending := shipping * (rows.copyCost() + rows.Rows*gatherCost)
	if spread {
		return Work{Upfront: spreadSetup + sending + rows.copyCost()}
	}
	return Work{Upfront: wholeSetup, Flowing: sending}
}

// Partial returns the estimate of what all workers yield, if each aggregates or
// limits its share of an input, given that of doing so once.
func Partial(once, input Estimate) Estimate {
	once.Rows = min(once.Rows*workers, input.Rows)
	return once
}
