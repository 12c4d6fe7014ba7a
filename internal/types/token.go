package types

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// What can be wrong with a date, time or interval; explain adds the input.
var (
	errBadFormat     = errors.New("bad format")
	errFieldRange    = errors.New("field out of range")
	errMonthDayRange = errors.New("month or day out of range")
	errOffsetRange   = errors.New("offset out of range")
)

func explain(err error, kind Kind, text string) error {
	fieldRange := pgerr.New(pgerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	switch {
	case errors.Is(err, errBadFormat):
		name := strings.TrimSuffix(kind.String(), " without time zone")
		return pgerr.New(pgerr.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, name, text)
	case errors.Is(err, errFieldRange) && kind == Interval:
		return pgerr.New(pgerr.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	case errors.Is(err, errFieldRange):
		return fieldRange
	case errors.Is(err, errMonthDayRange):
		return fieldRange.WithHint(`Perhaps you need a different "DateStyle" setting.`)
	case errors.Is(err, errOffsetRange):
		return pgerr.New(pgerr.InvalidTimeZoneDisplacement, `time zone displacement out of range: "%s"`, text)
	}
	return err
}

type tokenKind uint8

const (
	numberToken tokenKind = iota // 12, 1.5
	wordToken                    // jan, -infinity
	dateToken                    // 2020-01-02, jan-02, europe/paris
	clockToken                   // 12:30:00.5
	signedToken                  // -8, +05:30
)

// token is a piece of a date, time or interval, in lower case.
type token struct {
	kind tokenKind
	text string
}

const (
	maxTokens = 25
	digitSet  = "0123456789"
	letterSet = "abcdefghijklmnopqrstuvwxyz"
)

// skip returns the end of the run of bytes from set that starts at s[i].
func skip(s string, i int, set string) int {
	for i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
		i++
	}
	return i
}

// byteAt returns s[i], or zero past the end.
func byteAt(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// tokenize appends the tokens of text, cut where PostgreSQL cuts them.
func tokenize(tokens []token, text string) ([]token, error) {
	for s := strings.ToLower(text); s != ""; {
		var kind tokenKind
		var end int
		switch c := s[0]; {
		case isDigit(c):
			kind, end = scanDigitsFirst(s)
		case c == '.':
			end = skip(s, 1, digitSet)
		case isLetter(c):
			kind, end = scanLettersFirst(s)
		case c == '+' || c == '-':
			if isSpace(byteAt(s, 1)) {
				s = s[:1] + trimSpace(s[1:])
			}
			if kind, end = wordToken, skip(s, 1, letterSet); isDigit(byteAt(s, 1)) {
				kind, end = signedToken, skip(s, 1, digitSet+":.-")
			}
			if end == 1 {
				return nil, errBadFormat
			}
		case isSpace(c) || ' ' < c && c <= '~':
			s = s[1:]
			continue
		default:
			return nil, errBadFormat
		}
		if len(tokens) == maxTokens {
			return nil, errBadFormat
		}
		tokens, s = append(tokens, token{kind, s[:end]}), s[end:]
	}
	return tokens, nil
}

func scanDigitsFirst(s string) (tokenKind, int) {
	i := countDigits(s)
	mark := byteAt(s, i)
	switch {
	case mark == ':':
		return clockToken, skip(s, i, digitSet+":.")
	case mark != '-' && mark != '/' && mark != '.':
		return numberToken, i
	case !isDigit(byteAt(s, i+1)):
		return dateToken, skip(s, i, digitSet+letterSet+s[i:i+1])
	}
	if end := skip(s, i+1, digitSet); mark == '.' && byteAt(s, end) != mark {
		return numberToken, end
	}
	return dateToken, skip(s, i, digitSet+s[i:i+1])
}

func scanLettersFirst(s string) (tokenKind, int) {
	i := skip(s, 0, letterSet)
	next := byteAt(s, i)
	if next == '-' || next == '/' || next == '.' || (next == '+' || isDigit(next)) && !isDateWord(s[:i]) {
		return dateToken, skip(s, i, digitSet+letterSet+"+-/_.:")
	}
	return wordToken, i
}

// cutNumber reads the digits that s starts with, if any, up to limit.
func cutNumber(s string, limit int64) (n int64, rest string, err error) {
	end := countDigits(s)
	if end > 0 {
		if n, err = strconv.ParseInt(s[:end], 10, 64); err != nil || n > limit {
			return 0, "", errFieldRange
		}
	}
	return n, s[end:], nil
}

// parseFraction reads nothing, or a point and any number of digits.
func parseFraction(s string) (float64, error) {
	switch {
	case s == "" || s == ".":
		return 0, nil
	case s[0] != '.' || skip(s, 1, digitSet) < len(s):
		return 0, errBadFormat
	}
	return strconv.ParseFloat(s, 64)
}

func fractionMicros(s string) (int64, error) {
	f, err := parseFraction(s)
	return int64(math.RoundToEven(f * MicrosPerSecond)), err
}

// parseClock reads h:m, h:m:s[.f] or m:s.f, and h:m as m:s if minutesFirst.
// The hours may be any number.
func parseClock(s string, minutesFirst bool) (hours, micros int64, err error) {
	var fields [3]int64
	n := 0
	for {
		if fields[n], s, err = cutNumber(s, math.MaxInt64); err != nil {
			return 0, 0, err
		}
		if n++; n == len(fields) || byteAt(s, 0) != ':' {
			break
		}
		s = s[1:]
	}
	if micros, err = fractionMicros(s); err != nil || n == 1 {
		return 0, 0, errBadFormat
	}
	if n == 2 && (minutesFirst || s != "") {
		fields = [3]int64{0, fields[0], fields[1]}
	}
	if fields[1] > 59 || fields[2] > 60 {
		return 0, 0, errFieldRange
	}
	return fields[0], fields[1]*MicrosPerMinute + fields[2]*MicrosPerSecond + micros, nil
}

// parseOffset reads a sign and h, hmm, h:m or h:m:s as microseconds east.
func parseOffset(s string) (int64, error) {
	s, negative := cutSign(s)
	var fields [3]int64
	var err error
	packed := len(s) > 2 && countDigits(s) == len(s)
	for i := range fields {
		if fields[i], s, err = cutNumber(s, math.MaxInt32); err != nil {
			return 0, errOffsetRange
		}
		if i == len(fields)-1 || byteAt(s, 0) != ':' {
			break
		}
		s = s[1:]
	}
	if packed {
		fields[0], fields[1] = fields[0]/100, fields[0]%100
	}
	offset := ((fields[0]*60+fields[1])*60 + fields[2]) * MicrosPerSecond
	switch {
	case fields[0] > 15 || fields[1] > 59 || fields[2] > 59:
		return 0, errOffsetRange
	case s != "":
		return 0, errBadFormat
	case negative:
		return -offset, nil
	}
	return offset, nil
}
