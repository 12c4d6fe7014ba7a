package function

import (
	"sync"
	"time"

	"github.com/terrace/terrace/internal/types"
)

// zonedTrunc is date_trunc of a timestamptz, and a twin that is not monotonic.
var zonedTrunc = sync.OnceValues(func() (ordered, unordered *Function) {
	ordered, _ = Resolve("date_trunc", []types.Type{types.Of(types.Text), types.Of(types.TimestampTZ)})
	unordered = ordered.named(ordered.Name)
	unordered.Monotonic = false
	return ordered, unordered
})

// InZone returns the function that a plan must call in place of f, if it is to
// run in a zone. The plan is then right only in that zone.
func (f *Function) InZone(zone *time.Location) *Function {
	if ordered, unordered := zonedTrunc(); f == ordered && !truncKeepsOrder(zone) {
		return unordered
	}
	return f
}

// truncKeepsOrder reports whether no change of a zone's offset makes a later
// instant truncate to an earlier one, as falling back from 00:01 to 23:01 does.
func truncKeepsOrder(zone *time.Location) bool {
	// By then every zone only repeats a yearly rule.
	horizon := types.DateOf(2100, 1, 1) * types.MicrosPerDay
	clock := types.NewClock(zone)
	for at := range clock.Changes(horizon) {
		for _, unit := range [...]types.Unit{types.Minute, types.Hour, types.Day} {
			if truncate(at-1, unit, &clock) > truncate(at, unit, &clock) {
				return false
			}
		}
	}
	return true
}
