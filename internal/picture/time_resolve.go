package picture

import (
	"cmp"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Reading is a local time that was read from a text. Its date may be out of range.
type Reading struct {
	Days, TimeOfDay int64
	// Zoned says that the text has an Offset, in microseconds east of Greenwich.
	Zoned  bool
	Offset int64
	// Precision is how many digits of a second to keep, or zero for all.
	Precision int
}

// Read reads a text, in which an abbreviation may be one of zone's.
func (t *Time) Read(text string, zone *time.Location) (Reading, error) {
	r := timeReader{text: text, rest: text}
	if err := r.read(t, zone); err != nil {
		return Reading{}, err
	}
	timeOfDay, clockErr := r.timeOfDay()
	days, err := r.date()
	if err := cmp.Or(r.checkHalfDay(), err, clockErr); err != nil {
		return Reading{}, err
	}
	reading := Reading{Days: days, TimeOfDay: timeOfDay, Precision: r.precision}
	if r.abbreviation != nil {
		clock, local := types.NewClock(r.abbreviation), days*types.MicrosPerDay+timeOfDay
		reading.Zoned, reading.Offset = true, local-clock.Instant(local)
	}
	if r.zoneSign != 0 {
		hours, minutes := r.values[zoneHour], r.values[zoneMinute]
		if uint64(hours) > 15 || uint64(minutes) > 59 {
			return Reading{}, pgerr.New(pgerr.InvalidTimeZoneDisplacement, `time zone displacement out of range: "%s"`, text)
		}
		reading.Zoned, reading.Offset = true, r.zoneSign*(hours*60+minutes)*types.MicrosPerMinute
	}
	return reading, nil
}

func (r *timeReader) outOfRange() error {
	return pgerr.New(pgerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, r.text)
}

func (r *timeReader) hour() int64 { return cmp.Or(r.values[hour24], r.values[daySecond]/3600) }

func (r *timeReader) checkHalfDay() error {
	if h := r.hour(); r.twelveHours && (h < 1 || h > 12) {
		return badFormat(`hour "%d" is invalid for the 12-hour clock`, h).WithHint("Use the 24-hour clock, or give an hour between 1 and 12.")
	}
	return nil
}

func (r *timeReader) timeOfDay() (int64, error) {
	v := &r.values
	h, m, s := r.hour(), cmp.Or(v[minute], v[daySecond]/60%60), cmp.Or(v[second], v[daySecond]%60)
	if r.twelveHours {
		h = h%12 + 12*v[meridiem]
	}
	micros := r.millis*1000 + v[fraction]
	if uint64(h) > 23 || uint64(m) > 59 || uint64(s) > 59 || uint64(micros) >= types.MicrosPerSecond {
		return 0, r.outOfRange()
	}
	return ((h*60+m)*60+s)*types.MicrosPerSecond + micros, nil
}

// year returns the one that was given, where zero is 1 BC.
func (r *timeReader) year() int64 {
	sign := 1 - 2*r.values[era]
	y, c := r.values[year], sign*r.values[century]
	switch {
	case c == 0 || y != 0 && r.yearDigits > 2:
		y *= sign
	case y == 0 && c < 0:
		y = c * 100
	case y == 0:
		y = c*100 - 99
	case y%100 == 0:
		y = c * 100
	case c < 0:
		y = (c+1)*100 - y%100
	default:
		y = (c-1)*100 + y%100
	}
	return y - y>>63
}

// civil is a date by its fields.
type civil struct{ year, month, day int }

func civilOf(days int64) (c civil) {
	c.year, c.month, c.day = types.Civil(days)
	return c
}

// isoMonday returns the first day of a year's first week.
func isoMonday(year int) int64 {
	fourth := types.DateOf(year, 1, 4)
	return fourth - types.SinceMonday(fourth)
}

func (r *timeReader) date() (int64, error) {
	v, y := &r.values, r.year()
	c, ordinal, monthDay := civil{int(y), 1, 1}, v[yearDay], v[day]
	if y != int64(int32(y)) {
		return 0, r.outOfRange()
	}
	if v[julianDay] != 0 {
		c = civilOf(v[julianDay] + types.MinDate)
	}
	if week := v[yearWeek]; week != 0 && r.iso {
		c = civilOf(isoMonday(c.year) + (week-1)*7 + r.sinceMonday())
	} else if week != 0 {
		ordinal = (week-1)*7 + 1
	}
	if v[monthWeek] != 0 {
		monthDay = (v[monthWeek]-1)*7 + 1
	}
	c.month, c.day = cmp.Or(int(v[month]), c.month), cmp.Or(int(monthDay), c.day)
	switch {
	case ordinal == 0 || c.month > 1 && c.day > 1:
	case c.year == 0 && v[era] == 0:
		return 0, badFormat("cannot calculate day of year without year information")
	case r.iso:
		c = civilOf(isoMonday(c.year) + ordinal - 1)
	default:
		c.complete(int(ordinal))
	}
	if c.month < 1 || c.month > 12 || c.day < 1 || c.day > r.lastDay(c) {
		return 0, r.outOfRange()
	}
	return types.DateOf(c.year, c.month, c.day), nil
}

// lastDay is that of the month, but without a year any month may spill into the next.
func (r *timeReader) lastDay(c civil) int {
	if c.year == 0 && r.values[year] == 0 && r.values[century] == 0 {
		return 31
	}
	return types.DaysInMonth(c.year, c.month)
}

func (r *timeReader) sinceMonday() int64 {
	switch d := r.values[weekday]; {
	case d == 0:
		return 0
	case d > 1:
		return d - 2
	}
	return 6
}

// complete sets the month and the day, unless they are given, from the day of the year.
func (c *civil) complete(ordinal int) {
	m := 1
	for ; m <= 12 && ordinal > types.DaysInMonth(c.year, m); m++ {
		ordinal -= types.DaysInMonth(c.year, m)
	}
	if c.month <= 1 {
		c.month = m
	}
	if c.day <= 1 {
		c.day = ordinal
	}
}
