package function

import (
	"math"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// timeFunctions are those of the time of day.
func timeFunctions() []*Function {
	clock := intShape(types.Time)
	plus, onDate := movingTime("+", "add infinite interval to", 1), partial2("+", date, clock, timestamp, atTime)
	return []*Function{
		plus, plus.commuted(), movingTime("-", "subtract infinite interval from", -1), onDate, onDate.commuted(),
		total2("-", clock, clock, interval, func(a, b int64) types.Span { return types.Span{Micros: a - b} }),
		ternary("make_time", integer, integer, double, clock, makeTime),
		binary("extract", text, clock, numeric, extractFromTime).failsBy(0),
		binary("date_part", text, clock, double, func(c *call, name string, micros int64) (float64, error) {
			d, err := extractFromTime(c, name, micros)
			return partAsFloat(d, c.field.field), err
		}).failsBy(0),
		rowwise("localtime", nil, clock, func(c *call) (int64, error) {
			return timeOfDay(c.clockFor(types.TimestampTZ).Local(c.env.Now)), nil
		}).stable().infallible(),
	}
}

func movingTime(name, action string, sign int64) *Function {
	return partial2(name, intShape(types.Time), interval, intShape(types.Time), func(micros int64, s types.Span) (int64, error) {
		if !s.IsFinite() {
			return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot %s time", action)
		}
		return timeOfDay(micros + sign*(s.Micros%types.MicrosPerDay)), nil
	})
}

func atTime(days, micros int64) (int64, error) {
	midnight, err := startOfDay(days, &types.Clock{})
	if err != nil || infiniteTimestamp(midnight) {
		return midnight, err
	}
	return checkTimestamp(midnight + micros)
}

func makeTime(_ *call, hour, minute int64, seconds float64) (int64, error) {
	fraction := math.RoundToEven(seconds * types.MicrosPerSecond)
	micros := hour*types.MicrosPerHour + minute*types.MicrosPerMinute + int64(fraction)
	if uint64(hour) > 24 || uint64(minute) > 59 || !(0 <= fraction && fraction <= types.MicrosPerMinute) || micros > types.MicrosPerDay {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "time field value out of range: %d:%02d:%02g", hour, minute, seconds)
	}
	return micros, nil
}

func extractFromTime(c *call, name string, micros int64) (types.Decimal, error) {
	switch f := c.field.lookup(name); {
	case f == epoch:
		return types.Decimal{Coef: types.Int128From(micros), Scale: 6}, nil
	case f == 0 || f >= types.Day:
		return types.Decimal{}, c.field.refuse(types.Time, f != 0)
	default:
		return types.Decimal{Coef: types.Int128From(clockPart(micros, f)), Scale: partScale(f)}, nil
	}
}
