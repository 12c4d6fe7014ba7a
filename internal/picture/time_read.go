package picture

import (
	"math"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// timeReader collects the fields of a text. One that is zero counts as not given.
type timeReader struct {
	text, rest string
	// fixed is set by FX. Without it, skipped counts the spaces and separators that were
	// passed over since the last field, beyond those of the template.
	fixed   bool
	skipped int

	iso, gregorian, twelveHours bool
	values                      [fraction + 1]int64
	// MS and US add up, so they are kept apart.
	millis                int64
	yearDigits, precision int
	zoneSign              int64
	abbreviation          *time.Location
}

func badFormat(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidDatetimeFormat, format, args...)
}

func (s *timeStep) invalid(value string) *pgerr.Error {
	return badFormat(`invalid value "%s" for "%s"`, value, s.text)
}

func isSeparator(c byte) bool { return ' ' < c && c < 0x7f && !isLetter(c) && !isDigit(c) }

func (r *timeReader) read(t *Time, zone *time.Location) error {
	for i := 0; i < len(t.steps) && r.rest != ""; i++ {
		s := &t.steps[i]
		if s.field != fixedFormat && (s.field != literal || i == 0) {
			r.skipSpaces()
		}
		if s.field == literal {
			r.literal(s)
			continue
		}
		if r.iso, r.gregorian = r.iso || s.field.isISO(), r.gregorian || s.field.isGregorian(); r.iso && r.gregorian {
			return badFormat("invalid combination of date conventions").
				WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
		}
		if err := r.field(s, zone); err != nil {
			return err
		}
		r.skipped = 0
		r.skipSpaces()
	}
	return nil
}

func (r *timeReader) skipSpaces() {
	if rest := trimSpace(r.rest); !r.fixed {
		r.rest, r.skipped = rest, r.skipped+len(r.rest)-len(rest)
	}
}

func (r *timeReader) literal(s *timeStep) {
	parts := func(text string) bool { return text != "" && (isSpace(text[0]) || isSeparator(text[0])) }
	switch {
	case r.fixed:
		r.rest = skipCharacter(r.rest)
	case !s.quoted && parts(s.text) && parts(r.rest):
		r.rest = r.rest[1:]
	case !s.quoted && parts(s.text), r.skipped > 0:
		r.skipped--
	default:
		r.rest = skipCharacter(r.rest)
	}
}

func (r *timeReader) field(s *timeStep, zone *time.Location) (err error) {
	switch s.field {
	case fixedFormat:
		r.fixed = true
		return nil
	case zoneName, zoneOffset, zoneHour:
		return r.zone(s, zone)
	case zoneMinute:
		r.zoneSign |= 1
		_, err = r.number(s, &r.values[zoneMinute])
		return err
	case commaYear:
		err = r.commaYear(s)
	default:
		if !s.field.isNumber() {
			return r.word(s)
		}
		err = r.plainNumber(s)
	}
	if s.ordinal {
		r.rest = skipCharacter(skipCharacter(r.rest))
	}
	return err
}

// gregorianTwins has the field under which another is kept.
var gregorianTwins = [fraction + 1]timeField{
	isoYear: year, isoWeek: yearWeek, isoYearDay: yearDay, isoWeekday: weekday, hour12: hour24,
	monthName: month, romanMonth: month, dayName: weekday, commaYear: year,
}

func (r *timeReader) place(s *timeStep) *int64 {
	switch {
	case gregorianTwins[s.field] != literal:
		return &r.values[gregorianTwins[s.field]]
	case s.field == fraction && s.text[0]|0x20 == 'm':
		return &r.millis
	}
	return &r.values[s.field]
}

func (r *timeReader) plainNumber(s *timeStep) error {
	n := r.place(s)
	length, err := r.number(s, n)
	switch s.field {
	case quarter:
		*n = 0
	case hour12:
		r.twelveHours = true
	case isoWeekday:
		if *n++; *n > 7 {
			*n = 1
		}
	case year, isoYear:
		if r.yearDigits = s.width; s.width < 4 && length < 4 {
			*n = nearestYear(*n)
		}
	case fraction:
		digits := 6
		if n == &r.millis {
			digits = 3
		} else if s.text[0]|0x20 == 'f' {
			r.precision = s.width
		}
		*n *= types.Pow10[max(digits-length, 0)]
	}
	return err
}

// nearestYear completes the last digits of a year so that it is near 2020.
func nearestYear(n int64) int64 {
	switch {
	case n < 70, 100 <= n && n < 520:
		return n + 2000
	case n < 100:
		return n + 1900
	case n < 1000:
		return n + 1000
	}
	return n
}

func (s *timeStep) set(place *int64, n int64) error {
	if *place != 0 && *place != n {
		return badFormat(`conflicting values for "%s" field in formatting string`, s.text).
			WithDetail("This value contradicts a previous setting for the same field type.")
	}
	*place = n
	return nil
}

// cutInteger takes a sign and digits, if there are any. What is too large stays so.
func cutInteger(s string) (n int64, rest string) {
	end := 0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		end++
	}
	start := end
	for ; end < len(s) && isDigit(s[end]); end++ {
		n = min(n*10+int64(s[end]-'0'), math.MaxUint32)
	}
	switch {
	case end == start:
		return 0, s
	case s[0] == '-':
		n = -n
	}
	return n, s[end:]
}

const fillModeHint = "If your source string is not fixed-width, try using the \"FM\" modifier."

// number reads an integer into its place, and returns how many bytes that took.
func (r *timeReader) number(s *timeStep, place *int64) (int, error) {
	source := trimSpace(r.rest)
	fixed := source[:min(s.width, len(source))]
	digits := fixed
	if s.greedy {
		digits = source
	}
	n, rest := cutInteger(digits)
	used := len(digits) - len(rest)
	switch {
	case !s.greedy && len(fixed) < s.width:
		return 0, badFormat(`source string too short for "%s" formatting field`, s.text).
			WithDetail("Field requires %d characters, but only %d remain.", s.width, len(fixed)).WithHint("%s", fillModeHint)
	case used == 0:
		return 0, s.invalid(strings.ToValidUTF8(fixed, "")).WithDetail("Value must be an integer.")
	case !s.greedy && used < s.width:
		return 0, s.invalid(strings.ToValidUTF8(fixed, "")).
			WithDetail("Field requires %d characters, but only %d could be parsed.", s.width, used).WithHint("%s", fillModeHint)
	case n != int64(int32(n)):
		return 0, s.outOfRange()
	}
	length := len(r.rest) - len(source) + used
	r.rest = source[used:]
	return length, s.set(place, n)
}

func (s *timeStep) outOfRange() error {
	return pgerr.New(pgerr.DatetimeFieldOverflow, `value for "%s" in source string is out of range`, s.text).
		WithDetail("Value must be in the range %d to %d.", math.MinInt32, math.MaxInt32)
}

func (r *timeReader) commaYear(s *timeStep) error {
	source := trimSpace(r.rest)
	thousands, rest := cutInteger(source)
	after, parted := strings.CutPrefix(rest, ",")
	after = trimSpace(after)
	digits := after[:min(3, len(after))]
	units, unread := cutInteger(digits)
	if rest == source || !parted || unread == digits {
		return s.invalid(r.rest)
	}
	n := thousands*1000 + units
	if r.rest, r.yearDigits = after[len(digits)-len(unread):], 4; n != int64(int32(n)) {
		return s.outOfRange()
	}
	return s.set(r.place(s), n)
}

func (r *timeReader) word(s *timeStep) error {
	index, length := 0, 0
	for i, word := range s.words() {
		if word = s.shortened(word); len(word) > length && hasPrefixFold(r.rest, word) {
			index, length = i, len(word)
		}
	}
	if length == 0 {
		value, _, _ := strings.Cut(r.rest, " ")
		return s.invalid(value).WithDetail("The given value did not match any of the allowed values for this field.")
	}
	r.rest, r.twelveHours = r.rest[length:], r.twelveHours || s.field == meridiem
	if s.field == monthName || s.field == romanMonth {
		index++
	}
	err := s.set(r.place(s), int64(index))
	if s.field == dayName {
		r.values[weekday]++
	}
	return err
}

func (r *timeReader) zone(s *timeStep, zone *time.Location) error {
	if s.field == zoneName && r.rest != "" && isLetter(r.rest[0]) {
		meant, rest := types.CutAbbreviation(r.rest, zone)
		if meant == nil {
			return s.invalid(r.rest).WithDetail("Time zone abbreviation is not recognized.")
		}
		r.rest, r.abbreviation, r.zoneSign = rest, meant, 0
		return nil
	}
	// A minus may have been passed over as a separator.
	signed := r.rest != "" && strings.IndexByte("+- ", r.rest[0]) >= 0
	if signed {
		r.rest = r.rest[1:]
	}
	if r.zoneSign = 1; (signed || r.skipped > 0) && strings.HasSuffix(r.text[:len(r.text)-len(r.rest)], "-") {
		r.zoneSign = -1
	}
	_, err := r.number(s, &r.values[zoneHour])
	if err == nil && s.field != zoneHour && strings.HasPrefix(r.rest, ":") {
		r.rest = r.rest[1:]
		_, err = r.number(s, &r.values[zoneMinute])
	}
	return err
}
