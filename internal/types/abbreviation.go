package types

import (
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// Abbreviation returns what a zone calls its time at an instant, such as CEST.
func Abbreviation(instant int64, zone *time.Location) string {
	if IsUTC(zone) {
		return "UTC"
	}
	name, _ := timeIn(instant, zone).Zone()
	// A zone with one fixed offset has its whole POSIX rule for a name.
	if quoted, ok := strings.CutPrefix(name, "<"); ok {
		name, _, _ = strings.Cut(quoted, ">")
	} else if end := strings.IndexAny(name, "+-0123456789"); end >= 0 && name == zone.String() {
		name = name[:end]
	}
	return name
}

// CutAbbreviation takes the longest abbreviation that text begins with, and returns
// its microseconds east of Greenwich. Those that zone has in use come first.
func CutAbbreviation(text string, zone *time.Location) (offset int64, rest string, ok bool) {
	var lower [len("chadt")]byte
	for i := range min(len(lower), len(text)) {
		lower[i] = text[i] | 0x20
	}
	for n := min(len(lower), len(text)); n > 0; n-- {
		for _, month := range [...]int{1, 7} {
			if instant := DateOf(2025, month, 1) * MicrosPerDay; strings.EqualFold(Abbreviation(instant, zone), text[:n]) {
				return offsetAt(instant, zone), text[n:], true
			}
		}
		if minutes, ok := abbreviations[string(lower[:n])]; ok {
			return int64(minutes) * MicrosPerMinute, text[n:], true
		}
	}
	return 0, text, false
}

// ParseOffset reads a zone that is a number, such as +05:30, as microseconds east
// of Greenwich. It says whether the text is meant as one.
func ParseOffset(text string) (offset int64, numeric bool, err error) {
	switch {
	case isDigit(byteAt(text, 0)):
		return 0, true, pgerr.New(pgerr.InvalidParameterValue, `invalid input syntax for type numeric time zone: "%s"`, text).
			WithHint(`Numeric time zones must have "-" or "+" as first character.`)
	case text == "" || text[0] != '+' && text[0] != '-':
		return 0, false, nil
	}
	if offset, err = parseOffset(text); err != nil {
		return 0, true, pgerr.New(pgerr.InvalidParameterValue, `numeric time zone "%s" out of range`, text)
	}
	return offset, true, nil
}
