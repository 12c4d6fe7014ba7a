package function

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// declaredCast is a cast that does not follow from the categories of its kinds.
type declaredCast struct {
	context Context
	fn      *Function
}

func oidCasts() []declaredCast {
	oid := intShape(types.OID)
	unsigned := func(i int64) int64 { return int64(uint32(i)) }
	all := []declaredCast{
		{Implicit, total("", intShape(types.Int2), oid, unsigned)},
		{Implicit, total("", integer, oid, unsigned)},
		{Implicit, partial("", intShape(types.Int8), oid, func(i int64) (int64, error) {
			if i != unsigned(i) {
				return 0, pgerr.New(pgerr.NumericValueOutOfRange, "OID out of range")
			}
			return i, nil
		})},
		{Assignment, total("", oid, integer, func(i int64) int64 { return int64(int32(i)) })},
		{Assignment, relabeling(types.OID, types.Int8)},
	}
	number := func(s string) int64 { return int64(types.RegOID(s)) }
	for kind := types.RegClass; kind.IsReg(); kind++ {
		all = append(all,
			declaredCast{Implicit, total("", textShape(kind), oid, number)},
			declaredCast{Assignment, total("", textShape(kind), intShape(types.Int8), number)},
			declaredCast{Assignment, total("", textShape(kind), integer, func(s string) int64 { return int64(int32(types.RegOID(s))) })},
		)
	}
	return all
}

func scalarCasts() []declaredCast {
	char, clock := textShape(types.InternalChar), intShape(types.Time)
	all := []declaredCast{
		{Explicit, total("", char, integer, func(s string) int64 { return int64(int8(types.InternalCharByte(s))) })},
		{Explicit, partial("", integer, char, func(i int64) (string, error) {
			if i != int64(int8(i)) {
				return "", outOfRange(types.InternalChar)
			}
			return types.InternalCharOf(byte(i)), nil
		})},
		{Implicit, total("", clock, interval, func(micros int64) types.Span { return types.Span{Micros: micros} }).monotonic(0)},
		{Assignment, partial("", interval, clock, func(s types.Span) (int64, error) {
			if !s.IsFinite() {
				return 0, pgerr.New(pgerr.DatetimeFieldOverflow, "cannot convert infinite interval to time")
			}
			return timeOfDay(s.Micros), nil
		})},
	}
	for _, kind := range kinds(types.Timestamp, types.TimestampTZ) {
		all = append(all, declaredCast{Assignment, unary("", intShape(kind), clock, func(c *call, micros int64) (int64, error) {
			if infiniteTimestamp(micros) {
				return 0, errNull
			}
			return timeOfDay(c.clockFor(kind).Local(micros)), nil
		}).stableIfZoned()})
	}
	return all
}

func timeOfDay(micros int64) int64 {
	_, clock := types.SplitTimestamp(micros)
	return clock
}

func relabeling(from, to types.Kind) *Function {
	f := identity("", from, to)
	f.Relabel = true
	return f
}
