package quota

import (
	"math"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

// fleet is several brokers on a fake clock.
type fleet struct {
	brokers  []*Brokers
	limiters []*Limiter
	random   *rand.Rand
}

func newFleet(size int) *fleet {
	f := &fleet{random: rand.New(rand.NewPCG(1, 2))}
	for range size {
		b := new(Brokers)
		b.SetLive(size)
		f.brokers, f.limiters = append(f.brokers, b), append(f.limiters, NewLimiter(b, 1))
	}
	return f
}

// load is statements that reach a broker at random moments. A broker without any
// is dead.
type load struct {
	Statement
	perSecond float64
}

// run returns the statements a second that each broker has admitted.
func (f *fleet) run(length time.Duration, loads ...load) []float64 {
	const step = time.Millisecond
	admitted := make([]float64, len(loads))
	for now := step; now <= length; now += step {
		time.Sleep(step)
		for i, l := range loads {
			if f.random.Float64() < l.perSecond*step.Seconds() && f.limiters[i].Admit(&l.Statement) == nil {
				admitted[i] += 1 / length.Seconds()
			}
			if (now+time.Duration(i)*37*step)%RoundEvery != 0 {
				continue
			}
			demand := f.brokers[i].Round()
			for j := range loads {
				if j != i {
					f.brokers[j].Hear(uint64(i), demand)
				}
			}
		}
	}
	return admitted
}

func (f *fleet) settlesAt(t *testing.T, want []float64, loads ...load) {
	t.Helper()
	f.run(3*time.Second, loads...)
	got := f.run(60*time.Second, loads...)
	var sum, wantSum float64
	for i := range want {
		sum, wantSum = sum+got[i], wantSum+want[i]
		if math.Abs(got[i]-want[i]) > 0.1*want[i] {
			t.Errorf("admitted %.2f, want %v", got, want)
		}
	}
	if math.Abs(sum-wantSum) > 0.02*wantSum {
		t.Errorf("admitted %.2f in all, want %v", sum, wantSum)
	}
}

func TestSharesFollowDemand(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates twenty minutes on one goroutine")
	}
	for name, st := range map[string]Statement{
		"database": {Default: 120},
		"tenant":   {Tenant: "7", Settings: Settings{EachTenant: 120}},
		"table":    {Tables: []Table{{1, "orders", 120}}},
		"all":      {Default: 150, Tenant: "7", Settings: Settings{EachTenant: 120}, Tables: []Table{{1, "orders", 130}}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFleet(3)
				flood, light, idle := load{st, 1000}, load{st, 20}, load{st, 0}
				f.settlesAt(t, []float64{40, 40, 40}, flood, flood, flood)
				f.settlesAt(t, []float64{120, 0, 0}, flood, idle, idle)
				f.settlesAt(t, []float64{0, 20, 100}, idle, light, flood)
				f.settlesAt(t, []float64{40, 40, 40}, flood, load{st, 200}, flood)
				f.settlesAt(t, []float64{60, 60}, flood, flood)
			})
		})
	}
}

func TestSlowQuotaIsShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flood := load{Statement{Default: 3}, 200}
		newFleet(3).settlesAt(t, []float64{1.5, 1.5, 0}, flood, flood, load{})
	})
}

func TestAFloodThatAnotherQuotaRefusesTakesNoShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		settings := Settings{Database: 100, Tenants: map[string]Rate{"noisy": 5}}
		newFleet(2).settlesAt(t, []float64{5, 95},
			load{Statement{Settings: settings, Tenant: "noisy"}, 1000}, load{Statement{Settings: settings}, 1000})
	})
}

func TestBurstHoldsForTheCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, flood := newFleet(3), load{Statement{Default: 120}, 1000}
		got := f.run(2*time.Second, flood, flood, flood)
		if total := 2 * (got[0] + got[1] + got[2]); total > 1.1*(120+2*120) {
			t.Errorf("admitted %.0f in two seconds", total)
		}
	})
}

func TestIdleSharesAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, flood := newFleet(2), load{Statement{Default: 120}, 1000}
		f.run(time.Second, flood, flood)
		f.run(10*time.Second, load{}, load{})
		if demand := f.brokers[0].Round(); len(demand)+len(f.brokers[0].active) != 0 {
			t.Errorf("still wants %v", demand)
		}
	})
}
