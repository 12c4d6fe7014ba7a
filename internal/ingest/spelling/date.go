package spelling

import (
	"cmp"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// day is a day of the calendar. The zero value is none.
type day struct {
	year, month, day int
	// short marks a year of two digits, which is only the last two.
	short bool
}

// Programs agree on a year of two digits only from 1970 to 2029: spreadsheets take
// 30 for 1930, and PostgreSQL takes 69 for 2069.
const firstSureYear, lastSureYear = 1970, 2029

// date is a date as it is written.
type date struct {
	// readings holds the day that each Order makes of it. That of AnyOrder is
	// set if the others agree.
	readings [YMD + 1]day
	// dotted marks d.m.y, and loose three numbers that are more likely a version.
	dotted, loose bool
	// rest is what follows, such as a time.
	rest string
}

func startsISO(field string) bool {
	return len(field) >= len(time.DateOnly) && field[4] == '-' && field[7] == '-' &&
		isDigit(field[1]) && isDigit(field[2]) && isDigit(field[3]) && isDigit(field[9])
}

// dayOf checks a day.
func dayOf(year string, month int, dayOfMonth string) day {
	if len(year) != 2 && len(year) != 4 || len(dayOfMonth) > 2 {
		return day{}
	}
	d := day{valueOf(year), month, valueOf(dayOfMonth), len(year) == 2}
	if d.year < 1 && !d.short || d.month < 1 || d.month > 12 || d.day < 1 || d.day > types.DaysInMonth(d.year, d.month) {
		return day{}
	}
	return d
}

// readDate reads the date that text starts with.
func readDate(text string) (d date, ok bool) {
	if word, rest := cutWhile(text, isLetter); isWeekday(word) {
		text = strings.TrimLeft(rest, ", ")
	}
	if !d.readNumbers(text) {
		d.readNamed(text)
	}
	for _, reading := range d.readings[DMY:] {
		switch {
		case reading == day{}:
		case !ok:
			d.readings[AnyOrder], ok = reading, true
		case reading != d.readings[AnyOrder]:
			d.readings[AnyOrder] = day{}
		}
	}
	return d, ok && (d.rest == "" || strings.IndexByte(" T,", d.rest[0]) >= 0)
}

func (d *date) settle(only day) { d.readings[DMY], d.readings[MDY], d.readings[YMD] = only, only, only }

// readNumbers reads three numbers with the same mark between them.
func (d *date) readNumbers(text string) bool {
	a, rest := cutDigits(text)
	if a == "" || rest == "" || rest[0] != '-' && rest[0] != '/' && rest[0] != '.' {
		return false
	}
	mark := rest[0]
	b, rest := cutDigits(rest[1:])
	if b == "" || len(b) > 2 || rest == "" || rest[0] != mark {
		return false
	}
	c, rest := cutDigits(rest[1:])
	d.rest = rest
	switch {
	case len(a) == 4:
		d.settle(dayOf(a, valueOf(b), c))
		d.loose = mark == '.' && len(b)+len(c) < 4
	case len(a) <= 2:
		d.readings[DMY], d.readings[MDY] = dayOf(c, valueOf(b), a), dayOf(c, valueOf(a), b)
		d.readings[YMD] = dayOf(a, valueOf(b), c)
		d.dotted, d.loose = mark == '.' && len(c) == 4, mark != '/' && len(c) == 2
		// A version is not padded as 02.01.24 is.
		d.loose = d.loose && (mark != '.' || len(a)+len(b) < 4)
	}
	return true
}

// readNamed reads 31 Jan 2024, 31-Jan-24, January 31, 2024 or 2024-Jan-31.
func (d *date) readNamed(text string) {
	const marks = " -/.,"
	first, rest := cutDigits(text)
	name, rest := cutWhile(strings.TrimLeft(rest, marks), isLetter)
	month := monthOf(name)
	if month == 0 {
		return
	}
	if first == "" {
		first, rest = cutDigits(strings.TrimLeft(rest, marks))
	}
	last, rest := cutDigits(strings.TrimLeft(rest, marks))
	if d.rest = rest; len(first) == 4 {
		first, last = last, first
	}
	d.settle(dayOf(last, month, first))
}

// abbreviates reports whether word is an English name, or three or more of its first letters.
func abbreviates(word, name string) bool {
	return 3 <= len(word) && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func monthOf(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for weekday := time.Sunday; word != "" && weekday <= time.Saturday; weekday++ {
		if abbreviates(word, weekday.String()) {
			return true
		}
	}
	return false
}

func (s Spelling) appendDate(dst []byte, field string) ([]byte, error) {
	d, ok := readDate(field)
	switch reading := d.readings[s.Order]; {
	case !ok && leavesNoDoubt(field):
		return append(dst, field...), nil
	case !ok:
		return nil, pgerr.New(pgerr.InvalidDatetimeFormat, `"%s" is not a date`, field).
			WithHint("Write it as 2024-01-31, 31/01/2024, 1/31/2024 or 31 Jan 2024.")
	case reading != day{}:
		year, err := s.yearOf(reading, field)
		return append(types.AppendDate(dst, types.DateOf(year, reading.month, reading.day)), d.rest...), err
	case s.Order == AnyOrder:
		return nil, ambiguousDate(field)
	}
	return nil, pgerr.New(pgerr.DatetimeFieldOverflow, `"%s" is not a date in the order %s`, field, s.Order).
		WithHint("A column has one order. Correct the value, or set the option date-order to dmy, mdy or ymd.")
}

// leavesNoDoubt reports whether PostgreSQL can be left to read a field, which it
// would otherwise do month first: a word such as infinity, or a full year first.
func leavesNoDoubt(field string) bool {
	digits, rest := cutDigits(strings.TrimLeft(field, "+-"))
	if digits == "" {
		return !strings.ContainsAny(rest, "0123456789")
	}
	return len(digits) == len("20060102") || len(digits) >= 4 && strings.HasPrefix(rest, "-")
}

// ambiguousDate is the error for a field such as 01/02/2024.
func ambiguousDate(field string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidDatetimeFormat,
		`the date "%s" is ambiguous: the order of its day, month and year is not known`, field).
		WithHint("Set the option date-order to dmy, mdy or ymd.")
}

// yearOf returns the year in full of the day that a field has.
func (s Spelling) yearOf(d day, field string) (int, error) {
	if !d.short {
		return d.year, nil
	}
	first := cmp.Or(s.FirstYear, firstSureYear)
	year := first + (d.year+100-first%100)%100
	switch {
	case s.FirstYear == 0 && year > lastSureYear:
		return year, pgerr.New(pgerr.InvalidDatetimeFormat, `the date "%s" is ambiguous: its year may be %d or %d`, field, year-100, year).
			WithHint("Set the option first-year to 1930 or 1970, or to whichever year starts the hundred that the dates are in.")
	case d.day > types.DaysInMonth(year, d.month):
		return year, pgerr.New(pgerr.DatetimeFieldOverflow, `"%s" is not a date in the year %d`, field, year)
	}
	return year, nil
}
