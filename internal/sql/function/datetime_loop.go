package function

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Moving one of nearTimestamps by one of nearLengths gives a finite timestamp,
// and the distance between two of them fits 64 bits.
var (
	nearLengths    = bounds{-500 * 366 * types.MicrosPerDay, 500 * 366 * types.MicrosPerDay}
	nearTimestamps = bounds{types.MinTimestamp + nearLengths.hi, types.MaxTimestamp / 2}
)

// fixedLength returns that of an interval which all rows have, if it has no months and is near.
func fixedLength(v *vector.Vector) (int64, bool) {
	length, ok := v.Span(0).Total().Int64()
	return length, ok && uniform(v) && v.Span(0).Months == 0 && bounds{length, length}.within(nearLengths) &&
		bounds{v.Span(0).Micros, v.Span(0).Micros}.within(nearLengths)
}

// shiftLoop is the shortcut for moving timestamps by one length.
func shiftLoop(op operator) func(types.Type) shortcut {
	return func(result types.Type) shortcut {
		var scratch []int64
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			length, ok := fixedLength(args[1])
			span, daysVary := boundsOf(args[0].Bounds()), result.Kind == types.TimestampTZ && !types.IsUTC(env.Zone)
			if !ok || !span.within(nearTimestamps) || daysVary && args[1].Span(0).Days != 0 {
				return false
			}
			if op == '-' {
				length = -length
			}
			src := args[0].Int64s(&scratch)
			dst := vector.Make[int64](out, len(src))
			for i, micros := range src {
				dst[i] = micros + length
			}
			out.SetBounds(span.lo+length, span.hi+length)
			return true
		}
	}
}

// daysBetweenLoop is the shortcut for subtracting finite dates.
func daysBetweenLoop(result types.Type) shortcut {
	subtract := operator('-').within(types.Int4.Range())(result)
	return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
		return allWithin(args, finiteDateBounds) && subtract(env, args, out)
	}
}

func allWithin(args []*vector.Vector, limits bounds) bool {
	return !slices.ContainsFunc(args, func(v *vector.Vector) bool { return !boundsOf(v.Bounds()).within(limits) })
}

// differenceLoop is the shortcut for subtracting near timestamps.
func differenceLoop(types.Type) shortcut {
	var left, right []int64
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		if !allWithin(args, nearTimestamps) {
			return false
		}
		a, b, dst := args[0].Int64s(&left), args[1].Int64s(&right), vector.Make[types.Span](out, args[0].Len())
		for i := range dst {
			dst[i] = inDays(a[i] - b[i])
		}
		return true
	}
}

func inDays(micros int64) types.Span {
	return types.Span{Days: int32(micros / types.MicrosPerDay), Micros: micros % types.MicrosPerDay}
}

// dayLoop is the shortcut for the dates of near timestamps that have no zone.
func dayLoop(types.Type) shortcut {
	var scratch []int64
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		if !allWithin(args, nearTimestamps) {
			return false
		}
		dst := vector.Make[int64](out, args[0].Len())
		for i, micros := range args[0].Int64s(&scratch) {
			dst[i] = types.FloorDiv(micros, types.MicrosPerDay)
		}
		return true
	}
}

// binLoop is the shortcut for date_bin with one stride and one origin.
func binLoop(types.Type) shortcut {
	var scratch []int64
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		length, ok := fixedLength(args[0])
		span, origin := boundsOf(args[1].Bounds()), args[2].Int(0)
		if !ok || length <= 0 || !uniform(args[2]) || !span.within(nearTimestamps) || !(bounds{origin, origin}).within(nearTimestamps) {
			return false
		}
		binOf := func(micros int64) int64 { return origin + types.FloorDiv(micros-origin, length)*length }
		src, bin := args[1].Int64s(&scratch), origin
		dst := vector.Make[int64](out, len(src))
		for i, micros := range src {
			if uint64(micros-bin) >= uint64(length) {
				bin = binOf(micros)
			}
			dst[i] = bin
		}
		out.SetBounds(binOf(span.lo), binOf(span.hi))
		return true
	}
}

// partLoop is extractLoop for date_part, of the fields that need no rounding of their own.
func partLoop(kind types.Kind) func(types.Type) shortcut {
	return func(result types.Type) shortcut {
		exact, parts := extractLoop(kind)(result), vector.New(types.DecimalClass, nil)
		var name namedField
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			if partScale(name.lookup(args[0].Text(0))) != 0 || !exact(env, args, parts) {
				return false
			}
			dst, unit := vector.Make[float64](out, parts.Len()), float64(types.Pow10[parts.Scale()])
			for i, n := range vector.Data[int64](parts) {
				dst[i] = float64(n) / unit
			}
			return true
		}
	}
}

// extractLoop is the shortcut for one field of finite values.
func extractLoop(kind types.Kind) func(types.Type) shortcut {
	limits := nearTimestamps
	if kind == types.Date {
		limits = finiteDateBounds
	}
	return func(types.Type) shortcut {
		var name namedField
		var scratch []int64
		return func(env *Env, args []*vector.Vector, out *vector.Vector) bool {
			f, span := name.lookup(args[0].Text(0)), boundsOf(args[1].Bounds())
			if !uniform(args[0]) || !has(kind, f) || f == julianDay || !span.within(limits) {
				return false
			}
			switch src := args[1].Int64s(&scratch); kind {
			case types.Date:
				dateParts(out, src, span, f)
			case types.Timestamp:
				timestampParts(out, src, types.Clock{}, f)
			default:
				timestampParts(out, src, types.NewClock(env.Zone), f)
			}
			return true
		}
	}
}

// spanEpochLoop is the shortcut for the seconds of intervals that have no months and are near.
func spanEpochLoop(types.Type) shortcut {
	var name namedField
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		if !uniform(args[0]) || name.lookup(args[0].Text(0)) != epoch {
			return false
		}
		dst := vector.Make[int64](out, args[1].Len())
		for i, s := range vector.Data[types.Span](args[1]) {
			if s.Months != 0 || uint32(s.Days+1<<23) > 1<<24 || uint64(s.Micros+1<<61) > 1<<62 {
				return false
			}
			dst[i] = int64(s.Days)*types.MicrosPerDay + s.Micros
		}
		out.SetScale(6)
		return true
	}
}

func timestampParts(out *vector.Vector, src []int64, clock types.Clock, f field) {
	dst := vector.Make[int64](out, len(src))
	switch out.SetScale(partScale(f)); {
	case f == epoch:
		for i, micros := range src {
			dst[i] = micros + types.UnixEpochMicros
		}
		out.SetScale(6)
	case f < types.Day || f >= zoneOffset:
		for i, micros := range src {
			dst[i] = timestampPart(micros, clock.Offset(micros), f)
		}
	default:
		lastDay, part := int64(types.DateInfinity), int64(0)
		for i, micros := range src {
			if day := types.FloorDiv(micros+clock.Offset(micros), types.MicrosPerDay); day != lastDay {
				lastDay, part = day, datePart(day, f)
			}
			dst[i] = part
		}
	}
}

func dateParts(out *vector.Vector, dates []int64, span bounds, f field) {
	dst := vector.Make[int64](out, len(dates))
	if f != types.Year {
		for i, days := range dates {
			dst[i] = datePart(days, f)
		}
		return
	}
	for i, days := range dates {
		dst[i] = skipZero(int64(types.YearOf(days)))
	}
	out.SetBounds(datePart(span.lo, f), datePart(span.hi, f))
}
