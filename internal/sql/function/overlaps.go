package function

import (
	"cmp"
	"errors"

	"github.com/terrace/terrace/internal/types"
)

func overlapsFunctions() (all []*Function) {
	for _, kind := range kinds(types.Timestamp, types.TimestampTZ, types.Time) {
		for _, first := range kinds(kind, types.Interval) {
			for _, second := range kinds(kind, types.Interval) {
				f := rowwise("overlaps", kinds(kind, first, kind, second), boolean, overlaps).seeingNulls()
				if first == kind && second == kind {
					f.infallible()
				} else {
					f.stableIfZoned()
				}
				all = append(all, f)
			}
		}
	}
	return all
}

// period is the times from start up to end. An open one has only one known end, in start.
type period struct {
	start, end int64
	open       bool
}

// period reads two arguments: a time, and another or a length.
func (c *call) period(arg int) (p period, err error) {
	from, to, kind := c.args[arg], c.args[arg+1], c.argTypes[arg].Kind
	switch length := c.argTypes[arg+1].Kind == types.Interval; {
	case from.IsNull(c.row) && (length || to.IsNull(c.row)):
		return p, errNull
	case from.IsNull(c.row):
		return period{start: to.Int(c.row), open: true}, nil
	case to.IsNull(c.row):
		return period{start: from.Int(c.row), open: true}, nil
	case !length:
		p.end = to.Int(c.row)
	case kind != types.Time:
		p.end, err = addSpan(from.Int(c.row), to.Span(c.row), c.clockFor(kind))
	case !to.Span(c.row).IsFinite():
		err = types.ErrTimeRange
	default:
		p.end = timeOfDay(from.Int(c.row) + to.Span(c.row).Micros%types.MicrosPerDay)
	}
	return period{start: min(from.Int(c.row), p.end), end: max(from.Int(c.row), p.end)}, err
}

func overlaps(c *call) (bool, error) {
	a, aErr := c.period(0)
	b, bErr := c.period(2)
	if errors.Is(aErr, errNull) {
		aErr, bErr = bErr, aErr
	}
	if err := cmp.Or(aErr, bErr); err != nil {
		return false, err
	}
	if a.start > b.start {
		a, b = b, a
	}
	switch {
	case a.start < b.start && !a.open && b.start < a.end:
		return true, nil
	case a.open || b.open:
		return false, errNull
	}
	return a.start == b.start, nil
}
