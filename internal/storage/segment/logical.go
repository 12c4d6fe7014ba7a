package segment

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// This file maps SQL values, none NULL, to Parquet's types and back. On the
// Parquet side a vector holds integers, floats, or byte strings as text.
//
// Where a logical type cannot hold all of a segment's values exactly, they are
// stored without it: timestamps as Terrace's own integers, intervals in sixteen
// bytes, and numerics as text.

const (
	int64Digits   = 18
	int128Bytes   = 16
	intervalBytes = 12
)

func plain(physical format.Type) format.SchemaElement {
	return format.SchemaElement{Type: thrift.New(physical)}
}

func fixed(bytes int32) format.SchemaElement {
	element := plain(format.FixedLenByteArray)
	element.TypeLength.Set(bytes)
	return element
}

func annotated(element format.SchemaElement, logical format.LogicalTypeValue, converted deprecated.ConvertedType) format.SchemaElement {
	element.LogicalType.Value = logical
	element.ConvertedType.Set(converted)
	return element
}

func textElement() format.SchemaElement {
	return annotated(plain(format.ByteArray), &format.StringType{}, deprecated.UTF8)
}

func decimalElement(element format.SchemaElement, precision, scale int32) format.SchemaElement {
	element.Precision.Set(precision)
	element.Scale.Set(scale)
	return annotated(element, &format.DecimalType{Precision: precision, Scale: scale}, deprecated.Decimal)
}

func toParquet(v *vector.Vector, t types.Type) (format.SchemaElement, *vector.Vector) {
	switch t.Kind {
	case types.Bool:
		return plain(format.Boolean), v
	case types.Int2:
		return annotated(plain(format.Int32), &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16), v
	case types.Int4:
		return plain(format.Int32), v
	case types.Int8, types.OID:
		return plain(format.Int64), v
	case types.Float4:
		return plain(format.Float), v
	case types.Float8:
		return plain(format.Double), v
	case types.Date:
		return annotated(plain(format.Int32), &format.DateType{}, deprecated.Date), dates.toUnix(v)
	case types.Timestamp, types.TimestampTZ:
		return timestampsToParquet(v, t.Kind == types.TimestampTZ)
	case types.Numeric:
		return numericsToParquet(v)
	case types.Interval:
		return intervalsToParquet(v)
	case types.Time:
		element := plain(format.Int64)
		element.LogicalType.Value = &format.TimeType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
		return element, v
	default:
		return bytesToParquet(v, t)
	}
}

// fromParquet undoes toParquet, and may change stored.
func fromParquet(stored *vector.Vector, element *format.SchemaElement, t types.Type) (*vector.Vector, error) {
	switch element.LogicalType.Value.(type) {
	case *format.DateType:
		dates.fromUnix(vector.Data[int64](stored))
	case *format.TimestampType:
		timestamps.fromUnix(vector.Data[int64](stored))
	}
	switch {
	case t.Kind == types.Numeric && stored.Class() != types.FloatClass:
		return numericsFromParquet(stored, element)
	case t.Kind == types.Interval && (element.TypeLength.V == intervalBytes || element.TypeLength.V == int128Bytes):
		return intervalsFromParquet(stored), nil
	case t.Class() != stored.Class():
		return nil, damaged("column %d does not hold type %s", element.FieldID, t)
	case isSpelledOut(t.Kind):
		return bytesFromParquet(stored, element, t)
	}
	return stored, nil
}

// timeline moves dates or timestamps to Parquet's epoch. Minus infinity becomes
// the negation of infinity, as other programs have it.
type timeline struct{ epoch, infinity int64 }

var (
	dates      = timeline{types.UnixEpochDays, types.DateInfinity}
	timestamps = timeline{types.UnixEpochMicros, types.TimestampInfinity}
)

// toUnix returns nil if a time is too late to be moved, which no date is.
func (t timeline) toUnix(v *vector.Vector) *vector.Vector {
	moved := vector.New(types.IntegerClass, nil)
	times := vector.Make[int64](moved, v.Len())
	vector.CopyInts(times, v)
	for i, time := range times {
		switch {
		case time == t.infinity:
		case time == ^t.infinity:
			times[i] = -t.infinity
		case time >= t.infinity-t.epoch:
			return nil
		default:
			times[i] += t.epoch
		}
	}
	return moved
}

func (t timeline) fromUnix(times []int64) {
	for i, time := range times {
		switch time {
		case t.infinity:
		case -t.infinity:
			times[i] = ^t.infinity
		default:
			times[i] -= t.epoch
		}
	}
}

func timestampsToParquet(v *vector.Vector, utc bool) (format.SchemaElement, *vector.Vector) {
	element, moved := plain(format.Int64), timestamps.toUnix(v)
	if moved == nil {
		return element, v
	}
	element.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: utc, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
	return element, moved
}

// byteStrings returns what appendRow appends for each of some rows.
func byteStrings(rows int, appendRow func(dst []byte, row int) []byte) *vector.Vector {
	strings := vector.New(types.TextClass, nil)
	var b []byte
	for row := range rows {
		b = appendRow(b[:0], row)
		strings.AppendText(vector.Borrow(b))
	}
	return strings
}

func numericsToParquet(v *vector.Vector) (format.SchemaElement, *vector.Vector) {
	if v.Layout() == vector.Views || v.Display() != nil {
		return textElement(), byteStrings(v.Len(), func(dst []byte, row int) []byte { return v.Decimal(row).Append(dst) })
	}
	if v.Layout().IsInt() && v.Scale() <= int64Digits {
		if lo, hi := v.TightBounds(); -types.Pow10[int64Digits] < lo && hi < types.Pow10[int64Digits] {
			return decimalElement(plain(format.Int64), int64Digits, v.Scale()), v
		}
	}
	return decimalElement(fixed(int128Bytes), types.MaxDigits, v.Scale()), byteStrings(v.Len(), func(dst []byte, row int) []byte {
		coef := v.Coefficient(row)
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(coef.Hi)), coef.Lo)
	})
}

func numericsFromParquet(stored *vector.Vector, element *format.SchemaElement) (*vector.Vector, error) {
	v := vector.New(types.DecimalClass, nil)
	switch {
	case stored.Class() == types.IntegerClass:
		v.Alias(stored)
	case element.TypeLength.V == int128Bytes:
		coefs := vector.Make[types.Int128](v, stored.Len())
		for row := range coefs {
			b := vector.BytesOf(stored.Text(row))
			coefs[row] = types.Int128{Hi: int64(binary.BigEndian.Uint64(b)), Lo: binary.BigEndian.Uint64(b[8:])}
		}
	default:
		for row := range stored.Len() {
			d, err := types.ParseDecimal(stored.Text(row))
			if err != nil {
				return nil, damaged("column %d holds an invalid numeric", element.FieldID)
			}
			v.AppendDecimal(d)
		}
		return v, nil
	}
	v.SetScale(element.Scale.V)
	return v, nil
}

// intervalsToParquet stores months, days and then Parquet's unsigned
// milliseconds, or else eight bytes of microseconds.
func intervalsToParquet(v *vector.Vector) (format.SchemaElement, *vector.Vector) {
	spans := vector.Data[types.Span](v)
	long := slices.ContainsFunc(spans, func(s types.Span) bool {
		return s.Months < 0 || s.Days < 0 || s.Micros < 0 || s.Micros%1000 != 0 || s.Micros/1000 > math.MaxUint32
	})
	element := annotated(fixed(intervalBytes), nil, deprecated.Interval)
	if long {
		element = fixed(int128Bytes)
	}
	return element, byteStrings(len(spans), func(dst []byte, row int) []byte {
		s := spans[row]
		dst = binary.LittleEndian.AppendUint32(dst, uint32(s.Months))
		dst = binary.LittleEndian.AppendUint32(dst, uint32(s.Days))
		if long {
			return binary.LittleEndian.AppendUint64(dst, uint64(s.Micros))
		}
		return binary.LittleEndian.AppendUint32(dst, uint32(s.Micros/1000))
	})
}

func intervalsFromParquet(stored *vector.Vector) *vector.Vector {
	v := vector.New(types.IntervalClass, nil)
	spans := vector.Make[types.Span](v, stored.Len())
	for row := range spans {
		b, s := vector.BytesOf(stored.Text(row)), &spans[row]
		s.Months, s.Days = int32(binary.LittleEndian.Uint32(b)), int32(binary.LittleEndian.Uint32(b[4:]))
		if len(b) == intervalBytes {
			s.Micros = int64(binary.LittleEndian.Uint32(b[8:])) * 1000
		} else {
			s.Micros = int64(binary.LittleEndian.Uint64(b[8:]))
		}
	}
	return v
}
