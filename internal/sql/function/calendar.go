package function

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// calendarFunctions put times and intervals together from their fields, and move between them.
func calendarFunctions() []*Function {
	const n, seconds = types.Int4, types.Float8
	all := slices.Concat(
		optional(0, rowwise("make_interval", kinds(n, n, n, n, n, n, seconds), interval, makeInterval)),
		optional(6, rowwise("make_timestamptz", kinds(n, n, n, n, n, seconds, types.Text), timestampTZ, makeTimestamp).stable()),
		shiftsInZone("date_add", '+'), shiftsInZone("date_subtract", '-'),
	)
	for _, arg := range []shape[int64]{timestamp, timestampTZ} {
		between := func(c *call, a, b int64) (types.Span, error) { return age(a, b, c.clockFor(arg.kind)) }
		all = append(all,
			binary("age", arg, arg, interval, between).stableIfZoned(),
			unary("age", arg, interval, func(c *call, micros int64) (types.Span, error) {
				session := types.NewClock(c.env.Zone)
				midnight, err := startOfDay(dayOf(c.env.Now, &session), c.clockFor(arg.kind))
				if err != nil {
					return types.Span{}, err
				}
				return between(c, midnight, micros)
			}).stable(),
		)
	}
	return append(all,
		rowwise("make_timestamp", kinds(n, n, n, n, n, seconds), timestamp, makeTimestamp),
		justifying("justify_hours", true, false), justifying("justify_days", false, true), justifying("justify_interval", true, true),
		unary("timezone", timestampTZ, timestamp, func(c *call, micros int64) (int64, error) {
			return toLocal(micros, c.clockFor(types.TimestampTZ))
		}).stable(),
		unary("timezone", timestamp, timestampTZ, func(c *call, micros int64) (int64, error) {
			return toInstant(micros, c.clockFor(types.TimestampTZ))
		}).stable(),
	)
}

// shiftsInZone defines adding or subtracting an interval on the session's calendar, or on a named zone's.
func shiftsInZone(name string, op operator) []*Function {
	return []*Function{
		shift(op, timestampTZ).named(name),
		ternary(name, timestampTZ, interval, text, timestampTZ, func(c *call, micros int64, s types.Span, zone string) (int64, error) {
			clock, err := c.clockNamed(zone)
			if op == '-' && err == nil {
				s, err = s.Neg()
			}
			if err != nil {
				return 0, err
			}
			return addSpan(micros, s, clock)
		}),
	}
}

func makeInterval(c *call) (types.Span, error) {
	var fraction float64
	if len(c.args) > 6 {
		seconds := c.args[6].Float(c.row)
		if fraction = math.RoundToEven(seconds * types.MicrosPerSecond); finite(seconds) && !finite(fraction) {
			return types.Span{}, errFloatOverflow
		}
	}
	years, weeks := 12*c.integer(0, 0), 7*c.integer(2, 0)
	if !(-1<<63 <= fraction && fraction < 1<<63) || years != int64(int32(years)) || weeks != int64(int32(weeks)) {
		return types.Span{}, types.ErrIntervalRange
	}
	micros := operator('+').exact(c.integer(4, 0)*types.MicrosPerHour+c.integer(5, 0)*types.MicrosPerMinute, int64(fraction))
	return types.NewSpan(years+c.integer(1, 0), weeks+c.integer(3, 0), micros)
}

func makeTimestamp(c *call) (int64, error) {
	year, month, day := c.integer(0, 0), c.integer(1, 0), c.integer(2, 0)
	hour, minute, seconds := c.integer(3, 0), c.integer(4, 0), c.args[5].Float(c.row)
	days, err := makeDate(c, year, month, day)
	if err != nil {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", year, month, day)
	}
	sinceMidnight, err := makeTime(c, hour, minute, seconds)
	if err != nil {
		return 0, err
	}
	local, ok := types.JoinTimestamp(days, sinceMidnight)
	if !ok || !types.TimestampInRange(local) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "timestamp out of range: %d-%02d-%02d %d:%02d:%02g",
			year, month, day, hour, minute, seconds)
	}
	if len(c.args) == 6 {
		return toInstant(local, c.clockFor(c.resultType.Kind))
	}
	// Unlike that of AT TIME ZONE, a zone that is only a number counts eastward.
	if offset, ok, err := types.ParseOffset(c.text(6)); ok {
		if err != nil {
			return 0, err
		}
		return checkTimestamp(local - offset)
	}
	clock, err := c.clockNamed(c.text(6))
	if err != nil {
		return 0, err
	}
	return toInstant(local, clock)
}

// age subtracts field by field. A month that is borrowed is as long as that of the earlier time.
func age(a, b int64, clock *types.Clock) (types.Span, error) {
	if infiniteTimestamp(a) || infiniteTimestamp(b) {
		return difference(a, b)
	}
	laterDays, laterTime := types.SplitTimestamp(clock.Local(max(a, b)))
	days, sinceMidnight := types.SplitTimestamp(clock.Local(min(a, b)))
	laterYear, laterMonth, laterDay := types.Civil(laterDays)
	year, month, day := types.Civil(days)
	s := types.Span{Months: int32((laterYear-year)*12 + laterMonth - month), Days: int32(laterDay - day), Micros: laterTime - sinceMidnight}
	if s.Micros < 0 {
		s.Micros, s.Days = s.Micros+types.MicrosPerDay, s.Days-1
	}
	for s.Days < 0 {
		s.Days, s.Months = s.Days+int32(types.DaysInMonth(year, month)), s.Months-1
	}
	if a < b {
		return s.Neg()
	}
	return s, nil
}

// justifying defines a function that carries 24 hours into a day, 30 days into a
// month, or both, and gives the fields that it touches one sign.
func justifying(name string, hours, days bool) *Function {
	return partial(name, interval, interval, func(s types.Span) (types.Span, error) {
		if !s.IsFinite() {
			return s, nil
		}
		m, d, micros := int64(s.Months), int64(s.Days), s.Micros
		if hours {
			d, micros = d+micros/types.MicrosPerDay, micros%types.MicrosPerDay
		}
		if days {
			m, d = m+d/30, d%30
			lower := d
			if hours && d == 0 {
				lower = micros
			}
			m, d = m-borrow(m, lower), d+30*borrow(m, lower)
		}
		if hours {
			d, micros = d-borrow(d, micros), micros+types.MicrosPerDay*borrow(d, micros)
		}
		return types.NewSpan(m, d, types.Int128From(micros))
	})
}

// borrow returns the sign of a field if that of the one below is the opposite, and else zero.
func borrow(upper, lower int64) int64 {
	switch {
	case upper > 0 && lower < 0:
		return 1
	case upper < 0 && lower > 0:
		return -1
	}
	return 0
}
