package types

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// ErrTimeRange reports a time of day that there is not.
var ErrTimeRange error = pgerr.New(pgerr.DatetimeFieldOverflow, "time out of range")

// parseTime reads a time of day. It ignores a date and a zone, if they are valid.
func parseTime(text string, t Type, zone *time.Location, now int64) (int64, error) {
	var buf [maxTokens]token
	tokens, err := tokenize(buf[:0], text)
	d := momentDecoder{moment: moment{zone: zone}, now: now}
	dated := len(tokens) > 1 && tokens[0].kind == dateToken || len(tokens) == 1 && tokens[0].text == "now"
	if !dated {
		d.seen, d.exactDays = dateParts, true
	}
	for i := 0; i < len(tokens) && err == nil; i++ {
		err = d.token(tokens[i])
	}
	if err == nil {
		err = d.finish()
	}
	switch {
	case err != nil:
	case d.seen&clockPart == 0:
		err = errBadFormat
	case d.clock > MicrosPerDay:
		err = errFieldRange
	default:
		return FitTimestamp(d.clock, t), nil
	}
	return 0, explain(err, Time, text)
}
