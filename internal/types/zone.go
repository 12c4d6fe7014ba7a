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
	if zone := abbreviatedZone(strings.ToLower(name)); zone != nil {
		return zone, nil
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
	file := zoneFile(nil, 0)
	standard, summer := strings.Trim(m[1], "<>"), strings.Trim(m[6], "<>")
	file += fmt.Sprintf("\n<%s>%s<%s>%s%s\n", standard, appendOffset(nil, west), summer, m[7], m[8])
	zone, err := time.LoadLocationFromTZData(rule, []byte(file))
	if err != nil {
		return nil
	}
	return zone
}

// zoneFile returns a zone file whose offset, in seconds east, changes at some Unix times.
func zoneFile(changes []uint32, offsets ...uint32) string {
	file := append([]byte("TZif"), make([]byte, 28)...)
	for _, n := range append([]uint32{uint32(len(changes)), uint32(len(offsets)), 1}, changes...) {
		file = wire.AppendUint32(file, n)
	}
	for i := range changes {
		file = append(file, byte(i+1))
	}
	for _, offset := range offsets {
		file = append(wire.AppendUint32(file, offset), 0, 0)
	}
	return string(append(file, 0))
}
