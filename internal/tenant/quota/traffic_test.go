package quota

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTrafficFollowsRates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var traffic Traffic
		expect := func(want ...Usage) {
			t.Helper()
			if got := traffic.Usage(); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
		for i := range 1250 {
			traffic.Count("7", time.Now(), i%10 < 3)
			time.Sleep(10 * time.Millisecond)
		}
		expect(Usage{"7", 30, 70})
		time.Sleep(window * time.Second)
		expect(Usage{"7", 0, 0})
		time.Sleep(2 * forgetAfter)
		if expect(); traffic.tallies != nil || traffic.bytes != 0 {
			t.Errorf("an idle database keeps %d bytes", traffic.bytes)
		}
	})
}

func TestTrafficIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var traffic Traffic
		long := strings.Repeat("x", maxTrafficBytes/10)
		for i := range 20 {
			traffic.Count(long+strconv.Itoa(i), time.Now(), true)
		}
		if got := len(traffic.Usage()); got != 9 {
			t.Errorf("%d tenants are measured", got)
		}
		if got := testing.AllocsPerRun(10, func() { traffic.Count("7", time.Now(), true) }); got != 0 {
			t.Errorf("a known tenant allocates %v times", got)
		}
	})
}
