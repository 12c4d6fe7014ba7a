package function

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func datetimeFunctions() []*Function {
	plusDays := partial2("+", date, integer, date, addDays).monotonic(0).tryFirst(finiteDates('+'))
	times := partial2("*", interval, double, interval, types.Span.Mul)
	all := []*Function{
		plusDays, plusDays.commuted(),
		partial2("-", date, integer, date, func(d, n int64) (int64, error) { return addDays(d, -n) }).
			monotonic(0).tryFirst(finiteDates('-')),
		partial2("-", date, date, integer, func(a, b int64) (int64, error) {
			if !types.DateInRange(a) || !types.DateInRange(b) {
				return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot subtract infinite dates")
			}
			return a - b, nil
		}).monotonic(0).tryFirst(daysBetweenLoop),
		partial2("+", interval, interval, interval, types.Span.Add),
		partial2("-", interval, interval, interval, types.Span.Sub),
		partial("-", interval, interval, types.Span.Neg),
		times, times.commuted(),
		partial2("/", interval, double, interval, types.Span.Div),
		total("isfinite", date, boolean, types.DateInRange),
		total("isfinite", interval, boolean, types.Span.IsFinite),
		ternary("make_date", integer, integer, integer, date, makeDate),
		partial("to_timestamp", double, timestampTZ, fromUnixSeconds).monotonic(0),
	}
	for _, arg := range []shape[int64]{date, timestamp, timestampTZ} {
		plus := shift('+', arg)
		all = append(all, plus, plus.commuted(), shift('-', arg))
	}
	for _, arg := range []shape[int64]{timestamp, timestampTZ} {
		all = append(all,
			partial2("-", arg, arg, interval, difference).monotonic(0).tryFirst(differenceLoop),
			total("isfinite", arg, boolean, types.TimestampInRange),
		)
	}
	return slices.Concat(all, atTimeZone(timestampTZ, timestamp, toLocal), atTimeZone(timestamp, timestampTZ, toInstant))
}

func infiniteTimestamp(micros int64) bool {
	return micros == types.TimestampInfinity || micros == types.TimestampNegInfinity
}

var finiteDateBounds = bounds{types.MinDate, types.MaxDate}

func checkTimestamp(micros int64) (int64, error) {
	if !types.TimestampInRange(micros) {
		return 0, types.ErrTimestampRange
	}
	return micros, nil
}

func toLocal(instant int64, clock *types.Clock) (int64, error) {
	if infiniteTimestamp(instant) {
		return instant, nil
	}
	return checkTimestamp(clock.Local(instant))
}

func toInstant(local int64, clock *types.Clock) (int64, error) {
	if infiniteTimestamp(local) {
		return local, nil
	}
	return checkTimestamp(clock.Instant(local))
}

// dayOf returns the date that clock shows at an instant.
func dayOf(instant int64, clock *types.Clock) int64 {
	if infiniteTimestamp(instant) {
		return min(max(instant, types.DateNegInfinity), types.DateInfinity)
	}
	return types.FloorDiv(clock.Local(instant), types.MicrosPerDay)
}

// startOfDay returns the instant at which clock reaches a date.
func startOfDay(days int64, clock *types.Clock) (int64, error) {
	switch days {
	case types.DateInfinity:
		return types.TimestampInfinity, nil
	case types.DateNegInfinity:
		return types.TimestampNegInfinity, nil
	}
	micros, err := instantAt(days, 0, clock)
	if err != nil {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "date out of range for timestamp")
	}
	return micros, nil
}

// instantAt returns when clock shows a date and a time of day.
func instantAt(days, timeOfDay int64, clock *types.Clock) (int64, error) {
	local, ok := types.JoinTimestamp(days, timeOfDay)
	if !ok {
		return 0, types.ErrTimestampRange
	}
	return toInstant(local, clock)
}

func addDays(days, n int64) (int64, error) {
	switch {
	case !types.DateInRange(days):
		return days, nil
	case !types.DateInRange(days + n):
		return 0, types.ErrDateRange
	}
	return days + n, nil
}

// finiteDates is the shortcut for moving dates of which none is infinite.
func finiteDates(op operator) func(types.Type) shortcut {
	return func(result types.Type) shortcut {
		move := op.within(types.MinDate, types.MaxDate)(result)
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			return boundsOf(args[0].Bounds()).within(finiteDateBounds) && move(env, args, out)
		}
	}
}

// shift defines adding an interval to a date or timestamp, or subtracting one.
func shift(op operator, arg shape[int64]) *Function {
	result := intShape(max(arg.kind, types.Timestamp))
	f := binary(string(op), arg, interval, result, func(c *call, value int64, s types.Span) (_ int64, err error) {
		clock := c.clockFor(arg.kind)
		if arg.kind == types.Date {
			value, err = startOfDay(value, clock)
		}
		if op == '-' && err == nil {
			s, err = s.Neg()
		}
		if err != nil {
			return 0, err
		}
		return addSpan(value, s, clock)
	}).stableIfZoned()
	// A month moves both January 30 and 31 to one day, where their times interleave.
	if arg.kind == types.Date {
		return f.monotonic(0)
	}
	return f.tryFirst(shiftLoop(op))
}

// addSpan adds months and days on clock's calendar, and then elapsed time.
func addSpan(micros int64, s types.Span, clock *types.Clock) (_ int64, err error) {
	switch {
	case !s.IsFinite() && infiniteTimestamp(micros) && micros != s.Micros:
		return 0, types.ErrTimestampRange
	case !s.IsFinite():
		return s.Micros, nil
	case infiniteTimestamp(micros):
		return micros, nil
	case s.Months != 0:
		days, timeOfDay := types.SplitTimestamp(clock.Local(micros))
		year, month, day := types.Civil(days)
		months := int64(year)*12 + int64(month-1) + int64(s.Months)
		year = int(types.FloorDiv(months, 12))
		month = int(months) - year*12 + 1
		micros, err = instantAt(types.DateOf(year, month, min(day, types.DaysInMonth(year, month))), timeOfDay, clock)
	}
	if s.Days != 0 && err == nil {
		days, timeOfDay := types.SplitTimestamp(clock.Local(micros))
		micros, err = instantAt(days+int64(s.Days), timeOfDay, clock)
	}
	sum, ok := operator('+').exact(micros, s.Micros).Int64()
	if err != nil || !ok {
		return 0, types.ErrTimestampRange
	}
	return checkTimestamp(sum)
}

func difference(a, b int64) (types.Span, error) {
	switch micros, ok := operator('-').exact(a, b).Int64(); {
	case !infiniteTimestamp(a) && !infiniteTimestamp(b):
		if ok {
			return inDays(micros), nil
		}
	case a > b:
		return types.SpanInfinity, nil
	case a < b:
		return types.SpanNegInfinity, nil
	}
	return types.Span{}, types.ErrIntervalRange
}

// atTimeZone defines AT TIME ZONE by a zone's name and by an offset.
func atTimeZone(from, to shape[int64], convert func(int64, *types.Clock) (int64, error)) []*Function {
	named := func(c *call, zone string, micros int64) (int64, error) {
		if infiniteTimestamp(micros) {
			return micros, nil
		}
		clock, err := c.clockNamed(zone)
		if err != nil {
			return 0, err
		}
		return convert(micros, clock)
	}
	fixed := func(offset types.Span, micros int64) (int64, error) {
		switch {
		case infiniteTimestamp(micros):
		case !offset.IsFinite():
			return 0, pgerr.New(pgerr.InvalidParameterValue, `interval time zone "%s" must be finite`, offset.Append(nil))
		case offset.Months != 0 || offset.Days != 0:
			return 0, pgerr.New(pgerr.InvalidParameterValue, `interval time zone "%s" must not include months or days`, offset.Append(nil))
		}
		east := offset.Micros - offset.Micros%types.MicrosPerSecond
		if to.kind == types.TimestampTZ {
			east = -east
		}
		return addSpan(micros, types.Span{Micros: east}, &types.Clock{})
	}
	return []*Function{binary("timezone", text, from, to, named), partial2("timezone", interval, from, to, fixed)}
}

func makeDate(_ *call, year, month, day int64) (int64, error) {
	y, m, d := int(year), int(month), int(day)
	if y < 0 {
		y++
	}
	if year == 0 || m < 1 || m > 12 || d < 1 || d > types.DaysInMonth(y, m) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", y, m, d)
	}
	days := types.DateOf(y, m, d)
	if !types.DateInRange(days) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "date out of range: %d-%02d-%02d", y, m, d)
	}
	return days, nil
}

func fromUnixSeconds(seconds float64) (int64, error) {
	micros := math.RoundToEven((seconds - types.UnixEpochMicros/types.MicrosPerSecond) * types.MicrosPerSecond)
	switch {
	case math.IsNaN(seconds):
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "timestamp cannot be NaN")
	case math.IsInf(seconds, 1):
		return types.TimestampInfinity, nil
	case math.IsInf(seconds, -1):
		return types.TimestampNegInfinity, nil
	case micros < types.MinTimestamp || micros >= types.MaxTimestamp+1:
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, `timestamp out of range: "%.6g"`, seconds)
	}
	return int64(micros), nil
}
