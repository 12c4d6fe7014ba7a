package quota

import (
	"math"
	"slices"
	"time"
)

const (
	// memory is the time constant with which measured rates fade.
	memory = 500 * time.Millisecond
	// negligible is the part of an even share under which demand is not tracked.
	negligible = 0.01
)

// share is this broker's part of one quota, and the demand that decides it. The nil
// share is the whole quota, and measures nothing.
type share struct {
	rate     Rate
	fraction float64
	// asked and admitted count every statement, and those that ran.
	asked, admitted meter
	// since is when the round began, and shortUntil when the last refusal by this
	// quota is forgotten.
	since, shortUntil time.Duration
}

// meter counts events, and turns them into a rate at the end of each round.
type meter struct{ count, rate float64 }

func (m *meter) measure(elapsed, memory float64) (latest float64) {
	latest = m.count / elapsed
	*m = meter{rate: latest + (m.rate-latest)*math.Exp(-elapsed/memory)}
	return latest
}

// ask counts a statement, and returns the queries a second that the share allows.
func (s *share) ask(rate Rate) float64 {
	if s == nil {
		return float64(rate)
	}
	s.rate = rate
	s.asked.count++
	return max(float64(rate)*s.fraction, math.SmallestNonzeroFloat64)
}

func (s *share) admit() {
	if s != nil {
		s.admitted.count++
	}
}

func (s *share) refuse(now time.Duration) {
	if s != nil {
		s.shortUntil = now + silence
	}
}

// round sets the share, given what other brokers want, and returns what this one
// wants. That is what it has used, unless this quota was what held it back: the
// statements that another quota refuses need no room here.
func (s *share) round(now time.Duration, even float64, others []float64) (wants float64, idle bool) {
	rate := float64(s.rate)
	if elapsed := (now - s.since).Seconds(); elapsed >= RoundEvery.Seconds()/2 {
		// A slow quota is measured over a few of its queries.
		span := max(memory.Seconds(), min(2/(rate*even), time.Minute.Seconds()))
		asked := max(s.asked.measure(elapsed, span), s.asked.rate)
		s.admitted.measure(elapsed, span)
		s.since = now
		// Room that is not asked for would only add to the cluster's burst.
		s.fraction = min(level(rate, others)/rate, asked/rate+even)
	}
	if now < s.shortUntil {
		return s.asked.rate, false
	}
	return s.admitted.rate, s.asked.count == 0 && s.asked.rate < negligible*even*rate
}

// level returns the most that a broker can have of a rate, if each of the others
// gets what it wants or as much. It sorts others.
func level(rate float64, others []float64) float64 {
	slices.Sort(others)
	for len(others) > 0 && others[0] < rate/float64(len(others)+1) {
		rate, others = rate-others[0], others[1:]
	}
	return rate / float64(len(others)+1)
}

// share returns that of a quota, or nil if there is no other broker.
func (l *Limiter) share(level Level, id uint64, now time.Duration) *share {
	if l.brokers.others.Load() == 0 {
		return nil
	}
	key := Key{l.id, level, id}
	s := l.shares[key]
	if s == nil {
		s = &share{fraction: l.brokers.even(), since: now}
		if l.shares == nil {
			l.shares = map[Key]*share{}
			l.brokers.track(l, true)
		}
		if len(l.shares) < maxTenants {
			l.shares[key] = s
		}
	}
	return s
}

// round sets the limiter's shares, and adds what it wants to own.
func (l *Limiter) round(others map[Key][]float64, own Demand) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, even := time.Since(l.epoch), l.brokers.even()
	for key, s := range l.shares {
		if wants, idle := s.round(now, even, others[key]); idle {
			delete(l.shares, key)
		} else if wants >= negligible*even*float64(s.rate) {
			own[key] = wants
		}
	}
	if len(l.shares) == 0 {
		l.shares = nil
		l.brokers.track(l, false)
	}
}
