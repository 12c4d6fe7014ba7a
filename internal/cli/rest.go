package cli

import (
	"context"
	"runtime/metrics"
	"time"
)

const (
	restInterval = 2 * time.Second
	// A process rests if it allocates under restBytes in an interval.
	restBytes = 256 << 10
	// garbageBytes is how much allocation makes a release worth its while.
	garbageBytes = 64 << 20
)

// releaseAtRest calls release whenever a busy spell has ended, until ctx does.
// The heap floor makes collections rare, so a server that has gone idle would
// otherwise keep its garbage.
func releaseAtRest(ctx context.Context, allocated func() uint64, release func()) {
	last := allocated()
	released := last
	for tick := time.Tick(restInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		now := allocated()
		if now-last < restBytes && now-released >= garbageBytes {
			release()
			released = now
		}
		last = now
	}
}

// allocatedBytes returns all that the heap has ever given out.
func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
