package quota

import (
	"strings"
	"sync"
	"time"
)

const (
	// window is the seconds over which a rate is measured, the current one included.
	window = 5
	// forgetAfter is how long a tenant is kept after its last statement, at least.
	forgetAfter = time.Minute
	// maxTrafficBytes bounds a database's tallies, each of which is taken to need
	// tallyBytes and its name. Tenants that come beyond it are not measured.
	maxTrafficBytes = 16 << 20
	tallyBytes      = 160
)

// Usage is a tenant's statements a second.
type Usage struct {
	Tenant            string
	Admitted, Refused float64
}

// Traffic measures what the tenants of one database ask of this broker, whether
// or not they have a quota. The zero value is ready, and safe for concurrent use.
// While it is idle it holds no timer and no memory.
type Traffic struct {
	mu sync.Mutex
	// tallies is nil unless a sweep is due.
	tallies map[string]*tally
	bytes   int
}

// tally has the counts of a second at that second's remainder.
type tally [window]count

type count struct {
	second            int64
	admitted, refused uint32
}

// Count records a statement that has asked for admission.
func (t *Traffic) Count(tenant string, at time.Time, admitted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	counts := t.tallies[tenant]
	if counts == nil {
		if counts = t.add(tenant); counts == nil {
			return
		}
	}
	second := at.Unix()
	c := &counts[second%window]
	if c.second != second {
		*c = count{second: second}
	}
	if admitted {
		c.admitted++
	} else {
		c.refused++
	}
}

// add returns nil if there is no room.
func (t *Traffic) add(tenant string) *tally {
	if t.bytes+tallyBytes+len(tenant) > maxTrafficBytes {
		return nil
	}
	if t.tallies == nil {
		t.tallies = map[string]*tally{}
		time.AfterFunc(forgetAfter, t.sweep)
	}
	counts := new(tally)
	t.tallies[strings.Clone(tenant)] = counts
	t.bytes += tallyBytes + len(tenant)
	return counts
}

// since sums the counts from a second on.
func (t *tally) since(second int64) (admitted, refused float64) {
	for _, c := range t {
		if c.second >= second {
			admitted, refused = admitted+float64(c.admitted), refused+float64(c.refused)
		}
	}
	return admitted, refused
}

// Usage returns that of each tenant that has not been forgotten, in no order.
func (t *Traffic) Usage() []Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	first := now.Unix() - (window - 1)
	seconds := now.Sub(time.Unix(first, 0)).Seconds()
	list := make([]Usage, 0, len(t.tallies))
	for tenant, counts := range t.tallies {
		admitted, refused := counts.since(first)
		list = append(list, Usage{tenant, admitted / seconds, refused / seconds})
	}
	return list
}

func (t *Traffic) sweep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := time.Now().Add(-forgetAfter).Unix()
	for tenant, counts := range t.tallies {
		if admitted, refused := counts.since(first); admitted+refused == 0 {
			delete(t.tallies, tenant)
			t.bytes -= tallyBytes + len(tenant)
		}
	}
	if len(t.tallies) == 0 {
		t.tallies = nil
		return
	}
	time.AfterFunc(forgetAfter, t.sweep)
}
