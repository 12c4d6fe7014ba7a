package quota

import "time"

// longestWait keeps the wait for a tiny rate within a Duration.
const longestWait = 365 * 24 * time.Hour

// bucket holds the queries that may run now. The zero value is a full one, so a
// full bucket can be forgotten.
type bucket struct {
	// share is the part of rate at which it was last filled, and at is when.
	rate   Rate
	share  float64
	at     time.Duration
	tokens float64
}

func burst(share float64) float64 { return max(share, 1) }

// filled returns the bucket as it is at a later time, under a rate and a share that
// may have changed. A higher rate brings only the room that it adds, and a higher
// share none, since another broker has had that room.
func (b bucket) filled(rate Rate, share float64, now time.Duration) bucket {
	tokens := burst(share)
	if b.share != 0 {
		if rate > b.rate {
			b.tokens += max(0, burst(share)-burst(b.share))
		}
		tokens = min(tokens, b.tokens+(now-b.at).Seconds()*share)
	}
	return bucket{rate, share, now, tokens}
}

func (b bucket) isFull(now time.Duration) bool {
	return b.filled(b.rate, b.share, now).tokens >= burst(b.share)
}

// wait returns the time until there is room for a query, which is zero if there
// is. A shortfall of under a nanosecond is an error of rounding.
func (b bucket) wait() time.Duration {
	if b.tokens >= 1 {
		return 0
	}
	return time.Duration(min((1-b.tokens)/b.share*float64(time.Second), float64(longestWait)))
}

func (b bucket) spent() bucket {
	b.tokens--
	return b
}
