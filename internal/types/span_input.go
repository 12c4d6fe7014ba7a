package types

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseInterval reads an interval of type t, whose last field is the unit of a
// bare number.
func ParseInterval(text string, t Type) (Span, error) {
	var b spanBuilder
	err := b.readWords(text, t.IntervalFields())
	if errors.Is(err, errBadFormat) && strings.HasPrefix(text, "P") {
		b = spanBuilder{}
		err = b.readISO(text[1:])
	}
	if err == nil && b.overflow {
		err = errFieldRange
	}
	if err != nil {
		return Span{}, explain(err, Interval, text)
	}
	months := b.years*12 + b.months
	if months != int64(int32(months)) {
		return Span{}, ErrIntervalRange
	}
	return FitSpan(Span{Micros: b.micros, Days: int32(b.days), Months: int32(months)}, t)
}

// spanBuilder sums the fields of an interval as they are read.
type spanBuilder struct {
	years, months, days, micros int64
	overflow                    bool
	seen                        uint16 // a bit for each Unit
}

// sum adds n*scale to a field, all of which but micros have 32 bits.
func (b *spanBuilder) sum(field *int64, n, scale int64) {
	total, ok := Mul64(n, scale).Add(Int128From(*field)).Int64()
	*field = total
	b.overflow = b.overflow || !ok || field != &b.micros && total != int64(int32(total))
}

// add adds n and a fraction of a unit. Fractions of years become whole months,
// and other fractions spill down to microseconds.
func (b *spanBuilder) add(unit Unit, n int64, fraction float64) {
	switch s := unit.Span(); {
	case unit >= Year:
		b.sum(&b.years, n, int64(s.Months/12))
		b.sum(&b.months, int64(math.RoundToEven(fraction*float64(s.Months/12)*12)), 1)
	case unit == Month:
		b.sum(&b.months, n, 1)
		b.addDays(fraction * daysPerMonth)
	case unit >= Day:
		b.sum(&b.days, n, int64(s.Days))
		b.addDays(fraction * float64(s.Days))
	default:
		b.sum(&b.micros, n, s.Micros)
		b.addMicros(fraction * float64(s.Micros))
	}
}

func (b *spanBuilder) addDays(days float64) {
	whole, fraction := math.Modf(days)
	b.sum(&b.days, int64(whole), 1)
	b.addMicros(fraction * MicrosPerDay)
}

// addMicros rounds ties toward zero.
func (b *spanBuilder) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	b.sum(&b.micros, int64(whole+math.RoundToEven(fraction)), 1)
}

func (b *spanBuilder) mark(units uint16) error {
	if b.seen&units != 0 {
		return errBadFormat
	}
	b.seen |= units
	return nil
}

const (
	secondUnits = 1<<Microsecond | 1<<Millisecond | 1<<Second
	clockUnits  = secondUnits | 1<<Minute | 1<<Hour
)

var fieldUnits = map[IntervalFields]Unit{
	YearField: Year, MonthField: Month, DayField: Day, HourField: Hour, MinuteField: Minute, SecondField: Second,
}

// readWords reads the forms 1 year 2 days ago and 1-2 3 4:05:06.
func (b *spanBuilder) readWords(text string, fields IntervalFields) error {
	var buf [maxTokens]token
	tokens, err := tokenize(buf[:0], text)
	if err != nil || len(tokens) == 0 {
		return errBadFormat
	}
	last := tokens[len(tokens)-1].text
	if word, negative := cutSign(last); word == "infinity" && len(tokens) == 1 {
		s := infiniteSpan(negative)
		b.months, b.days, b.micros = int64(s.Months), int64(s.Days), s.Micros
		return nil
	}
	if last != "ago" {
		return b.readTokens(tokens, fields, fieldUnits[fields.last()])
	}
	var ahead spanBuilder
	err = ahead.readTokens(tokens[:len(tokens)-1], fields, 0)
	b.overflow = ahead.overflow
	b.sum(&b.years, ahead.years, -1)
	b.sum(&b.months, ahead.months, -1)
	b.sum(&b.days, ahead.days, -1)
	b.sum(&b.micros, ahead.micros, -1)
	return err
}

// readTokens goes backward, so that a unit is known before its number.
func (b *spanBuilder) readTokens(tokens []token, fields IntervalFields, unit Unit) (err error) {
	needsNumber := false
	for i := len(tokens) - 1; i >= 0 && err == nil; i-- {
		t := tokens[i]
		switch {
		case t.kind == wordToken && needsNumber:
			return errBadFormat
		case t.kind == wordToken:
			unit = LookupUnit(t.text)
		case t.kind != dateToken && strings.Contains(t.text, ":"):
			unit, err = Day, b.readClock(t.text, fields == MinuteField|SecondField)
		default:
			unit, err = b.readNumber(t.text, unit)
		}
		needsNumber = t.kind == wordToken
	}
	if err == nil && (needsNumber || b.seen == 0) {
		return errBadFormat
	}
	return err
}

func (b *spanBuilder) readClock(s string, minutesFirst bool) error {
	body, negative := cutSign(s)
	hours, micros, err := parseClock(body, minutesFirst)
	switch {
	case err != nil && body != s:
		return errBadFormat
	case err != nil:
		return err
	case negative:
		hours, micros = -hours, -micros
	}
	b.add(Hour, hours, 0)
	b.add(Microsecond, micros, 0)
	return b.mark(clockUnits)
}

// readNumber reads a number of units, or years-months, and returns the unit of
// a bare number before it.
func (b *spanBuilder) readNumber(s string, unit Unit) (Unit, error) {
	body, negative := cutSign(s)
	rest := body[countDigits(body):]
	var n int64
	var err error
	if rest != body {
		if n, err = strconv.ParseInt(s[:len(s)-len(rest)], 10, 64); err != nil {
			return 0, errFieldRange
		}
	}
	sign := int64(1)
	if negative {
		sign = -1
	}
	if after, ok := strings.CutPrefix(rest, "-"); ok {
		months, tail, err := cutNumber(after, 11)
		if err != nil || tail != "" {
			return 0, cmp.Or(err, errBadFormat)
		}
		b.sum(&b.months, n, 12)
		unit, n, rest = Month, sign*months, ""
	}
	fraction, err := parseFraction(rest)
	if err != nil || unit == 0 || unit == Quarter {
		return 0, errBadFormat
	}
	b.add(unit, n, float64(sign)*fraction)
	switch {
	case unit == Second && fraction != 0:
		return unit, b.mark(secondUnits)
	case unit == Hour:
		return Day, b.mark(1 << unit)
	}
	return unit, b.mark(1 << unit)
}

// readISO reads what follows the P of an ISO 8601 duration.
func (b *spanBuilder) readISO(s string) error {
	date, clock, _ := strings.Cut(s, "T")
	if s == "" {
		return errBadFormat
	}
	if err := b.readISOPart(date, "YMDW", '-', []Unit{Year, Month, Day, Week}); err != nil {
		return err
	}
	return b.readISOPart(clock, "HMS", ':', []Unit{Hour, Minute, Second})
}

// readISOPart reads numbers with designators, or up to three with a separator
// between them, or three run together.
func (b *spanBuilder) readISOPart(s, designators string, separator byte, units []Unit) error {
	if first := 2 * (len(units) - 2); countDigits(s) == first+4 && !strings.ContainsAny(s, designators+"-:") {
		s = s[:first] + string(separator) + s[first:first+2] + string(separator) + s[first+2:]
	}
	designated := strings.ContainsAny(s, designators)
	for position := 0; s != ""; position++ {
		end := skip(s, 1, digitSet+".eE")
		f, err := strconv.ParseFloat(s[:end], 64)
		if designated {
			position = strings.IndexByte(designators, byteAt(s, end))
		} else if position > 2 || end < len(s) && (s[end] != separator || end+1 == len(s)) {
			return errBadFormat
		}
		if err != nil || position < 0 || s[0] == '+' {
			return errBadFormat
		}
		if math.Abs(f) > 1e15 {
			return errFieldRange
		}
		whole, fraction := math.Modf(f)
		b.add(units[position], int64(whole), fraction)
		s = s[min(end+1, len(s)):]
	}
	return nil
}
