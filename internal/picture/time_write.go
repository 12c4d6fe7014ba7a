package picture

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// fields are those of a local time or of an interval.
type fields struct {
	span             bool
	days             int64
	year, month, day int64
	// micros is the time of day.
	micros int64
	// east is the zone's offset in seconds.
	east int64
	zone string
}

// Append appends a finite local time, in a zone that has an offset and an abbreviation.
func (t *Time) Append(dst []byte, local, offset int64, zone string) []byte {
	days, micros := types.SplitTimestamp(local)
	y, m, d := types.Civil(days)
	return t.append(dst, &fields{
		days: days, year: int64(y), month: int64(m), day: int64(d), micros: micros, east: offset / types.MicrosPerSecond, zone: zone,
	})
}

// AppendSpan appends a finite interval.
func (t *Time) AppendSpan(dst []byte, s types.Span) ([]byte, error) {
	if t.calendar {
		return dst, pgerr.New(pgerr.InvalidDatetimeFormat, "invalid format specification for an interval value").
			WithHint("Intervals are not tied to specific calendar dates.")
	}
	f := fields{span: true, year: int64(s.Months / 12), month: int64(s.Months % 12), day: int64(s.Days), micros: s.Micros}
	f.days = types.DateOf(int(f.year), int(f.month), int(f.day))
	return t.append(dst, &f), nil
}

func (t *Time) append(dst []byte, f *fields) []byte {
	for i := range t.steps {
		switch s := &t.steps[i]; {
		case s.field == literal && len(s.text) == 1:
			dst = append(dst, s.text[0])
		case s.field == literal:
			dst = append(dst, s.text...)
		case s.field == fixedFormat, s.field == quarter && f.month == 0:
		case zoneName <= s.field && s.field <= zoneMinute:
			dst = s.appendZone(dst, f)
		case !s.field.isNumber():
			dst = s.appendWord(dst, f)
		default:
			start := len(dst)
			if dst = s.appendNumber(dst, f); s.ordinal {
				dst = s.suffixCase.append(dst, ordinalSuffix(dst[start:]))
			}
		}
	}
	return dst
}

func (s *timeStep) appendZone(dst []byte, f *fields) []byte {
	sign, seconds := byte('+'), f.east
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	switch {
	case s.field == zoneName:
		return s.letters.append(dst, f.zone)
	case s.field == zoneMinute:
		return appendInt(dst, seconds/60%60, 2)
	case s.field == zoneOffset && s.unpadded:
		dst = appendInt(append(dst, sign), seconds/3600, 0)
	default:
		dst = appendInt(append(dst, sign), seconds/3600, 2)
	}
	if s.field == zoneOffset && seconds%3600 != 0 {
		dst = appendInt(append(dst, ':'), seconds/60%60, 2)
	}
	return dst
}

func (s *timeStep) appendWord(dst []byte, f *fields) []byte {
	var index int64
	padded := 0
	switch s.field {
	case era:
		index = types.BoolValue(f.year <= 0).Int()
	case meridiem:
		index = max(f.micros/types.MicrosPerHour%24/12, 0)
	case monthName:
		index, padded = f.month-1, len("September")
	case dayName:
		index, padded = types.SinceMonday(f.days+1), len("Wednesday")
	default:
		switch index, padded = (f.month+12-1)%12, len("VIII"); {
		case f.month < 0:
			index = f.month + 12
		case f.month == 0 && f.year == 0:
			return dst
		case f.month == 0 && f.year < 0:
			index = 0
		}
	}
	word := s.shortened(s.words()[index])
	if dst = s.letters.append(dst, word); s.unpadded || s.width != 0 || s.translated && s.field != romanMonth {
		return dst
	}
	return appendCopies(dst, ' ', padded-len(word))
}

// shown returns a year as it is written, which on the calendar is never zero or less.
func (f *fields) shown(year int64) int64 {
	if f.span {
		return year
	}
	return max(year, 1-year)
}

func (f *fields) yearDay() int64 {
	if f.span {
		return (f.year*12+f.month)*30 + f.day
	}
	return f.days - types.DateOf(int(f.year), 1, 0)
}

func (s *timeStep) appendNumber(dst []byte, f *fields) []byte {
	n, negative := s.number(f)
	width := s.width
	switch {
	case s.field == commaYear:
		return appendInt(append(appendInt(dst, n/1000, 0), ','), n%1000, 3)
	case s.field == fraction:
	case s.unpadded || s.field == daySecond || width == 1:
		width = 0
	case negative:
		width++
	}
	return appendInt(dst, n, width)
}

// number returns the value of a step, and whether it gets room for a sign.
func (s *timeStep) number(f *fields) (n int64, negative bool) {
	switch s.field {
	case year, commaYear, isoYear:
		if n = f.year; s.field == isoYear {
			y, _ := types.ISOWeek(f.days)
			n = int64(y)
		}
		if n = f.shown(n); s.width < 4 {
			n %= types.Pow10[s.width]
		}
		return n, f.shown(f.year) < 0
	case month:
		n = f.month
	case day:
		return f.day, false
	case hour24:
		n = f.micros / types.MicrosPerHour
	case hour12:
		if n = f.micros / types.MicrosPerHour % 12; n == 0 {
			n = 12
		}
		return n, f.micros <= -types.MicrosPerHour
	case minute:
		n = f.micros / types.MicrosPerMinute % 60
	case second:
		n = f.micros / types.MicrosPerSecond % 60
	case daySecond:
		n = f.micros / types.MicrosPerSecond
	case fraction:
		n = f.micros % types.MicrosPerSecond / types.Pow10[6-s.width]
	case century:
		if n = f.year / 100; !f.span && f.year > 0 {
			n = (f.year + 99) / 100
		} else if !f.span {
			n--
		}
	default:
		return f.count(s.field), false
	}
	return n, n < 0
}

// count returns a field that counts days, weeks or quarters.
func (f *fields) count(field timeField) int64 {
	switch field {
	case quarter:
		return (f.month-1)/3 + 1
	case monthWeek:
		return (f.day-1)/7 + 1
	case yearDay:
		return f.yearDay()
	case yearWeek:
		return (f.yearDay()-1)/7 + 1
	case weekday:
		return types.SinceMonday(f.days+1) + 1
	case isoWeekday:
		return types.SinceMonday(f.days) + 1
	case julianDay:
		return f.days - types.MinDate
	}
	_, week := types.ISOWeek(f.days)
	if field == isoWeek {
		return week
	}
	return (week-1)*7 + types.SinceMonday(f.days) + 1
}
