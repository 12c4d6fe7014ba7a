package types

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// moment is a date and time as it was written.
type moment struct {
	days, clock int64
	infinite    int            // the sign of an infinity
	fixed       bool           // whether an offset was given
	offset      int64          // microseconds east of Greenwich
	zone        *time.Location // otherwise, the zone that applies
}

// readClock stands for the present outside a transaction.
const readClock = TimestampNegInfinity

// parseDate reads a date. The zone matters only to words such as today.
func parseDate(text string, zone *time.Location, now int64) (int64, error) {
	if days, ok := isoDate(text); ok && len(text) == len(time.DateOnly) {
		return days, nil
	}
	m, err := parseMoment(text, zone, now)
	switch {
	case err != nil:
		return 0, explain(err, Date, text)
	case m.infinite > 0:
		return DateInfinity, nil
	case m.infinite < 0:
		return DateNegInfinity, nil
	case !DateInRange(m.days):
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, `date out of range: "%s"`, text)
	}
	return m.days, nil
}

// parseTimestamp reads a timestamp of type t, with or without time zone. Where
// t has one and the text names none, the text is a local time of zone.
func parseTimestamp(text string, t Type, zone *time.Location, now int64) (int64, error) {
	m, err := parseMoment(text, zone, now)
	switch {
	case err != nil:
		return 0, explain(err, t.Kind, text)
	case m.infinite > 0:
		return TimestampInfinity, nil
	case m.infinite < 0:
		return TimestampNegInfinity, nil
	}
	micros, ok := JoinTimestamp(m.days, m.clock)
	switch {
	case !ok || t.Kind == Timestamp:
	case m.fixed:
		micros -= m.offset
	case !IsUTC(m.zone):
		clock := NewClock(m.zone)
		micros = clock.Instant(micros)
	}
	if !ok || !TimestampInRange(micros) {
		return 0, pgerr.New(pgerr.DatetimeFieldOverflow, `timestamp out of range: "%s"`, text)
	}
	return FitTimestamp(micros, t), nil
}

func parseMoment(text string, zone *time.Location, now int64) (moment, error) {
	m := moment{zone: zone}
	if m.readISO(text) {
		return m, nil
	}
	d := momentDecoder{moment: moment{zone: zone}, now: now}
	err := d.decode(text)
	return d.moment, err
}

// pair returns the two digits at s[i], or else a number that no field allows.
func pair(s string, i int) int {
	if !isDigit(s[i]) || !isDigit(s[i+1]) {
		return 1 << 14
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

// isoDate reads a valid yyyy-mm-dd at the start of s.
func isoDate(s string) (int64, bool) {
	if len(s) < len(time.DateOnly) || s[4] != '-' || s[7] != '-' {
		return 0, false
	}
	year, month, day := pair(s, 0)*100+pair(s, 2), pair(s, 5), pair(s, 8)
	ok := 1 <= year && year <= 9999 && 1 <= month && month <= 12 && 1 <= day && day <= DaysInMonth(year, month)
	return DateOf(year, month, day), ok
}

// readISO reads the usual spellings: yyyy-mm-dd, then perhaps hh:mm:ss, a
// fraction and Z or an offset. Whatever it declines is left to momentDecoder.
func (m *moment) readISO(s string) (ok bool) {
	if m.days, ok = isoDate(s); !ok || len(s) == len(time.DateOnly) {
		return ok
	}
	if len(s) < len(time.DateTime) || s[10] != ' ' && s[10] != 'T' || s[13] != ':' || s[16] != ':' {
		return false
	}
	hour, minute, second := pair(s, 11), pair(s, 14), pair(s, 17)
	if hour > 23 || minute > 59 || second > 59 {
		return false
	}
	m.clock = int64((hour*60+minute)*60+second) * MicrosPerSecond
	if s = s[len(time.DateTime):]; s != "" && s[0] == '.' {
		end := 1 + countDigits(s[1:])
		fraction, _ := shortNumber(s[1:end])
		if end-1 <= maxSecondDigits {
			fraction *= Pow10[maxSecondDigits-end+1]
		} else {
			fraction, _ = fractionMicros(s[:end])
		}
		m.clock, s = m.clock+fraction, s[end:]
	}
	if m.fixed = s != ""; s == "" || s == "Z" || s == "+00" {
		return true
	}
	var err error
	m.offset, err = parseOffset(s)
	return err == nil && (s[0] == '+' || s[0] == '-') && isDigit(byteAt(s, 1))
}
