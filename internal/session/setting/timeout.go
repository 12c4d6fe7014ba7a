package setting

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

type unit struct {
	name   string
	length time.Duration
}

var units = []unit{
	{"d", 24 * time.Hour}, {"h", time.Hour}, {"min", time.Minute}, {"s", time.Second},
	{"ms", time.Millisecond}, {"", time.Millisecond}, {"us", time.Microsecond},
}

// timeout returns the applier of the timeout that is kept in a field.
func timeout(field func(*Values) *time.Duration) applier {
	return func(v *Values, name, text string) (string, error) {
		length, err := ParseTimeout(name, text)
		if *field(v) = length; err != nil || length == 0 {
			return "0", err
		}
		u := units[slices.IndexFunc(units, func(u unit) bool { return length%u.length == 0 })]
		return strconv.FormatInt(int64(length/u.length), 10) + u.name, nil
	}
}

func noTimeout(_ *Values, name, text string) (string, error) {
	length, err := ParseTimeout(name, text)
	if err == nil && length != 0 {
		err = unsupported(name, text, "0")
	}
	return "0", err
}

// ParseTimeout reads a number with an optional unit, to whole milliseconds.
func ParseTimeout(name, text string) (time.Duration, error) {
	trimmed := strings.TrimSpace(text)
	digits := strings.TrimRight(trimmed, "abcdefghijklmnopqrstuvwxyz")
	i := slices.IndexFunc(units, func(u unit) bool { return u.name == trimmed[len(digits):] })
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil || math.IsNaN(number) || i < 0 {
		return 0, invalid(name, text).WithHint(`Valid units for this parameter are "us", "ms", "s", "min", "h", and "d".`)
	}
	millis := math.RoundToEven(number * float64(units[i].length) / float64(time.Millisecond))
	if millis < 0 || millis > math.MaxInt32 {
		return 0, pgerr.New(pgerr.InvalidParameterValue,
			"%.0f ms is outside the valid range for parameter \"%s\" (0 ms .. %d ms)", millis, name, math.MaxInt32)
	}
	return time.Duration(millis) * time.Millisecond, nil
}
