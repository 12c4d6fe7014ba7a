package types

import (
	"math"

	"github.com/terrace/terrace/internal/pgerr"
)

// The infinite intervals.
var (
	SpanInfinity    = Span{Micros: math.MaxInt64, Days: math.MaxInt32, Months: math.MaxInt32}
	SpanNegInfinity = Span{Micros: math.MinInt64, Days: math.MinInt32, Months: math.MinInt32}
)

// ErrIntervalRange reports a result that no interval holds.
var ErrIntervalRange error = pgerr.New(pgerr.DatetimeFieldOverflow, "interval out of range")

const daysPerMonth = 30

// IsFinite reports whether s is neither of the infinities.
func (s Span) IsFinite() bool { return s != SpanInfinity && s != SpanNegInfinity }

// Total returns the microseconds by which intervals compare, a month counting
// as 30 days.
func (s Span) Total() Int128 {
	return Mul64(int64(s.Months)*daysPerMonth+int64(s.Days), MicrosPerDay).Add(Int128From(s.Micros))
}

// Cmp compares intervals by their Total.
func (s Span) Cmp(t Span) int { return s.Total().Cmp(t.Total()) }

// NewSpan returns a finite interval, or an error if a field is too large.
func NewSpan(months, days int64, micros Int128) (Span, error) {
	narrow, ok := micros.Int64()
	s := Span{Micros: narrow, Days: int32(days), Months: int32(months)}
	if !ok || int64(s.Days) != days || int64(s.Months) != months || !s.IsFinite() {
		return Span{}, ErrIntervalRange
	}
	return s, nil
}

func infiniteSpan(negative bool) Span {
	if negative {
		return SpanNegInfinity
	}
	return SpanInfinity
}

// Add returns s+t, field by field.
func (s Span) Add(t Span) (Span, error) {
	switch {
	case s.IsFinite() && t.IsFinite():
		micros := Int128From(s.Micros).Add(Int128From(t.Micros))
		return NewSpan(int64(s.Months)+int64(t.Months), int64(s.Days)+int64(t.Days), micros)
	case s.IsFinite():
		return t, nil
	case t.IsFinite() || s == t:
		return s, nil
	}
	return Span{}, ErrIntervalRange
}

// Neg returns -s.
func (s Span) Neg() (Span, error) {
	if !s.IsFinite() {
		return infiniteSpan(s == SpanInfinity), nil
	}
	return NewSpan(-int64(s.Months), -int64(s.Days), Int128From(s.Micros).Neg())
}

// Sub returns s-t, field by field.
func (s Span) Sub(t Span) (Span, error) {
	negated, err := t.Neg()
	if err != nil {
		return Span{}, err
	}
	return s.Add(negated)
}

// Mul returns s*f.
func (s Span) Mul(f float64) (Span, error) {
	if !s.IsFinite() || math.IsInf(f, 0) {
		sign := float64(s.Total().Sign()) * f
		if sign == 0 || math.IsNaN(sign) {
			return Span{}, ErrIntervalRange
		}
		return infiniteSpan(sign < 0), nil
	}
	return cascade(float64(s.Months)*f, float64(s.Days)*f, float64(s.Micros)*f)
}

// Div returns s/f.
func (s Span) Div(f float64) (Span, error) {
	switch {
	case f == 0:
		return Span{}, ErrDivisionByZero
	case !s.IsFinite():
		return s.Mul(1 / f)
	}
	return cascade(float64(s.Months)/f, float64(s.Days)/f, float64(s.Micros)/f)
}

// cascade moves fractions of months down to days, and of days down to
// microseconds, rounding where PostgreSQL does. The conversions to float64
// keep the compiler from fusing a product with a sum.
func cascade(months, days, micros float64) (Span, error) {
	const secondsPerDay = MicrosPerDay / MicrosPerSecond
	if !(math.Abs(months) < 1<<31 && math.Abs(days) < 1<<31) {
		return Span{}, ErrIntervalRange
	}
	round := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	months, monthPart := math.Modf(months)
	days, dayPart := math.Modf(days)
	monthDays := round(monthPart * daysPerMonth)
	seconds := round((dayPart + monthDays - math.Trunc(monthDays)) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	seconds -= carried * secondsPerDay
	micros = math.RoundToEven(micros + float64(seconds*1e6))
	if !(-1<<63 <= micros && micros < 1<<63) {
		return Span{}, ErrIntervalRange
	}
	return NewSpan(int64(months), int64(days+carried+math.Trunc(monthDays)), Int128From(int64(micros)))
}

// FitSpan drops from s what is below the last field of t, and rounds it to t's
// precision.
func FitSpan(s Span, t Type) (Span, error) {
	if t.Mod == 0 || !s.IsFinite() {
		return s, nil
	}
	switch t.IntervalFields().last() {
	case YearField:
		return Span{Months: s.Months / 12 * 12}, nil
	case MonthField:
		return Span{Months: s.Months}, nil
	case DayField:
		s.Micros = 0
	case HourField:
		s.Micros -= s.Micros % MicrosPerHour
	case MinuteField:
		s.Micros -= s.Micros % MicrosPerMinute
	}
	return NewSpan(int64(s.Months), int64(s.Days), roundMicros(s.Micros, t.SecondDigits()))
}

// roundMicros rounds to digits after the point of a second, away from zero.
func roundMicros(micros int64, digits int) Int128 {
	seconds := Decimal{Coef: Int128From(micros), Scale: maxSecondDigits}
	return seconds.Round(int32(digits)).Round(maxSecondDigits).Coef
}
