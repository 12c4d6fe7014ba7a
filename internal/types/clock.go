package types

import (
	"iter"
	"math"
	"time"
)

// Clock converts between instants and the local times of one zone. It
// remembers the periods of constant offset that it has met, so nearby
// timestamps cost one comparison. The zero Clock is UTC. Timestamps given to it
// must be finite.
type Clock struct {
	period
	zone   *time.Location
	recent [16]period
	found  uint
}

// period is the instants from start up to end, which have one offset.
type period struct{ start, end, offset int64 }

// NewClock returns a clock for zone; nil is UTC.
func NewClock(zone *time.Location) Clock {
	if IsUTC(zone) {
		return Clock{}
	}
	return Clock{zone: zone}
}

// IsUTC reports whether zone is nil or time.UTC, for which nothing is converted.
func IsUTC(zone *time.Location) bool { return zone == nil || zone == time.UTC }

func timeIn(micros int64, zone *time.Location) time.Time {
	return time.Unix(FloorDiv(micros, MicrosPerSecond)+UnixEpochMicros/MicrosPerSecond, 0).In(zone)
}

func offsetAt(micros int64, zone *time.Location) int64 {
	if IsUTC(zone) {
		return 0
	}
	_, seconds := timeIn(micros, zone).Zone()
	return int64(seconds) * MicrosPerSecond
}

// Offset returns how many microseconds local time is ahead of UTC at an instant.
func (c *Clock) Offset(instant int64) int64 {
	if instant < c.start || instant >= c.end {
		c.seek(instant)
	}
	return c.offset
}

func (c *Clock) seek(instant int64) {
	for _, c.period = range &c.recent {
		if c.start <= instant && instant < c.end {
			return
		}
	}
	c.period = periodAt(instant, c.zone)
	c.recent[c.found%uint(len(c.recent))] = c.period
	c.found++
}

func periodAt(instant int64, zone *time.Location) period {
	if zone == nil {
		return period{start: math.MinInt64, end: math.MaxInt64}
	}
	bound := func(t time.Time, open int64) int64 {
		const limit = math.MaxInt64 / MicrosPerSecond
		// An open end is the zero Time; a real one at that instant has the zone.
		if t.Location() != zone {
			return open
		}
		return min(max(t.Unix()-UnixEpochMicros/MicrosPerSecond, -limit), limit) * MicrosPerSecond
	}
	start, end := timeIn(instant, zone).ZoneBounds()
	return period{bound(start, math.MinInt64), bound(end, math.MaxInt64), offsetAt(instant, zone)}
}

// Steady reports whether the offset is known to be the same between two instants.
func (c *Clock) Steady(from, to int64) bool {
	c.Offset(from)
	return to < c.end
}

// Changes yields, in order, the instants before a limit at which the offset may change.
func (c *Clock) Changes(limit int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for at := periodAt(MinTimestamp, c.zone).end; at < limit && yield(at); {
			// The last period of a leap year can be said to end before it does.
			at = max(periodAt(at, c.zone).end, at+MicrosPerHour)
		}
	}
}

// Local returns what the zone's clocks read at an instant.
func (c *Clock) Local(instant int64) int64 { return instant + c.Offset(instant) }

// Instant returns when the zone's clocks read local. As in PostgreSQL, a time
// that was skipped takes the offset from before the change, and one that came
// twice takes the offset from after it.
func (c *Clock) Instant(local int64) int64 {
	before, after := c.Offset(local-MicrosPerDay), c.Offset(local+MicrosPerDay)
	if before == after || c.Offset(local-after) == after {
		return local - after
	}
	return local - before
}
