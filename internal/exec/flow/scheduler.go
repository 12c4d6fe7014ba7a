package flow

import (
	"cmp"
	"math/bits"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// inlineTime is how long work may stay on its connection's goroutine.
	inlineTime = 400 * time.Microsecond
	// sliceTime is how long a worker stays with one job before it chooses again.
	sliceTime = 250 * time.Microsecond
	// shortTime is how much a statement may use before it gives way to other threads.
	shortTime = time.Millisecond
	// narrowTime is how long a statement in a crowded pool makes do with one lane.
	narrowTime = 20 * time.Millisecond
	// patience is how long a statement lets later ones of its tenant go first, as a
	// multiple of the time that it has had.
	patience = 8
	// largeRows is the size from which work goes to the pool at once.
	largeRows = 400_000
)

// Owner is a statement, with whose share of the cores it takes.
type Owner struct {
	Database, Tenant uint64
	// arrived is when it first came to the pool, and used its time there. Both are
	// guarded by the scheduler's lock.
	arrived time.Time
	used    time.Duration
}

// due orders a tenant's statements. Short ones go first, yet cannot starve the others.
// The time used counts in powers of four, so that long ones seldom evict each other's state.
func (o *Owner) due() time.Time {
	steps := bits.Len64(uint64(o.used / sliceTime))
	return o.arrived.Add(patience * sliceTime * (1 << (steps + steps&1) >> 2))
}

// Scheduler is the pool that runs large work: a goroutine for each core. Each
// slice of time goes to the database that has had the least time, within it to such a
// tenant, and within that to the statement that is due first.
type Scheduler struct {
	cores int
	// Eager sends even the smallest work to the pool, for tests.
	Eager bool
	// inline marks the one that has no pool.
	inline bool
	// waiting is the number of jobs.
	waiting atomic.Int32

	mu      sync.Mutex
	ready   sync.Cond
	jobs    []*job
	shares  share
	closed  bool
	workers sync.WaitGroup
}

// A turn does a little work on a lane, and reports whether the lane has more.
type turn func(lane int) (more bool, err error)

type job struct {
	turn  turn
	owner *Owner
	share *share
	// idle lists the lanes that wait for a turn; running counts those in one.
	idle    []int
	running int
	// lanes is one more than the number that it has yet to be given.
	lanes int
	err   error
	done  chan struct{}
}

func (j *job) widen() {
	for ; j.lanes > 1; j.lanes-- {
		j.idle = slices.Insert(j.idle, 0, j.lanes-1)
	}
}

// NewScheduler starts a pool.
func NewScheduler(cores int) *Scheduler {
	s := &Scheduler{cores: max(cores, 1)}
	s.ready.L = &s.mu
	for range s.cores {
		s.workers.Go(s.work)
	}
	return s
}

// Inline keeps all work on its caller's goroutine.
var Inline = &Scheduler{cores: 1, inline: true}

// Close stops the pool, once no statement is running.
func (s *Scheduler) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.ready.Broadcast()
	s.workers.Wait()
}

// Lanes returns the most lanes that a pipeline may use.
func (s *Scheduler) Lanes() int { return s.cores }

func (s *Scheduler) isLarge(rows int) bool { return rows >= largeRows || s.Eager }

// isCrowded reports whether every core has a job, so that more lanes for a short
// statement would only add state to be merged.
func (s *Scheduler) isCrowded() bool { return !s.Eager && int(s.waiting.Load()) >= s.cores }

// run takes turns on each lane until none has more. Small work starts on the
// caller's goroutine with lane 0 alone, and is over if that lane ends there.
func (s *Scheduler) run(owner *Owner, lanes, rows int, t turn) error {
	if lanes == 0 {
		return nil
	}
	if s.inline || !s.isLarge(rows) || s.isCrowded() {
		if more, err := s.begin(t); err != nil || !more {
			return err
		}
	}
	j := &job{turn: t, owner: owner, idle: []int{0}, lanes: lanes, done: make(chan struct{})}
	if !s.isCrowded() {
		j.widen()
	}
	s.mu.Lock()
	if owner.arrived.IsZero() {
		owner.arrived = time.Now()
	}
	j.share = s.shares.join(owner.Database).join(owner.Tenant)
	s.jobs = append(s.jobs, j)
	s.waiting.Add(1)
	s.mu.Unlock()
	s.ready.Broadcast()
	<-j.done
	return j.err
}

// begin takes turns on lane 0 for as long as the caller's goroutine may. Its longest
// turn does not count, since the thread may have lost its core then.
func (s *Scheduler) begin(t turn) (more bool, err error) {
	var used, longest time.Duration
	for began := time.Now(); s.inline || used-longest < inlineTime; {
		if more, err = t(0); err != nil || !more {
			return false, err
		}
		since := time.Since(began)
		used, longest = since, max(longest, since-used)
	}
	return true, nil
}

func byTurn(a, b *job) int {
	return cmp.Or(cmp.Compare(a.share.parent.used, b.share.parent.used), cmp.Compare(a.share.used, b.share.used), a.owner.due().Compare(b.owner.due()))
}

func (s *Scheduler) work() {
	debug.SetPanicOnFault(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.closed {
		var next *job
		for _, j := range s.jobs {
			if len(j.idle) > 0 && (next == nil || byTurn(j, next) < 0) {
				next = j
			}
		}
		if next == nil {
			s.ready.Wait()
		} else {
			s.give(next)
		}
	}
}

// give runs a job for a slice of time, with the lock released meanwhile.
func (s *Scheduler) give(j *job) {
	lane := j.idle[len(j.idle)-1]
	j.idle = j.idle[:len(j.idle)-1]
	j.running++
	isLong := j.owner.used > shortTime
	s.mu.Unlock()
	if isLong {
		yieldThread()
	}
	began := time.Now()
	more, err := j.take(lane, began)
	took := time.Since(began)
	s.mu.Lock()

	j.running--
	j.owner.used += took
	j.share.charge(took)
	if j.err = cmp.Or(j.err, err); j.err != nil {
		j.idle = nil
	} else if more {
		if j.idle = append(j.idle, lane); j.lanes > 1 && (j.owner.used > narrowTime || !s.isCrowded()) {
			j.widen()
			s.ready.Broadcast()
		}
	}
	if j.running == 0 && len(j.idle) == 0 {
		s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
		s.waiting.Add(-1)
		j.share.leave()
		close(j.done)
	}
}

func (j *job) take(lane int, began time.Time) (more bool, err error) {
	defer pgerr.Recover(&err)
	for {
		if more, err = j.turn(lane); !more || err != nil || time.Since(began) >= sliceTime {
			return more, err
		}
	}
}
