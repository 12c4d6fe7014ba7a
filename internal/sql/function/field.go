package function

import (
	"cmp"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// field is what date_trunc and extract are asked for: a types.Unit, or one of
// the constants here.
type field = types.Unit

const (
	dayOfWeek field = types.Millennium + 1 + iota
	isoDayOfWeek
	dayOfYear
	isoYear
	julianDay
	epoch
	zoneOffset
	zoneHour
	zoneMinute
)

var otherFields = map[string]field{
	"dow": dayOfWeek, "isodow": isoDayOfWeek, "doy": dayOfYear, "isoyear": isoYear, "julian": julianDay, "j": julianDay,
	"jd": julianDay, "epoch": epoch, "timezone": zoneOffset, "timezone_hour": zoneHour, "timezone_minute": zoneMinute,
}

// namedField remembers the last field that was looked up.
type namedField struct {
	name  string
	field field
}

// lookup returns the field with a name, or zero.
func (n *namedField) lookup(name string) field {
	if name != n.name {
		lower := strings.ToLower(name)
		n.name, n.field = strings.Clone(name), cmp.Or(types.LookupUnit(lower), otherFields[lower])
	}
	return n.field
}

// refuse returns the error for the last field, which a kind does not have.
func (n *namedField) refuse(kind types.Kind, recognized bool) *pgerr.Error {
	if recognized {
		return pgerr.New(pgerr.FeatureNotSupported, `unit "%s" not supported for type %s`, strings.ToLower(n.name), kind)
	}
	return pgerr.New(pgerr.InvalidParameterValue, `unit "%s" not recognized for type %s`, strings.ToLower(n.name), kind)
}
