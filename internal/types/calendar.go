package types

import (
	"math"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// Lengths of time in the unit of timestamps.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// Where 2000-01-01, from which dates and timestamps count, lies after 1970-01-01.
const (
	UnixEpochDays   = 10957
	UnixEpochMicros = UnixEpochDays * MicrosPerDay
)

// The infinite dates and timestamps, and the limits of the finite ones.
const (
	DateInfinity         = math.MaxInt32
	DateNegInfinity      = math.MinInt32
	TimestampInfinity    = math.MaxInt64
	TimestampNegInfinity = math.MinInt64

	MinDate      = -2451545   // 4714-11-24 BC, day zero of the Julian period
	MaxDate      = 2145031948 // 5874897-12-31
	MinTimestamp = MinDate * MicrosPerDay
	MaxTimestamp = 106751983*MicrosPerDay - 1 // the end of 294276
)

// Errors for results outside those limits.
var (
	ErrDateRange      error = pgerr.New(pgerr.DatetimeFieldOverflow, "date out of range")
	ErrTimestampRange error = pgerr.New(pgerr.DatetimeFieldOverflow, "timestamp out of range")
)

// DateInRange reports whether days is a finite date.
func DateInRange(days int64) bool { return MinDate <= days && days <= MaxDate }

// TimestampInRange reports whether micros is a finite timestamp.
func TimestampInRange(micros int64) bool { return MinTimestamp <= micros && micros <= MaxTimestamp }

// TimestampFrom returns t as a timestamp with time zone.
func TimestampFrom(t time.Time) int64 { return t.UnixMicro() - UnixEpochMicros }

// FloorDiv divides by a positive b toward negative infinity.
func FloorDiv(a, b int64) int64 {
	q := a / b
	return q + (a-q*b)>>63
}

// SplitTimestamp returns the date of a finite timestamp and its time of day.
func SplitTimestamp(micros int64) (days, clock int64) {
	days = FloorDiv(micros, MicrosPerDay)
	return days, micros - days*MicrosPerDay
}

// JoinTimestamp undoes SplitTimestamp, for a time of day of any size. It allows
// a day beyond either limit, since a local time may lie there.
func JoinTimestamp(days, clock int64) (int64, bool) {
	micros, ok := Mul64(days, MicrosPerDay).Add(Int128From(clock)).Int64()
	return micros, ok && MinTimestamp-MicrosPerDay <= micros && micros <= MaxTimestamp+MicrosPerDay
}

// The calendar repeats every era of 400 years. The conversions count from a
// March many eras ago, so that leap days come last and nothing is negative.
const (
	daysPerEra  = 146097
	erasBack    = 1 << 23
	firstYear   = 2000 - 400*erasBack
	daysToEpoch = daysPerEra*erasBack - 31 - 29
)

// DateOf returns the date with a year, month and day. Year zero is 1 BC.
func DateOf(year, month, day int) int64 {
	if month < 3 {
		year, month = year-1, month+12
	}
	y := int64(year) - firstYear
	return y*365 + y/4 - y/100 + y/400 + int64((153*(month-3)+2)/5+day-1) - daysToEpoch
}

// marchYear returns the year that began on the first of March before a date,
// and the days since then.
func marchYear(days int64) (year int, rest uint32) {
	quarters := 4*uint64(days+daysToEpoch) + 3
	inCentury := uint32(quarters%daysPerEra) | 3
	return int(quarters/daysPerEra*100) + int(inCentury/1461) + firstYear, inCentury % 1461 / 4
}

// YearOf returns the year of a finite date. Year zero is 1 BC.
func YearOf(days int64) int {
	year, rest := marchYear(days)
	return year + int((rest+206)>>9) // one more from day 306, the first of January
}

// Civil returns the year, month and day of a finite date. Year zero is 1 BC.
func Civil(days int64) (year, month, day int) {
	year, rest := marchYear(days)
	months := (5*rest + 2) / 153
	day = int(rest-(153*months+2)/5) + 1
	if months >= 10 {
		return year + 1, int(months) - 9, day
	}
	return year, int(months) + 3, day
}

// DaysInMonth returns the length of a month.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// FitTimestamp rounds a timestamp to the precision of t.
func FitTimestamp(micros int64, t Type) int64 {
	if t.Mod == 0 || !TimestampInRange(micros) {
		return micros
	}
	rounded, _ := roundMicros(micros, t.SecondDigits()).Int64()
	return min(rounded, MaxTimestamp)
}

// SinceMonday returns the days since the start of a date's week.
func SinceMonday(days int64) int64 { return days + 5 - FloorDiv(days+5, 7)*7 }

// ISOWeek returns the year and the number of a date's week, which belongs to the year of its Thursday.
func ISOWeek(days int64) (year int, week int64) {
	thursday := days - SinceMonday(days) + 3
	year = YearOf(thursday)
	return year, (thursday - DateOf(year, 1, 0) + 6) / 7
}
