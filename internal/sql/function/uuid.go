package function

import (
	"crypto/rand"
	encoding "encoding/binary"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func uuidFunctions() []*Function {
	uuid := textShape(types.UUID)
	random := rowwise("uuidv4", nil, uuid, func(c *call) (string, error) { return c.newUUID(4, 0), nil }).volatile().infallible()
	return []*Function{
		random, random.named("gen_random_uuid"),
		rowwise("uuidv7", nil, uuid, func(c *call) (string, error) { return c.newUUID(7, nextTick()), nil }).volatile().infallible(),
		unary("uuidv7", interval, uuid, shiftedUUID).volatile(),
		partial("uuid_extract_version", uuid, intShape(types.Int2), uuidVersion).infallible(),
		partial("uuid_extract_timestamp", uuid, timestampTZ, uuidTimestamp).infallible(),
	}
}

// ticksPerMilli divides the time in a uuid of version 7, which counts from 1970.
const ticksPerMilli = 1 << 12

var lastTick atomic.Int64

// nextTick returns the time, later than at any call before.
func nextTick() int64 {
	now := time.Now()
	tick := now.UnixMilli()*ticksPerMilli + int64(now.Nanosecond())%1e6*ticksPerMilli/1e6
	for {
		last := lastTick.Load()
		if tick = max(tick, last+1); lastTick.CompareAndSwap(last, tick) {
			return tick
		}
	}
}

// newUUID returns a random uuid, which for version 7 begins with a time.
func (c *call) newUUID(version byte, tick int64) string {
	c.buf = append(c.buf[:0], make([]byte, types.UUIDBytes)...)
	if rand.Read(c.buf); version == 7 {
		encoding.BigEndian.PutUint64(c.buf, uint64(tick/ticksPerMilli<<16|tick%ticksPerMilli))
	}
	c.buf[6], c.buf[8] = version<<4|c.buf[6]&0x0f, 0x80|c.buf[8]&0x3f
	return vector.Borrow(c.buf)
}

func shiftedUUID(c *call, shift types.Span) (string, error) {
	tick := nextTick()
	now := tick/ticksPerMilli*1000 - types.UnixEpochMicros
	then, err := addSpan(now, shift, c.clockFor(types.TimestampTZ))
	if err != nil {
		return "", err
	}
	millis := types.FloorDiv(then, 1000) + types.UnixEpochMicros/1000
	if millis < 0 || millis >= 1<<48 {
		return "", pgerr.New(pgerr.DatetimeFieldOverflow, "timestamp out of range for UUID version 7")
	}
	return c.newUUID(7, millis*ticksPerMilli+tick%ticksPerMilli), nil
}

func uuidVersion(id string) (int64, error) {
	if len(id) != types.UUIDBytes || id[8]&0xc0 != 0x80 {
		return 0, errNull
	}
	return int64(id[6] >> 4), nil
}

func uuidTimestamp(id string) (int64, error) {
	version, _ := uuidVersion(id)
	if version != 1 && version != 7 {
		return 0, errNull
	}
	head := encoding.BigEndian.Uint64(vector.BytesOf(id))
	if version == 7 {
		return int64(head>>16)*1000 - types.UnixEpochMicros, nil
	}
	// Version 1 counts tenths of a microsecond from the start of the Gregorian calendar.
	tenths := head&0x0fff<<48 | head>>16&0xffff<<32 | head>>32
	return int64(tenths/10) + types.DateOf(1582, 10, 15)*types.MicrosPerDay, nil
}
