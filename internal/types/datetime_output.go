package types

import (
	"strconv"
	"time"
)

// AppendDate appends a date in ISO style.
func AppendDate(dst []byte, days int64) []byte {
	if days == DateInfinity || days == DateNegInfinity {
		return appendInfinity(dst, days < 0)
	}
	return appendEra(appendDay(dst, days), days)
}

// AppendTimestamp appends a timestamp without time zone in ISO style.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if micros == TimestampInfinity || micros == TimestampNegInfinity {
		return appendInfinity(dst, micros < 0)
	}
	days, clock := SplitTimestamp(micros)
	return appendEra(appendClock(append(appendDay(dst, days), ' '), uint64(clock)), days)
}

// AppendTimestampTZ appends a timestamp in ISO style, as it reads in zone.
func AppendTimestampTZ(dst []byte, micros int64, zone *time.Location) []byte {
	if micros == TimestampInfinity || micros == TimestampNegInfinity {
		return appendInfinity(dst, micros < 0)
	}
	offset := offsetAt(micros, zone)
	days, clock := SplitTimestamp(micros + offset)
	dst = appendClock(append(appendDay(dst, days), ' '), uint64(clock))
	return appendEra(appendOffset(dst, offset/MicrosPerSecond), days)
}

func appendInfinity(dst []byte, negative bool) []byte {
	if negative {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendPair(dst []byte, before byte, n uint64) []byte {
	return append(dst, before, digitPairs[n][0], digitPairs[n][1])
}

// appendField appends n with at least two digits.
func appendField(dst []byte, n uint64) []byte {
	if n < uint64(len(digitPairs)) {
		return append(dst, digitPairs[n][0], digitPairs[n][1])
	}
	return appendDigits(dst, n, 2)
}

func appendDay(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	shown := uint64(max(year, 1-year))
	dst = appendField(appendField(dst, shown/100), shown%100)
	return appendPair(appendPair(dst, '-', uint64(month)), '-', uint64(day))
}

func appendEra(dst []byte, days int64) []byte {
	const firstDayAD = -730119
	if days < firstDayAD {
		return append(dst, " BC"...)
	}
	return dst
}

func appendClock(dst []byte, micros uint64) []byte {
	seconds, fraction := micros/MicrosPerSecond, micros%MicrosPerSecond
	dst = appendField(dst, seconds/3600)
	dst = appendPair(appendPair(dst, ':', seconds/60%60), ':', seconds%60)
	if fraction == 0 {
		return dst
	}
	digits := maxSecondDigits
	for ; fraction%10 == 0; digits-- {
		fraction /= 10
	}
	return appendDigits(append(dst, '.'), fraction, digits)
}

// appendOffset appends seconds east of Greenwich with no more fields than needed.
func appendOffset(dst []byte, seconds int64) []byte {
	if seconds == 0 {
		return append(dst, "+00"...)
	}
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendField(append(dst, sign), uint64(seconds/3600))
	if seconds%3600 != 0 {
		dst = appendPair(dst, ':', uint64(seconds/60%60))
	}
	if seconds%60 != 0 {
		dst = appendPair(dst, ':', uint64(seconds%60))
	}
	return dst
}

// Append appends the text form of s in the style named postgres.
func (s Span) Append(dst []byte) []byte {
	if !s.IsFinite() {
		return appendInfinity(dst, s.Micros < 0)
	}
	start, afterNegative := len(dst), false
	// begin parts a field from the one before, whose sign it must undo.
	begin := func(n int64) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		if afterNegative && n > 0 {
			dst = append(dst, '+')
		}
		afterNegative = n < 0
	}
	names := [...]string{" year", " mon", " day"}
	for i, n := range [...]int32{s.Months / 12, s.Months % 12, s.Days} {
		if n == 0 {
			continue
		}
		begin(int64(n))
		if dst = append(strconv.AppendInt(dst, int64(n), 10), names[i]...); n != 1 {
			dst = append(dst, 's')
		}
	}
	if s.Micros == 0 && len(dst) > start {
		return dst
	}
	if begin(s.Micros); s.Micros < 0 {
		return appendClock(append(dst, '-'), -uint64(s.Micros))
	}
	return appendClock(dst, uint64(s.Micros))
}
