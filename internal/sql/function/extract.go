package function

import "github.com/terrace/terrace/internal/types"

func extractFunctions() []*Function {
	all := []*Function{
		binary("extract", text, interval, numeric, extractFromSpan).failsBy(0).tryFirst(spanEpochLoop),
		binary("date_part", text, interval, double, func(c *call, name string, s types.Span) (float64, error) {
			d, err := extractFromSpan(c, name, s)
			if c.field.field == epoch && s.IsFinite() {
				return spanSeconds(s), nil
			}
			return partAsFloat(d, c.field.field), err
		}).failsBy(0),
	}
	for _, arg := range []shape[int64]{date, timestamp, timestampTZ} {
		exact := func(c *call, name string, value int64) (types.Decimal, error) {
			return extract(c, name, arg.kind, value)
		}
		inexact := func(c *call, name string, value int64) (_ float64, err error) {
			if arg.kind == types.Date {
				if value, err = startOfDay(value, &types.Clock{}); err != nil {
					return 0, err
				}
			}
			d, err := extract(c, name, max(arg.kind, types.Timestamp), value)
			return partAsFloat(d, c.field.field), err
		}
		part := binary("date_part", text, arg, double, inexact).stableIfZoned()
		if arg.kind != types.Date {
			part.failsBy(0).tryFirst(partLoop(arg.kind))
		}
		all = append(all, part, binary("extract", text, arg, numeric, exact).stableIfZoned().failsBy(0).tryFirst(extractLoop(arg.kind)))
	}
	return all
}

// partAsFloat rounds as date_part does, which adds a fraction to whole seconds.
func partAsFloat(d types.Decimal, f field) float64 {
	micros, ok := d.Coef.Int64()
	if d.Scale == 0 || !ok || f == julianDay {
		return d.Float64()
	}
	unit := types.Pow10[d.Scale]
	if f == epoch {
		return float64(micros) / float64(unit)
	}
	fraction := micros % types.MicrosPerSecond
	return float64((micros-fraction)/unit) + float64(fraction)/float64(unit)
}

// spanSeconds rounds after each field, as date_part does.
func spanSeconds(s types.Span) float64 {
	const day = types.MicrosPerDay / types.MicrosPerSecond
	seconds := float64(s.Micros) / types.MicrosPerSecond
	return seconds + 365.25*day*float64(s.Months/12) + 30*day*float64(s.Months%12) + day*float64(s.Days)
}

// has reports whether a date or timestamp of a kind has a field.
func has(kind types.Kind, f field) bool {
	return f != 0 && (f < zoneOffset || kind == types.TimestampTZ) && (f >= types.Day || kind != types.Date)
}

func extract(c *call, name string, kind types.Kind, value int64) (types.Decimal, error) {
	f := c.field.lookup(name)
	switch {
	case !has(kind, f) && (f == 0 || !infiniteTimestamp(value)):
		return types.Decimal{}, c.field.refuse(kind, f != 0)
	case kind == types.Date && !types.DateInRange(value) || infiniteTimestamp(value):
		return infinitePart(value < 0, types.Year <= f && f <= types.Millennium || isoYear <= f && f <= epoch)
	case kind == types.Date:
		return types.DecimalFrom(datePart(value, f)), nil
	case f == epoch:
		return types.Decimal{Coef: operator('+').exact(value, types.UnixEpochMicros), Scale: 6}, nil
	}
	offset := c.clockFor(kind).Offset(value)
	if f == julianDay {
		days, timeOfDay := types.SplitTimestamp(value + offset)
		fraction, _ := types.Decimal{Coef: types.Int128From(timeOfDay)}.Div(types.DecimalFrom(types.MicrosPerDay))
		return fraction.Add(types.DecimalFrom(datePart(days, f)))
	}
	return types.Decimal{Coef: types.Int128From(timestampPart(value, offset, f)), Scale: partScale(f)}, nil
}

// infinitePart is infinite for a field that grows without end, and else NULL.
func infinitePart(negative, grows bool) (types.Decimal, error) {
	switch {
	case !grows:
		return types.Decimal{}, errNull
	case negative:
		return types.DecimalNegInfinity, nil
	}
	return types.DecimalInfinity, nil
}

// partScale returns the scale of what timestampPart gives.
func partScale(f field) int32 {
	switch f {
	case types.Second:
		return 6
	case types.Millisecond:
		return 3
	default:
		return 0
	}
}

func timestampPart(micros, offset int64, f field) int64 {
	switch days, timeOfDay := types.SplitTimestamp(micros + offset); {
	case f < types.Day:
		return clockPart(timeOfDay, f)
	case f == zoneOffset:
		return offset / types.MicrosPerSecond
	case f == zoneHour:
		return clockPart(offset, types.Hour)
	case f == zoneMinute:
		return clockPart(offset, types.Minute)
	default:
		return datePart(days, f)
	}
}

func clockPart(micros int64, f field) int64 {
	switch f {
	case types.Hour:
		return micros / types.MicrosPerHour
	case types.Minute:
		return micros / types.MicrosPerMinute % 60
	default:
		return micros % types.MicrosPerMinute
	}
}

// skipZero turns a count in which zero is the last before Christ into one without a zero.
func skipZero(n int64) int64 { return n + (n-1)>>63 }

func datePart(days int64, f field) int64 {
	switch f {
	case dayOfWeek:
		return types.SinceMonday(days + 1)
	case isoDayOfWeek:
		return types.SinceMonday(days) + 1
	}
	y, month, day := types.Civil(days)
	switch year := int64(y); f {
	case types.Day:
		return int64(day)
	case types.Month:
		return int64(month)
	case types.Quarter:
		return int64(month+2) / 3
	case types.Year:
		return skipZero(year)
	case types.Decade:
		return types.FloorDiv(year, 10)
	case types.Century:
		return skipZero(types.FloorDiv(year+99, 100))
	case types.Millennium:
		return skipZero(types.FloorDiv(year+999, 1000))
	case dayOfYear:
		return days - types.DateOf(y, 1, 0)
	case julianDay:
		return days - types.MinDate
	case epoch:
		return (days + types.UnixEpochDays) * (types.MicrosPerDay / types.MicrosPerSecond)
	}
	year, week := types.ISOWeek(days)
	if f == isoYear {
		return skipZero(int64(year))
	}
	return week
}

func extractFromSpan(c *call, name string, s types.Span) (types.Decimal, error) {
	f, months := c.field.lookup(name), int64(s.Months)
	var n int64
	switch {
	case f == 0 || f > types.Millennium && f != epoch:
		return types.Decimal{}, c.field.refuse(types.Interval, f != 0)
	case !s.IsFinite():
		return infinitePart(s.Micros < 0, f == types.Hour || f == types.Day || f >= types.Year)
	case f == epoch:
		// A year counts as 365.25 days, and any further month as 30.
		const yearExcess = (365.25 - 12*30) * types.MicrosPerDay
		return types.Decimal{Coef: s.Total().Add(types.Mul64(months/12, yearExcess)), Scale: 6}, nil
	case f < types.Day:
		n = clockPart(s.Micros, f)
	case f <= types.Week:
		n = int64(s.Days / f.Span().Days)
	case f == types.Month:
		n = months % 12
	case f == types.Quarter:
		n = months%12/3 + (months>>63 | 1)
	default:
		n = months / int64(f.Span().Months)
	}
	return types.Decimal{Coef: types.Int128From(n), Scale: partScale(f)}, nil
}
