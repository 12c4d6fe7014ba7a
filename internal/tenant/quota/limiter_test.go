package quota

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// rig is a limiter on a fake clock, with the statement to be admitted next.
type rig struct {
	*testing.T
	Statement
	brokers Brokers
	limiter *Limiter
}

func onFakeClock(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, Statement: Statement{Database: "shop", Tenant: "1"}}
		r.limiter = NewLimiter(&r.brokers, 1)
		test(r)
	})
}

const unlimited = 10_000

// admits checks how many statements pass at this instant, and returns what stops the next.
func (r *rig) admits(want int) Refusal {
	r.Helper()
	var err error
	got := 0
	for ; got < unlimited; got++ {
		if err = r.limiter.Admit(&r.Statement); err != nil {
			break
		}
	}
	if got != want || err != nil && !pgerr.Is(err, pgerr.QuotaExceeded) {
		r.Fatalf("admitted %d and then got %v, want %d", got, err, want)
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return *refusal
	}
	return Refusal{}
}

func (r *rig) stoppedBy(admitted int, want Refusal) {
	r.Helper()
	if got := r.admits(admitted); got != want {
		r.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestDefaultAndOverride(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.admits(unlimited)
		for _, step := range []struct {
			fallback, override Rate
			want               int
		}{{10, 0, 10}, {4, 0, 4}, {4, 20, 20}, {50, 20, 20}, {50, 0, 50}, {0, 3, 3}, {0, 0, unlimited}} {
			r.Default, r.Settings.Database = step.fallback, step.override
			r.admits(step.want)
			time.Sleep(time.Second)
		}
	})
}

func TestTenantsHaveABucketEach(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Settings = Settings{EachTenant: 2, Tenants: map[string]Rate{"42": 5, "7": 1}}
		for tenant, want := range map[string]int{"1": 2, "2": 2, "42": 5, "7": 1} {
			r.Tenant = tenant
			if refusal := r.admits(want); refusal.Level != "tenant" || refusal.Name != tenant {
				r.Errorf("got %v", refusal)
			}
		}
		r.Settings.EachTenant, r.Tenant = 0, "1"
		r.admits(unlimited)
	})
}

func TestARefusalCostsNothing(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		orders, items := Table{1, "orders", 2}, Table{2, "items", 20}
		r.Settings = Settings{Database: 10, EachTenant: 5}
		r.Tables = []Table{items, orders}
		r.stoppedBy(2, Refusal{"table", "orders", 2, time.Second / 2})
		r.admits(0)
		r.Tables = []Table{items}
		r.stoppedBy(3, Refusal{"tenant", "1", 5, time.Second / 5})
		r.Tenant, r.Settings.EachTenant = "2", 8
		r.stoppedBy(5, Refusal{"database", "shop", 10, time.Second / 10})
		r.Settings.Database = 0
		r.admits(3)
		r.Settings.EachTenant = 0
		r.stoppedBy(7, Refusal{"table", "items", 20, time.Second / 20})
	})
}

func TestTheLongestWaitIsReported(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Settings, r.Tables = Settings{Database: 1, EachTenant: 0.25}, []Table{{1, "orders", 0.5}}
		r.stoppedBy(1, Refusal{"tenant", "1", 0.25, 4 * time.Second})
		err := pgerr.From(r.limiter.Admit(&r.Statement))
		if err.Message != `tenant "1" has exceeded its quota of 0.25 queries a second` || err.Hint != "Try again in 4s." {
			r.Errorf("got %+v", err)
		}
	})
}

func TestWaitingAsToldIsEnough(t *testing.T) {
	for _, rate := range []Rate{0.001, 0.3, 1, 3, 7.5, 999} {
		onFakeClock(t, func(r *rig) {
			r.Default = rate
			wait := r.admits(max(1, int(rate))).Wait
			time.Sleep(wait - time.Microsecond)
			r.admits(0)
			time.Sleep(2 * time.Microsecond)
			r.admits(1)
		})
	}
}

func TestExtremeRates(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Default = math.MaxFloat64
		r.admits(unlimited)
		r.Default = math.SmallestNonzeroFloat64
		r.brokers.SetLive(3)
		r.stoppedBy(1, Refusal{"database", "shop", r.Default, longestWait})
	})
}

func TestBurstIsOneSecond(t *testing.T) {
	for rate, want := range map[Rate]int{0.1: 1, 1: 1, 2.5: 2, 100: 100} {
		onFakeClock(t, func(r *rig) {
			r.Default = rate
			r.admits(want)
			time.Sleep(time.Hour)
			r.admits(want)
		})
	}
}

func TestChangingAQuota(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Default = 5
		r.admits(5)
		r.Settings.Database = 5
		r.admits(0)
		r.Default, r.Settings.Database = 0, 0
		r.admits(unlimited)
		r.Settings.Database = 5
		r.admits(0)
		r.Settings.Database = 2
		r.admits(0)
		r.Settings.Database = 8
		r.admits(3)
		time.Sleep(time.Second)
		r.Settings.Database = 1
		r.admits(1)
	})
}

func TestSharesStartEven(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Default = 12
		for _, step := range []struct{ live, want int }{{3, 4}, {2, 6}, {24, 1}, {0, 12}} {
			r.brokers.SetLive(step.live)
			r.limiter = NewLimiter(&r.brokers, 1)
			r.admits(step.want)
		}
	})
}

func TestIdleBucketsExpire(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Settings, r.Tables = Settings{EachTenant: 0.1}, []Table{{1, "orders", 5}}
		r.admits(1)
		time.Sleep(9 * time.Second)
		r.admits(0)
		time.Sleep(time.Second + 2*sweepEvery)
		r.limiter.mu.Lock()
		if r.limiter.tenants != nil || r.limiter.tables != nil {
			r.Errorf("kept %v and %v", r.limiter.tenants, r.limiter.tables)
		}
		r.limiter.mu.Unlock()
		r.admits(1)
	})
}

func TestTenantsPastTheBoundShareABucket(t *testing.T) {
	onFakeClock(t, func(r *rig) {
		r.Settings.EachTenant = 2
		admitted := 0
		for i := range maxTenants + 100 {
			if r.Tenant = strconv.Itoa(i); r.limiter.Admit(&r.Statement) == nil {
				admitted++
			}
		}
		if admitted != maxTenants+2 {
			r.Errorf("admitted %d", admitted)
		}
		r.Tenant = "0"
		r.admits(1)
	})
}

func TestFlood(t *testing.T) {
	const clients, seconds = 5, 20
	for _, rate := range []Rate{0.5, 7, 200} {
		onFakeClock(t, func(r *rig) {
			r.Settings, r.Tables = Settings{Database: 2 * rate, EachTenant: 3 * rate}, []Table{{1, "orders", rate}}
			var admitted atomic.Int64
			var group sync.WaitGroup
			for range clients {
				group.Go(func() {
					for start := time.Now(); time.Since(start) < seconds*time.Second; {
						if r.limiter.Admit(&r.Statement) == nil {
							admitted.Add(1)
						}
						time.Sleep(time.Duration(float64(clients*time.Second) / float64(10*rate)))
					}
				})
			}
			group.Wait()
			if got, want := float64(admitted.Load())-burst(float64(rate)), seconds*float64(rate); got > want || got < 0.99*want-1 {
				r.Errorf("at %v: admitted %v after the burst, want %v", rate, got, want)
			}
		})
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"200": "200.0", "0.5": "0.5", "1e3": "1000.0", "+.25": "0.25"} {
		if rate, err := Parse("max_qps", text); err != nil || rate.String() != want {
			t.Errorf("%q: got %v, %v", text, rate, err)
		}
	}
	for _, text := range []string{"", "0", "-0", "-1", "NaN", "Inf", "+infinity", "1e999", "1e-999", "0x1p4", "1_0", "many", "1 "} {
		if _, err := Parse("max_qps", text); !pgerr.Is(err, pgerr.InvalidParameterValue) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// everyLevel returns a call that admits the next of 1,000 tenants under all three levels.
func everyLevel(tb testing.TB) func() {
	limiter := NewLimiter(new(Brokers), 1)
	st := &Statement{
		Default: 1e9, Settings: Settings{EachTenant: 1e9, Tenants: map[string]Rate{"42": 2e9}},
		Tables: []Table{{1, "orders", 1e9}},
	}
	var tenants [1000]string
	for i := range tenants {
		tenants[i] = fmt.Sprint(i)
	}
	turn := 0
	return func() {
		turn++
		st.Tenant = tenants[turn%len(tenants)]
		if err := limiter.Admit(st); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestAdmissionAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(10_000, everyLevel(t)); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkAdmit(b *testing.B) {
	admit := everyLevel(b)
	b.ReportAllocs()
	for b.Loop() {
		admit()
	}
}
