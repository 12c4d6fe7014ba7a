package parquetio

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Parquet counts from 1970. It has no infinities, but other programs write the
// greatest integer and its negation for them.

func (v *Values) dates(out *vector.Vector) (int, error) {
	days := stored[int32](v)
	for i, day := range days {
		switch moved := int64(day) - types.UnixEpochDays; {
		case types.DateInRange(moved):
			days[i] = int32(moved)
		case day == -math.MaxInt32:
			days[i] = types.DateNegInfinity
		case day != math.MaxInt32:
			return i, types.ErrDateRange
		}
	}
	vector.Wrap(out, days)
	return 0, nil
}

// times decodes times of day or timestamps. Nanoseconds are rounded to
// microseconds, half to even, unless the leaf is read as text.
func (v *Values) times(out *vector.Vector) (int, error) {
	if out.Class() == types.TextClass {
		return v.spellTimes(out)
	}
	times, c := vector.Make[int64](out, v.count), v.clock()
	for i := range times {
		micros, nanos, ok := c.at(i)
		if nanos+micros&1 > 500 {
			micros++
			ok = ok && micros <= c.last
		}
		if times[i] = micros; !ok {
			return i, c.errRange
		}
	}
	return 0, nil
}

func (v *Values) spellTimes(out *vector.Vector) (int, error) {
	c, t := v.clock(), types.Of(v.leaf.clock)
	var whole, text []byte
	for i := range v.count {
		micros, nanos, ok := c.at(i)
		if !ok {
			return i, c.errRange
		}
		if nanos == 0 {
			text = types.AppendInteger(text[:0], micros, t, time.UTC)
		} else {
			second := types.FloorDiv(micros, types.MicrosPerSecond) * types.MicrosPerSecond
			whole = types.AppendInteger(whole[:0], second, t, time.UTC)
			end := bytes.IndexByte(whole, ':') + len(":mm:ss")
			// The digits follow a leading one, which then makes way for the point.
			text = strconv.AppendInt(append(text[:0], whole[:end]...), int64(time.Second)+(micros-second)*1000+nanos, 10)
			text[end] = '.'
			text = append(text, whole[end:]...)
		}
		out.AppendText(vector.Borrow(text))
	}
	return 0, nil
}

// UsesNanoseconds reports whether any of the times is not a whole microsecond.
func (v *Values) UsesNanoseconds() bool {
	c := v.clock()
	for i := range v.count {
		if _, nanos, _ := c.at(i); nanos != 0 {
			return true
		}
	}
	return false
}

// clock reads stored times, whatever their unit.
type clock struct {
	*Leaf
	data []byte
	// A time less epoch lies from first to last.
	epoch, first, last int64
	errRange           error
}

func (v *Values) clock() clock {
	if v.leaf.clock == types.Time {
		return clock{v.leaf, v.own.data.Items(), 0, 0, types.MicrosPerDay, types.ErrTimeRange}
	}
	return clock{v.leaf, v.own.data.Items(), types.UnixEpochMicros, types.MinTimestamp, types.MaxTimestamp, types.ErrTimestampRange}
}

// at returns a value as microseconds and further nanoseconds, and whether its type has it.
func (c *clock) at(i int) (micros, nanos int64, ok bool) {
	var count int64
	switch c.physical {
	case format.Int96:
		return julian(c.data[i*int96Bytes:])
	case format.Int32:
		count = int64(int32(binary.LittleEndian.Uint32(c.data[4*i:])))
	default:
		count = int64(binary.LittleEndian.Uint64(c.data[8*i:]))
	}
	switch ok = true; {
	case count == math.MaxInt64:
		return types.TimestampInfinity, 0, c.clock != types.Time
	case count == -math.MaxInt64:
		return types.TimestampNegInfinity, 0, c.clock != types.Time
	case c.unit == time.Microsecond:
		micros = count
	case c.unit == time.Nanosecond:
		micros = types.FloorDiv(count, 1000)
		nanos = count - 1000*micros
	default:
		micros, ok = types.Mul64(count, 1000).Int64()
	}
	return micros - c.epoch, nanos, ok && micros >= c.first+c.epoch && micros-c.epoch <= c.last
}

// julian reads an INT96: nanoseconds of the day, and then the Julian day. Spark
// lets the microseconds since day zero wrap around for the latest years, and the
// same wrapping here gives those back.
func julian(b []byte) (micros, nanos int64, ok bool) {
	const maxDays = math.MaxInt64 / types.MicrosPerDay
	clock, day := int64(binary.LittleEndian.Uint64(b)), int64(int32(binary.LittleEndian.Uint32(b[8:])))
	micros = types.FloorDiv(clock, 1000)
	nanos = clock - 1000*micros
	micros += (day + types.MinDate) * types.MicrosPerDay
	return micros, nanos, day >= -maxDays && day <= maxDays && types.TimestampInRange(micros)
}
