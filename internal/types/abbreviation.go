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
// what it means. Those that zone has in use come first.
func CutAbbreviation(text string, zone *time.Location) (meant *time.Location, rest string) {
	var lower [len("chadt")]byte
	for i := range min(len(lower), len(text)) {
		lower[i] = text[i] | 0x20
	}
	for n := min(len(lower), len(text)); n > 0; n-- {
		for _, month := range [...]int{1, 7} {
			if instant := DateOf(2025, month, 1) * MicrosPerDay; strings.EqualFold(Abbreviation(instant, zone), text[:n]) {
				return time.FixedZone("", int(offsetAt(instant, zone)/MicrosPerSecond)), text[n:]
			}
		}
		if meant := abbreviatedZone(string(lower[:n])); meant != nil {
			return meant, text[n:]
		}
	}
	return nil, text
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

// abbreviatedZone returns what an abbreviation in lower case means, or nil. A few have
// not always meant one offset.
func abbreviatedZone(name string) *time.Location {
	switch minutes, ok := abbreviations[name]; {
	case ok && minutes == 0:
		return time.UTC
	case ok:
		return time.FixedZone("", minutes*60)
	case name == "msk":
		return moscowStandard
	case name == "sgt":
		return namedZone("Asia/Singapore")
	case name == "art":
		return namedZone("America/Argentina/Buenos_Aires")
	}
	return nil
}

// moscowStandard was an hour further east from March 2011 to October 2014.
var moscowStandard, _ = time.LoadLocationFromTZData("", []byte(zoneFile([]uint32{1301180400, 1414274400}, 3*3600, 4*3600, 3*3600)))

// abbreviations gives the minutes east of Greenwich of the usual ones.
var abbreviations = map[string]int{
	"z": 0, "zulu": 0, "ut": 0, "utc": 0, "uct": 0, "gmt": 0, "wet": 0,
	"bst": 60, "cet": 60, "met": 60, "mez": 60, "wat": 60,
	"cest": 120, "mest": 120, "mesz": 120, "eet": 120, "ist": 120, "sast": 120,
	"eest": 180, "eat": 180, "idt": 180, "pkt": 300, "npt": 345, "ict": 420,
	"hkt": 480, "awst": 480, "pht": 480, "myt": 480, "jst": 540, "kst": 540,
	"acst": 570, "aest": 600, "acdt": 630, "aedt": 660, "nzst": 720, "nzdt": 780,
	"brst": -120, "ndt": -150, "adt": -180, "brt": -180, "nst": -210, "ast": -240,
	"edt": -240, "est": -300, "cdt": -300, "cst": -360, "mdt": -360, "mst": -420, "pdt": -420,
	"pst": -480, "akdt": -480, "akst": -540, "hst": -600,
}
