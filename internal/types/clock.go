package types

import (
	"math"
	"time"
)

// Clock converts between instants and the local times of one zone. It
// remembers the last period of constant offset, so nearby timestamps cost one
// comparison. The zero Clock is UTC. Timestamps given to it must be finite.
type Clock struct {
	zone       *time.Location
	start, end int64
	offset     int64
}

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
	if c.zone == nil {
		c.start, c.end = math.MinInt64, math.MaxInt64
		return
	}
	start, end := timeIn(instant, c.zone).ZoneBounds()
	c.start, c.end, c.offset = math.MinInt64, math.MaxInt64, offsetAt(instant, c.zone)
	bound := func(t time.Time) int64 {
		const limit = math.MaxInt64 / MicrosPerSecond
		return min(max(t.Unix()-UnixEpochMicros/MicrosPerSecond, -limit), limit) * MicrosPerSecond
	}
	if !start.IsZero() {
		c.start = bound(start)
	}
	if !end.IsZero() {
		c.end = bound(end)
	}
}

// Steady reports whether the offset is known to be the same between two instants.
func (c *Clock) Steady(from, to int64) bool {
	c.Offset(from)
	return to < c.end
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
