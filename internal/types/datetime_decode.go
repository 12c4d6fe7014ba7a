package types

import (
	"math"
	"strings"
	"time"
)

// parts is a set of the parts of a date and time; none may be given twice.
type parts uint16

const (
	yearPart parts = 1 << iota
	monthPart
	dayPart
	clockPart
	zonePart
	meridiemPart
	eraPart
	weekdayPart

	dateParts = yearPart | monthPart | dayPart
)

// momentDecoder reads every spelling of a date and time that PostgreSQL reads
// with its DateStyle at MDY.
type momentDecoder struct {
	moment
	now              int64
	seen             parts
	year, month, day int
	yearDay          int
	shortYear        bool   // the year had one or two digits
	exactDays        bool   // days is already set
	namedMonth       bool   // the month was a word
	era, meridiem    string // as written
	prefix           byte   // j or t, when the next token is a Julian day or a time
}

func (d *momentDecoder) decode(text string) error {
	var buf [maxTokens]token
	tokens, err := tokenize(buf[:0], text)
	for i := 0; i < len(tokens) && err == nil; i++ {
		err = d.token(tokens[i])
	}
	if err != nil {
		return err
	}
	return d.finish()
}

func (d *momentDecoder) mark(p parts) error {
	if d.seen&p != 0 {
		return errBadFormat
	}
	d.seen |= p
	return nil
}

func (d *momentDecoder) token(t token) error {
	prefix := d.prefix
	d.prefix = 0
	switch {
	case prefix == 'j' && (t.kind == numberToken || t.kind == dateToken):
		return d.withOffset(t.text, d.julianDay)
	case prefix == 'j' || prefix == 't' && (t.kind == wordToken || t.kind == signedToken):
		return errBadFormat
	case t.kind == clockToken:
		hours, micros, err := parseClock(t.text, false)
		if err != nil {
			return err
		}
		return d.setClock(hours, micros)
	case t.kind == signedToken:
		return d.setOffset(t.text)
	case t.kind == wordToken:
		return d.word(t.text)
	case prefix == 't':
		return d.withOffset(t.text, d.packedClock)
	case t.kind == numberToken:
		return d.looseNumber(t.text)
	case d.seen&(monthPart|dayPart) != monthPart|dayPart:
		return d.wholeDate(t.text)
	case isDigit(t.text[0]) && !strings.Contains(t.text, "-"):
		return errBadFormat
	case isDigit(t.text[0]):
		return d.withOffset(t.text, d.packedClock)
	}
	zone, err := LookupZone(t.text)
	if d.zone = zone; err != nil {
		return err
	}
	return d.mark(zonePart)
}

// withOffset gives read the part of s before a negative offset, if it has one.
func (d *momentDecoder) withOffset(s string, read func(string) error) error {
	if i := strings.IndexByte(s, '-'); i >= 0 {
		if err := d.setOffset(s[i:]); err != nil {
			return err
		}
		s = s[:i]
	}
	return read(s)
}

func (d *momentDecoder) setOffset(s string) (err error) {
	if d.offset, err = parseOffset(s); err != nil {
		return err
	}
	d.fixed = true
	return d.mark(zonePart)
}

func (d *momentDecoder) setClock(hours, micros int64) error {
	if d.clock = hours*MicrosPerHour + micros; hours > 24 || d.clock > MicrosPerDay {
		return errFieldRange
	}
	return d.mark(clockPart)
}

func (d *momentDecoder) setDays(days int64, p parts) error {
	d.days, d.exactDays = days, true
	return d.mark(p)
}

func (d *momentDecoder) julianDay(s string) error {
	day, rest, err := cutNumber(s, math.MaxInt32)
	if err != nil {
		return err
	}
	if rest == "" {
		return d.setDays(day+MinDate, dateParts)
	}
	fraction, err := parseFraction(rest)
	if d.clock = int64(fraction * MicrosPerDay); err != nil {
		return err
	}
	return d.setDays(day+MinDate, dateParts|clockPart)
}

// wholeDate reads numbers and perhaps a month's name, joined by punctuation.
func (d *momentDecoder) wholeDate(s string) error {
	var buf [4]string
	numbers, named := buf[:0], false
	for i := 0; i < len(s); i++ {
		start := i
		if i = skip(s, start, digitSet); i > start {
			numbers = append(numbers, s[start:i])
		} else if i = skip(s, start, letterSet); i > start {
			if d.month, named = monthNumber(s[start:i]), true; d.month == 0 || d.mark(monthPart) != nil {
				return errBadFormat
			}
		}
	}
	for _, number := range numbers {
		if err := d.dateNumber(number, named); err != nil {
			return err
		}
	}
	if d.seen&^zonePart != dateParts {
		return errBadFormat
	}
	return nil
}

// looseNumber reads a number that stands by itself.
func (d *momentDecoder) looseNumber(s string) error {
	switch point := strings.IndexByte(s, '.'); {
	case point >= 0 && d.seen&dateParts == 0:
		return d.wholeDate(s)
	case point >= 0:
		return d.packedClock(s)
	case len(s) < 6 || d.seen&dateParts == dateParts || d.seen&dateParts != 0 && d.seen&clockPart != 0:
		return d.dateNumber(s, d.namedMonth)
	}
	year, _, err := cutNumber(s[:len(s)-4], math.MaxInt32)
	if err != nil {
		return err
	}
	d.year, d.month, d.day, d.shortYear = int(year), pair(s, len(s)-4), pair(s, len(s)-2), len(s) == 6
	return d.mark(dateParts)
}

// packedClock reads hhmm or hhmmss, and a fraction.
func (d *momentDecoder) packedClock(s string) error {
	digits := countDigits(s)
	micros, err := fractionMicros(s[digits:])
	if err != nil || digits != 4 && digits != 6 {
		return errBadFormat
	}
	for i, unit := range []int64{MicrosPerHour, MicrosPerMinute, MicrosPerSecond}[:digits/2] {
		micros += int64(pair(s, 2*i)) * unit
	}
	d.clock = micros
	return d.mark(clockPart)
}

// dateNumber takes digits as whichever part comes next, given those before.
func (d *momentDecoder) dateNumber(s string, namedMonth bool) error {
	wide, _, err := cutNumber(s, math.MaxInt32)
	if err != nil {
		return err
	}
	n, long := int(wide), len(s) > 2
	switch seen := d.seen & dateParts; {
	case seen == dateParts:
		return d.packedClock(s)
	case seen == yearPart && len(s) == 3 && 1 <= n && n <= 366:
		d.yearDay, d.month, d.day = n, 1, 1
		return d.mark(monthPart | dayPart)
	case seen == monthPart|dayPart || long && (seen == 0 || seen == monthPart && namedMonth):
		d.year, d.shortYear = n, !long
		return d.mark(yearPart)
	case seen&monthPart == 0:
		d.month = n
		return d.mark(monthPart)
	}
	d.day = n
	return d.mark(dayPart)
}

func (d *momentDecoder) word(w string) error {
	if month := monthNumber(w); month != 0 {
		// A number that was taken for the month turns out to be the day.
		if d.seen&(monthPart|dayPart) == monthPart && !d.namedMonth && 1 <= d.month && d.month <= 31 {
			d.day, d.seen = d.month, d.seen&^monthPart|dayPart
		}
		d.month, d.namedMonth = month, true
		return d.mark(monthPart)
	}
	if isWeekday(w) {
		return d.mark(weekdayPart)
	}
	switch w {
	case "at", "on":
		return nil
	case "am", "pm":
		d.meridiem = w
		return d.mark(meridiemPart)
	case "ad", "bc":
		d.era = w
		return d.mark(eraPart)
	case "t", "j", "jd", "julian":
		if d.prefix = w[0]; w == "t" && d.seen&dateParts != dateParts {
			return errBadFormat
		}
		return nil
	case "allballs":
		d.fixed = true
		return d.mark(clockPart | zonePart)
	case "epoch":
		d.fixed = true
		return d.setDays(-UnixEpochDays, dateParts|clockPart|zonePart)
	case "infinity", "+infinity", "-infinity":
		if d.infinite = 1; w[0] == '-' {
			d.infinite = -1
		}
		return d.setDays(0, dateParts|clockPart|zonePart)
	case "now", "today", "tomorrow", "yesterday":
		return d.relative(w)
	}
	zone, err := LookupZone(w)
	if d.zone = zone; err != nil {
		return errBadFormat
	}
	return d.mark(zonePart)
}

func (d *momentDecoder) relative(w string) error {
	now := d.now
	if now == readClock {
		now = TimestampFrom(time.Now())
	}
	offset := offsetAt(now, d.zone)
	days, clock := SplitTimestamp(now + offset)
	switch w {
	case "now":
		d.clock, d.offset, d.fixed = clock, offset, true
		return d.setDays(days, dateParts|clockPart|zonePart)
	case "tomorrow":
		days++
	case "yesterday":
		days--
	}
	return d.setDays(days, dateParts)
}

func (d *momentDecoder) finish() error {
	if !d.exactDays {
		if err := d.resolveDate(); err != nil {
			return err
		}
	}
	switch hour := d.clock / MicrosPerHour; {
	case d.meridiem != "" && hour > 12:
		return errFieldRange
	case d.seen&dateParts != dateParts || d.prefix != 0:
		return errBadFormat
	case d.meridiem == "am" && hour == 12:
		d.clock -= 12 * MicrosPerHour
	case d.meridiem == "pm" && hour != 12:
		d.clock += 12 * MicrosPerHour
	}
	return nil
}

func (d *momentDecoder) resolveDate() error {
	switch {
	case d.seen&yearPart == 0:
	case d.shortYear && d.era != "bc":
		d.year = 1970 + (d.year+30)%100
	case d.year == 0:
		return errFieldRange
	case d.era == "bc":
		d.year = 1 - d.year
	}
	switch {
	case d.seen&monthPart != 0 && (d.month < 1 || d.month > 12), d.seen&dayPart != 0 && (d.day < 1 || d.day > 31):
		return errMonthDayRange
	case d.seen&dateParts == dateParts && d.day > DaysInMonth(d.year, d.month):
		return errFieldRange
	}
	d.days = DateOf(d.year, d.month, max(d.day, d.yearDay))
	return nil
}

// monthNumber returns the month with a name, or zero.
func monthNumber(w string) int {
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); strings.EqualFold(w, name) || strings.EqualFold(w, name[:3]) {
			return int(month)
		}
	}
	if w == "sept" {
		return int(time.September)
	}
	return 0
}

func isWeekday(w string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); strings.EqualFold(w, name) || strings.EqualFold(w, name[:3]) {
			return true
		}
	}
	return w == "tues" || w == "weds" || w == "thur" || w == "thurs"
}

// isDateWord reports whether w is a word of its own even when a digit follows.
func isDateWord(w string) bool {
	switch w {
	case "t", "j", "jd", "julian", "am", "pm", "ad", "bc", "at", "on", "y", "m", "d", "h", "s", "mm", "mon":
		return true
	}
	return monthNumber(w) != 0 || isWeekday(w)
}
