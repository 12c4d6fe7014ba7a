package function

import (
	"testing"

	"github.com/terrace/terrace/internal/types"
)

func TestTruncIsMonotonicOnlyInSomeZones(t *testing.T) {
	trunc, _ := zonedTrunc()
	for name, want := range map[string]bool{
		"UTC": true, "-7": true, "America/New_York": true, "Europe/Berlin": true, "Asia/Tokyo": true,
		"America/St_Johns": false, "America/Juneau": false,
	} {
		zone, err := types.LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := trunc.InZone(zone).Monotonic; got != want {
			t.Errorf("%s: monotonic is %v", name, got)
		}
	}
}
