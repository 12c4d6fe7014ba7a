package function

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func truncFunctions() []*Function {
	all := []*Function{
		binary("date_trunc", text, interval, interval, truncSpan).failsBy(0),
		ternary("date_trunc", text, timestampTZ, text, timestampTZ, func(c *call, unit string, micros int64, zone string) (int64, error) {
			clock, err := c.clockNamed(zone)
			if err != nil {
				return 0, err
			}
			return truncNamed(c, unit, micros, clock)
		}),
	}
	for _, arg := range []shape[int64]{timestamp, timestampTZ} {
		trunc := func(c *call, unit string, micros int64) (int64, error) {
			return truncNamed(c, unit, micros, c.clockFor(arg.kind))
		}
		all = append(all,
			binary("date_trunc", text, arg, arg, trunc).stableIfZoned().monotonic(1).failsBy(0).tryFirst(newTruncLoop),
			ternary("date_bin", interval, arg, arg, arg, dateBin).monotonic(1).tryFirst(binLoop),
		)
	}
	return all
}

// truncUnit returns the unit with a name, if a value of the result's type has it.
func truncUnit(c *call, name string) (types.Unit, error) {
	unit := c.field.lookup(name)
	if unit == 0 || unit > types.Millennium {
		return 0, c.field.refuse(c.resultType.Kind, unit >= zoneOffset)
	}
	return unit, nil
}

func truncNamed(c *call, name string, micros int64, clock *types.Clock) (int64, error) {
	unit, err := truncUnit(c, name)
	if err != nil || infiniteTimestamp(micros) {
		return micros, err
	}
	return checkTimestamp(truncate(micros, unit, clock))
}

// truncate keeps the instant's offset for units below a day. For the others it
// takes the one in force when the first day began.
func truncate(micros int64, unit types.Unit, clock *types.Clock) int64 {
	days, timeOfDay := types.SplitTimestamp(clock.Local(micros))
	if unit < types.Day {
		return micros - timeOfDay%unit.Span().Micros
	}
	return clock.Instant(firstDay(days, unit) * types.MicrosPerDay)
}

// firstDay returns the date on which the unit that holds a date begins.
func firstDay(days int64, unit types.Unit) int64 {
	switch unit {
	case types.Day:
		return days
	case types.Week:
		return days - types.SinceMonday(days)
	}
	year, month, day := types.Civil(days)
	switch years := int64(unit.Span().Months / 12); unit {
	case types.Month:
		return days - int64(day-1)
	case types.Quarter:
		return types.DateOf(year, month-(month-1)%3, 1)
	case types.Century, types.Millennium:
		return types.DateOf(int(types.FloorDiv(int64(year-1), years)*years)+1, 1, 1)
	default:
		return types.DateOf(int(types.FloorDiv(int64(year), years)*years), 1, 1)
	}
}

// truncLoop truncates whole vectors to one unit.
type truncLoop struct {
	zoned   bool
	unit    namedField
	scratch []int64
	// same serves the batches that lie within one unit, as long as that is the same.
	same vector.Vector
}

func newTruncLoop(result types.Type) shortcut {
	return (&truncLoop{zoned: result.Kind == types.TimestampTZ}).run
}

func (t *truncLoop) run(env *Env, args []*vector.Vector, out *vector.Vector) bool {
	// From here on no unit begins before the first timestamp.
	const safe = types.MinTimestamp + 1000*366*types.MicrosPerDay
	unit, span := t.unit.lookup(args[0].Text(0)), boundsOf(args[1].Bounds())
	if !uniform(args[0]) || unit == 0 || unit > types.Millennium || !span.within(bounds{safe, types.MaxTimestamp}) {
		return false
	}
	var clock types.Clock
	if t.zoned {
		clock = types.NewClock(env.Zone)
	}
	// The margin covers the first day's start and any time that came twice.
	const margin = 2 * types.MicrosPerDay
	isSteady, first, last := clock.Steady(span.lo-margin, span.hi+margin), truncate(span.lo, unit, &clock), truncate(span.hi, unit, &clock)
	if isSteady && first == last {
		t.repeat(out, first, args[1].Len())
		return true
	}
	src := args[1].Int64s(&t.scratch)
	dst := vector.Make[int64](out, len(src))
	if !isSteady {
		truncEach(dst, src, unit, &clock)
		return true
	}
	length := int64(unit.Span().Days)*types.MicrosPerDay + unit.Span().Micros
	switch offset := clock.Offset(span.lo); {
	case unit > types.Day:
		truncEach(dst, src, unit, &clock)
	case args[1].Ascends() && (last-first)/length < int64(len(src)/minStepRows):
		floorSteps(dst, src, first, length)
	case unit == types.Day:
		floorAll(dst, src, offset, types.MicrosPerDay)
	case unit == types.Hour:
		floorAll(dst, src, offset, types.MicrosPerHour)
	case unit == types.Minute:
		floorAll(dst, src, offset, types.MicrosPerMinute)
	default:
		floorAll(dst, src, offset, uint64(length))
	}
	if out.SetBounds(first, last); args[1].Ascends() {
		out.SetAscending()
	}
	return true
}

func (t *truncLoop) repeat(out *vector.Vector, start int64, rows int) {
	if t.same.Len() < rows || t.same.Int(0) != start {
		t.same.Init(types.IntegerClass, nil)
		t.same.Fill(types.IntValue(start), rows)
	}
	out.Slice(&t.same, 0, rows)
}

// minStepRows is the mean number of rows in a unit from which searching beats dividing.
const minStepRows = 32

// floorSteps floors ascending values to start plus a multiple of length. It reads few of them.
func floorSteps(dst, src []int64, start, length int64) {
	for ; len(src) > 0; start += length {
		n := vector.CountBelow(src, start+length)
		vector.Repeat(dst[:n], start)
		dst, src = dst[n:], src[n:]
	}
}

// floorAll is inlined, so that a constant length divides by multiplying.
func floorAll(dst, src []int64, offset int64, length uint64) {
	bias := uint64(offset - types.MinTimestamp) // whole days, so that nothing is negative
	for i, micros := range src[:len(dst)] {
		dst[i] = micros - int64((uint64(micros)+bias)%length)
	}
}

// truncEach works out a unit's start again only when the local day changes.
func truncEach(dst, src []int64, unit types.Unit, clock *types.Clock) {
	starts := *clock // with a period of its own, since starts lie earlier
	lastDay, lastStart := int64(types.DateInfinity), int64(0)
	for i, micros := range src {
		if unit < types.Day {
			dst[i] = truncate(micros, unit, clock)
			continue
		}
		if day := types.FloorDiv(clock.Local(micros), types.MicrosPerDay); day != lastDay {
			lastDay, lastStart = day, starts.Instant(firstDay(day, unit)*types.MicrosPerDay)
		}
		dst[i] = lastStart
	}
}

func truncSpan(c *call, name string, s types.Span) (types.Span, error) {
	unit, err := truncUnit(c, name)
	switch {
	case unit == types.Week:
		return s, c.field.refuse(types.Interval, true).WithDetail("Months usually have fractional weeks.")
	case err != nil || !s.IsFinite():
		return s, err
	case unit > types.Week:
		return types.Span{Months: s.Months - s.Months%unit.Span().Months}, nil
	case unit == types.Day:
		s.Micros = 0
	default:
		s.Micros -= s.Micros % unit.Span().Micros
	}
	return s, nil
}

func dateBin(_ *call, stride types.Span, micros, origin int64) (int64, error) {
	length, lengthOK := stride.Total().Int64()
	distance, distanceOK := operator('-').exact(micros, origin).Int64()
	switch {
	case infiniteTimestamp(micros):
		return micros, nil
	case infiniteTimestamp(origin):
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "origin out of range")
	case !stride.IsFinite():
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "timestamps cannot be binned into infinite intervals")
	case stride.Months != 0:
		return 0, pgerr.New(pgerr.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	case lengthOK && length <= 0:
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "stride must be greater than zero")
	case !lengthOK || !distanceOK:
		return 0, types.ErrIntervalRange
	}
	past := distance - types.FloorDiv(distance, length)*length
	return addSpan(micros, types.Span{Micros: -past}, &types.Clock{})
}
