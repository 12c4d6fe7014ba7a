package types

import "strings"

// Unit is a unit of time, as intervals, date_trunc and extract name it.
type Unit uint8

// The units, from the shortest to the longest.
const (
	Microsecond Unit = iota + 1
	Millisecond
	Second
	Minute
	Hour
	Day
	Week
	Month
	Quarter
	Year
	Decade
	Century
	Millennium
)

// unitLetters is how much of a unit's name PostgreSQL looks at.
const unitLetters = 10

var unitsByName = func() map[string]Unit {
	units := map[string]Unit{}
	for unit, names := range [...]string{
		Microsecond: "us usec usecs usecond useconds microsecon",
		Millisecond: "ms msec msecs msecond mseconds millisecon",
		Second:      "s sec secs second seconds",
		Minute:      "m min mins minute minutes",
		Hour:        "h hr hrs hour hours",
		Day:         "d day days",
		Week:        "w week weeks",
		Month:       "mon mons month months",
		Quarter:     "qtr quarter",
		Year:        "y yr yrs year years",
		Decade:      "dec decs decade decades",
		Century:     "c cent century centuries",
		Millennium:  "mil mils millennia millennium",
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = Unit(unit)
		}
	}
	return units
}()

// LookupUnit returns the unit with a name in lower case, or zero.
func LookupUnit(name string) Unit { return unitsByName[name[:min(len(name), unitLetters)]] }

var unitSpans = [...]Span{
	Microsecond: {Micros: 1},
	Millisecond: {Micros: 1000},
	Second:      {Micros: MicrosPerSecond},
	Minute:      {Micros: MicrosPerMinute},
	Hour:        {Micros: MicrosPerHour},
	Day:         {Days: 1},
	Week:        {Days: 7},
	Month:       {Months: 1},
	Quarter:     {Months: 3},
	Year:        {Months: 12},
	Decade:      {Months: 120},
	Century:     {Months: 1200},
	Millennium:  {Months: 12000},
}

// Span returns the length of the unit, in which only one field is not zero.
func (u Unit) Span() Span { return unitSpans[u] }
