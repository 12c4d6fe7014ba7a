package picture

import (
	"strings"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/types"
)

// Time is a compiled template for dates, times and intervals.
type Time struct {
	steps []timeStep
	// Grain is a length, of at most a day, within which all local times of one offset read alike.
	Grain int64
	// NamesZone says that the template shows the zone's abbreviation.
	NamesZone bool
	calendar  bool
}

// timeStep is a pattern with its modifiers, or else one character.
type timeStep struct {
	timePattern
	text     string
	letters  letterCase
	quoted   bool
	unpadded bool
	// translated asks for the locale's names, which differ only in having no padding.
	translated bool
	ordinal    bool
	suffixCase letterCase
	// greedy says that a number ends where its digits do, and not at its width.
	greedy bool
}

type timePattern struct {
	field timeField
	// width is in digits, or for a name in letters, where zero means all of them.
	width int
}

type timeField uint8

// The fields, in groups that the tests below rely on.
const (
	literal timeField = iota
	fixedFormat
	meridiem
	// These have no meaning for an interval.
	era
	monthName
	dayName
	zoneName
	zoneOffset
	zoneHour
	zoneMinute
	weekday
	isoWeekday
	// These are numbers, as the last three are, but for romanMonth.
	isoYear
	isoWeek
	isoYearDay
	year
	commaYear
	month
	romanMonth
	day
	yearDay
	yearWeek
	monthWeek
	quarter
	century
	julianDay
	hour12
	hour24
	minute
	second
	daySecond
	fraction
)

func (f timeField) needsCalendar() bool { return era <= f && f <= isoWeekday }

func (f timeField) isNumber() bool { return f >= zoneMinute && f != romanMonth }

func (f timeField) isISO() bool { return isoWeekday <= f && f <= isoYearDay }

func (f timeField) isGregorian() bool {
	return f == weekday || f == monthName || year <= f && f <= monthWeek
}

// The width of an era or a meridiem is 4 with points and 2 without.
var timePatterns = func() map[string]timePattern {
	all := map[string]timePattern{"Month": {monthName, 0}, "Mon": {monthName, 3}, "Day": {dayName, 0}, "Dy": {dayName, 3}}
	for name, pattern := range map[string]timePattern{
		"A.D.": {era, 4}, "B.C.": {era, 4}, "AD": {era, 2}, "BC": {era, 2},
		"A.M.": {meridiem, 4}, "P.M.": {meridiem, 4}, "AM": {meridiem, 2}, "PM": {meridiem, 2},
		"MONTH": {monthName, 0}, "MON": {monthName, 3}, "DAY": {dayName, 0}, "DY": {dayName, 3}, "RM": {romanMonth, 0},
		"TZ": {zoneName, 2}, "OF": {zoneOffset, 2}, "TZH": {zoneHour, 2}, "TZM": {zoneMinute, 2}, "FX": {fixedFormat, 0},
		"YYYY": {year, 4}, "YYY": {year, 3}, "YY": {year, 2}, "Y": {year, 1}, "Y,YYY": {commaYear, 4}, "CC": {century, 2},
		"IYYY": {isoYear, 4}, "IYY": {isoYear, 3}, "IY": {isoYear, 2}, "I": {isoYear, 1},
		"IW": {isoWeek, 2}, "IDDD": {isoYearDay, 3}, "ID": {isoWeekday, 1}, "J": {julianDay, 1}, "Q": {quarter, 1},
		"MM": {month, 2}, "WW": {yearWeek, 2}, "W": {monthWeek, 1}, "DDD": {yearDay, 3}, "DD": {day, 2}, "D": {weekday, 1},
		"HH24": {hour24, 2}, "HH12": {hour12, 2}, "HH": {hour12, 2}, "MI": {minute, 2}, "SS": {second, 2},
		"SSSS": {daySecond, 4}, "SSSSS": {daySecond, 5}, "MS": {fraction, 3}, "US": {fraction, 6},
		"FF1": {fraction, 1}, "FF2": {fraction, 2}, "FF3": {fraction, 3}, "FF4": {fraction, 4}, "FF5": {fraction, 5}, "FF6": {fraction, 6},
	} {
		all[name], all[strings.ToLower(name)] = pattern, pattern
	}
	return all
}()

// CompileTime reads a template. Whatever is not a pattern stands for itself.
func CompileTime(template string) *Time {
	t := &Time{Grain: types.MicrosPerDay}
	for template != "" {
		var s timeStep
		if s.unpadded = cutEither(&template, "FM", "fm"); !s.unpadded {
			s.translated = cutEither(&template, "TM", "tm")
		}
		if s.text = longestKey(timePatterns, template); s.text == "" {
			template = t.addLiteral(template)
			continue
		}
		s.timePattern, s.letters, template = timePatterns[s.text], caseOf(s.text), template[len(s.text):]
		if strings.HasPrefix(template, "th") {
			s.suffixCase = lowerCase
		}
		if s.ordinal = cutEither(&template, "TH", "th"); !s.ordinal {
			template = strings.TrimPrefix(template, "SP")
		}
		t.steps, t.Grain = append(t.steps, s), min(t.Grain, s.grain())
		t.NamesZone, t.calendar = t.NamesZone || s.field == zoneName, t.calendar || s.field.needsCalendar()
	}
	for i := range t.steps {
		s := &t.steps[i]
		s.greedy = s.unpadded || s.ordinal || i+1 == len(t.steps) || !t.steps[i+1].beginsWithDigit()
	}
	return t
}

func cutEither(s *string, upper, lower string) (ok bool) {
	if *s, ok = strings.CutPrefix(*s, upper); !ok {
		*s, ok = strings.CutPrefix(*s, lower)
	}
	return ok
}

func (t *Time) addLiteral(template string) (rest string) {
	text, rest, quoted := cutLiteral(template)
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		t.steps, text = append(t.steps, timeStep{text: text[:size], quoted: quoted}), text[size:]
	}
	return rest
}

func (s *timeStep) beginsWithDigit() bool {
	return s.field.isNumber() || s.field == literal && isDigit(s.text[0])
}

func (s *timeStep) grain() int64 {
	switch s.field {
	case meridiem, hour12, hour24:
		return types.MicrosPerHour
	case minute:
		return types.MicrosPerMinute
	case second, daySecond:
		return types.MicrosPerSecond
	case fraction:
		return 1
	default:
		return types.MicrosPerDay
	}
}

// The words of the fields that have them.
var (
	monthNames  = strings.Fields("January February March April May June July August September October November December")
	dayNames    = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
	romanMonths = strings.Fields("I II III IV V VI VII VIII IX X XI XII")
	eras        = strings.Fields("AD BC A.D. B.C.")
	meridiems   = strings.Fields("AM PM A.M. P.M.")
)

// words returns what a step that is no number chooses among.
func (s *timeStep) words() []string {
	switch s.field {
	case era:
		return eras[s.width-2:][:2]
	case meridiem:
		return meridiems[s.width-2:][:2]
	case monthName:
		return monthNames
	case dayName:
		return dayNames
	default:
		return romanMonths
	}
}

func (s *timeStep) shortened(word string) string {
	if s.width == 0 {
		return word
	}
	return word[:s.width]
}
