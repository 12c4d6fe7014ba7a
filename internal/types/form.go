package types

import "time"

// Parse reads the text form of a value and fits it to t's modifier, as an
// assignment does. A value of TextClass may share the bytes of text; no other
// result or error of this package's parsers keeps its input. A nil zone is UTC.
func Parse(text string, t Type, zone *time.Location) (Value, error) {
	return ParseAt(text, t, zone, readClock)
}

// ParseAt is Parse within a transaction that began at now, which words such as
// today then refer to.
func ParseAt(text string, t Type, zone *time.Location, now int64) (Value, error) {
	switch t.Class() {
	case IntegerClass:
		i, err := ParseInteger(text, t, zone, now)
		return IntValue(i), err
	case FloatClass:
		f, err := ParseFloat(text, t.Kind)
		return FloatValue(f), err
	case DecimalClass:
		d, err := ParseDecimal(text)
		if err == nil {
			d, err = FitDecimal(d, t)
		}
		return DecimalValue(d), err
	case IntervalClass:
		s, err := ParseInterval(text, t)
		return SpanValue(s), err
	default:
		return parseBytes(text, t, zone, now)
	}
}

// ParseInteger is ParseAt for any type of IntegerClass.
func ParseInteger(text string, t Type, zone *time.Location, now int64) (int64, error) {
	switch t.Kind {
	case Bool:
		b, err := ParseBool(text)
		return BoolValue(b).Int(), err
	case Date:
		return parseDate(text, zone, now)
	case Timestamp, TimestampTZ:
		return parseTimestamp(text, t, zone, now)
	case Time:
		return parseTime(text, t, zone, now)
	case Int2, Int4, Int8:
		return ParseInt(text, t.Kind)
	default:
		return parseOID(text)
	}
}

// AppendText appends the text form of v, which is not NULL.
func AppendText(dst []byte, v Value, t Type, zone *time.Location) []byte {
	switch t.Class() {
	case IntegerClass:
		return AppendInteger(dst, v.Int(), t, zone)
	case FloatClass:
		return AppendFloat(dst, v.Float(), t.Kind)
	case DecimalClass:
		return v.Decimal().Append(dst)
	case IntervalClass:
		return v.Span().Append(dst)
	default:
		return AppendBytes(dst, v.text, t, zone)
	}
}

// AppendInteger appends the text form of a value of any type of IntegerClass.
func AppendInteger(dst []byte, i int64, t Type, zone *time.Location) []byte {
	switch t.Kind {
	case Bool:
		return append(dst, "ft"[i&1])
	case Date:
		return AppendDate(dst, i)
	case Timestamp:
		return AppendTimestamp(dst, i)
	case TimestampTZ:
		return AppendTimestampTZ(dst, i, zone)
	case Time:
		return appendClock(dst, uint64(i))
	default:
		return AppendInt(dst, i)
	}
}
