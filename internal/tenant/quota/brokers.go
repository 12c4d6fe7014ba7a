package quota

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// RoundEvery is how often brokers tell each other their demand.
	RoundEvery = 200 * time.Millisecond
	// silence is how long a broker's word holds. One that cannot be heard is dead,
	// or cut off from the writers too, and so admits nothing.
	silence = 5 * RoundEvery
)

// Key names a quota in the whole cluster.
type Key struct {
	Database uint64
	Level    Level
	// ID is that of a table, or the hash of a tenant's name.
	ID uint64
}

// Demand is how many queries a second a broker wants of each quota.
type Demand map[Key]float64

// Brokers divides each quota between this broker and the others. The zero value
// is a broker on its own. It is safe for concurrent use.
type Brokers struct {
	others atomic.Int32

	mu     sync.Mutex
	heard  map[uint64]report
	active map[*Limiter]struct{}
}

type report struct {
	demand Demand
	at     time.Time
}

// SetLive sets the number of live brokers, this one included.
func (b *Brokers) SetLive(count int) { b.others.Store(int32(max(count-1, 0))) }

func (b *Brokers) even() float64 { return 1 / float64(b.others.Load()+1) }

// Hear takes what another broker's Round has returned.
func (b *Brokers) Hear(broker uint64, demand Demand) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.heard == nil {
		b.heard = map[uint64]report{}
	}
	b.heard[broker] = report{demand, time.Now()}
}

// Round sets this broker's shares by what it has heard, and returns what the
// others must hear. Call it every RoundEvery.
func (b *Brokers) Round() Demand {
	b.mu.Lock()
	maps.DeleteFunc(b.heard, func(_ uint64, r report) bool { return time.Since(r.at) > silence })
	reports, limiters := slices.Collect(maps.Values(b.heard)), slices.Collect(maps.Keys(b.active))
	b.mu.Unlock()

	others := map[Key][]float64{}
	for _, r := range reports {
		for key, rate := range r.demand {
			others[key] = append(others[key], rate)
		}
	}
	own := Demand{}
	for _, l := range limiters {
		l.round(others, own)
	}
	return own
}

// track says whether a limiter has shares to be set. The limiter is locked.
func (b *Brokers) track(l *Limiter, active bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case !active:
		delete(b.active, l)
	case b.active == nil:
		b.active = map[*Limiter]struct{}{l: {}}
	default:
		b.active[l] = struct{}{}
	}
}
