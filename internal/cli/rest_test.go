package cli

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestGarbageIsReleasedOnceAfterABusySpell(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allocated, releases atomic.Uint64
		go releaseAtRest(t.Context(), allocated.Load, func() { releases.Add(1) })
		time.Sleep(restInterval / 2)
		for i, step := range []struct{ bytes, want uint64 }{
			{0, 0}, {garbageBytes, 0}, {restBytes, 0}, {0, 1}, {0, 1}, {garbageBytes / 2, 1}, {0, 1},
		} {
			allocated.Add(step.bytes)
			time.Sleep(restInterval)
			if got := releases.Load(); got != step.want {
				t.Errorf("after step %d: %d releases, want %d", i, got, step.want)
			}
		}
	})
}
