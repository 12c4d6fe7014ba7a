package types

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that zones do not depend on the host

	"github.com/terrace/terrace/internal/pgerr"
)

// LoadZone returns the zone for a value of the TimeZone setting: a name in any
// case, a POSIX rule such as UTC+3, hours east of Greenwich, or
// INTERVAL '…'. Its String is the setting as SHOW prints it.
func LoadZone(value string) (*time.Location, error) {
	const maxHours = 168
	if hours, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(hours) < maxHours {
		return offsetZone(int64(hours * 3600)), nil
	}
	if quoted, ok := strings.CutPrefix(strings.ToLower(value), "interval"); ok {
		s, err := ParseInterval(strings.Trim(quoted, " '"), Of(Interval))
		if err == nil && s.Months == 0 && s.Days == 0 && math.Abs(float64(s.Micros)) < maxHours*MicrosPerHour {
			return offsetZone(s.Micros / MicrosPerSecond), nil
		}
	} else if zone := namedZone(value); zone != nil {
		return zone, nil
	}
	return nil, pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "TimeZone": "%s"`, value)
}

// LookupZone returns the zone that AT TIME ZONE means by an abbreviation, a
// name or a POSIX rule.
func LookupZone(name string) (*time.Location, error) {
	if minutes, ok := abbreviations[strings.ToLower(name)]; ok {
		if minutes == 0 {
			return time.UTC, nil
		}
		return time.FixedZone("", minutes*60), nil
	}
	if zone := namedZone(name); zone != nil {
		return zone, nil
	}
	return nil, pgerr.New(pgerr.InvalidParameterValue, `time zone "%s" not recognized`, name)
}

func offsetZone(east int64) *time.Location {
	offset, west := appendOffset(nil, east), '-'
	if east < 0 {
		west = '+'
	}
	return time.FixedZone(fmt.Sprintf("<%s>%c%s", offset, west, offset[1:]), int(east))
}

// loadedZones holds each zone of the database by its name in lower case.
var loadedZones sync.Map

// namedZone returns a zone of the database or a POSIX rule, or else nil.
func namedZone(name string) *time.Location {
	const maxName = 255
	lower := strings.ToLower(name)
	if zone, ok := loadedZones.Load(lower); ok {
		return zone.(*time.Location)
	}
	if len(name) > maxName {
		return nil
	}
	if zoneName.MatchString(lower) && lower != "local" {
		for _, spelling := range []string{zoneWord.ReplaceAllStringFunc(lower, spellZoneWord), strings.ToUpper(lower)} {
			if zone, err := time.LoadLocation(strings.Clone(spelling)); err == nil {
				loadedZones.Store(strings.Clone(lower), zone)
				return zone
			}
		}
	}
	return posixZone(strings.Clone(strings.ToUpper(name)))
}

var (
	zoneName = regexp.MustCompile(`^[a-z][a-z0-9_+-]*(/[a-z0-9_+-]+)*$`)
	zoneWord = regexp.MustCompile(`[a-z]+`)
	// posixRule matches a name, an offset west, and optionally a name, an offset
	// and the dates for daylight saving time.
	posixRule = regexp.MustCompile(`^(<[^>]*>|[^-+,0-9<]*)([-+]?)(\d{1,3})(?::([0-5]?\d))?(?::([0-5]?\d))?` +
		`(?:(<[^>]*>|[^-+,0-9<:.]+)([-+]?\d{1,2}(?::[0-5]?\d){0,2})?((?:,(?:J?\d{1,3}|M\d{1,2}\.[1-5]\.[0-6])(?:/[-+]?[\d:]+)?){2})?)?$`)
)

// oddZoneWords are the words of zone names that are not simply capitalized.
var oddZoneWords = strings.Fields(`ACT BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland
	GB GMT IN LHI McMurdo NSW UCT US UTC au es of`)

func spellZoneWord(word string) string {
	for _, odd := range oddZoneWords {
		if strings.EqualFold(word, odd) {
			return odd
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

func posixZone(rule string) *time.Location {
	m := posixRule.FindStringSubmatch(rule)
	if m == nil {
		return nil
	}
	var west int64
	for _, field := range m[3:6] {
		n, _ := shortNumber(field)
		west = west*60 + n
	}
	if west >= 168*3600 {
		return nil
	}
	if m[2] == "-" {
		west = -west
	}
	if m[6] == "" {
		return time.FixedZone(rule, int(-west))
	}
	// Package time applies such a rule only as the footer of a zone file, so
	// wrap it in the smallest one: no transitions and one local time type.
	counts := strings.Repeat("\x00", 19) + "\x01\x00\x00\x00\x01"
	file := "TZif" + strings.Repeat("\x00", 16) + counts + strings.Repeat("\x00", 7)
	standard, summer := strings.Trim(m[1], "<>"), strings.Trim(m[6], "<>")
	file += fmt.Sprintf("\n<%s>%s<%s>%s%s\n", standard, appendOffset(nil, west), summer, m[7], m[8])
	zone, err := time.LoadLocationFromTZData(rule, []byte(file))
	if err != nil {
		return nil
	}
	return zone
}

// abbreviations gives the minutes east of Greenwich of the usual ones.
var abbreviations = map[string]int{
	"z": 0, "zulu": 0, "ut": 0, "utc": 0, "uct": 0, "gmt": 0, "wet": 0,
	"bst": 60, "cet": 60, "met": 60, "mez": 60, "wat": 60,
	"cest": 120, "mest": 120, "mesz": 120, "eet": 120, "ist": 120, "sast": 120,
	"eest": 180, "msk": 180, "eat": 180, "idt": 180, "pkt": 300, "npt": 345, "ict": 420,
	"hkt": 480, "sgt": 480, "awst": 480, "pht": 480, "myt": 480, "jst": 540, "kst": 540,
	"acst": 570, "aest": 600, "acdt": 630, "aedt": 660, "nzst": 720, "nzdt": 780,
	"brst": -120, "ndt": -150, "adt": -180, "brt": -180, "art": -180, "nst": -210, "ast": -240,
	"edt": -240, "est": -300, "cdt": -300, "cst": -360, "mdt": -360, "mst": -420, "pdt": -420,
	"pst": -480, "akdt": -480, "akst": -540, "hst": -600,
}
