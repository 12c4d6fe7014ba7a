package debezium

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// What PostgreSQL's connector writes for infinite timestamps, in any unit.
const (
	infinity    = 9223372036825200000
	negInfinity = -9223372036832400000
)

const stateIt = "Send the schema with each record, or set the subscription's option encodings or same_types."

var (
	errUnitless = malformed("the number has no known unit of time").WithDetail(stateIt)
	errUnscaled = malformed("the string may be a decimal in base64, of no known scale").WithDetail(stateIt)
	errBytes    = malformed("the string does not say how it encodes bytes").WithDetail("Set the subscription's option encodings to base64 or hex.")
	errBase64   = malformed("invalid base64")
	errShape    = malformed("the value does not have the form of its encoding")
)

// Coding is the ingest.Coding of the rows that have one schema.
type Coding struct {
	columns   []ingest.Column
	encodings []Encoding
	// These are scratch.
	unquoted, bytes, element, array []byte
}

// Append implements ingest.Coding.
func (c *Coding) Append(dst []byte, column int, value string) (_ []byte, _ ingest.Reading, err error) {
	e := c.encodings[column]
	if e.form == plain || value[0] != '[' || !c.columns[column].Type.Kind.IsArray() {
		return c.appendScalar(dst, e, value)
	}
	c.array = append(c.array[:0], '[')
	for item := jsondoc.Items(value); item.Next(); {
		reading := ingest.AsWritten
		if item.Value != "null" {
			if c.element, reading, err = c.appendScalar(c.element[:0], e, item.Value); err != nil {
				return dst, reading, err
			}
		}
		if c.array = jsondoc.AppendComma(c.array); reading == ingest.Recoded {
			c.array = jsondoc.AppendString(c.array, c.element)
		} else {
			c.array = append(c.array, item.Value...)
		}
	}
	c.array = append(c.array, ']')
	dst, err = function.AppendArrayLiteral(dst, vector.Borrow(c.array), types.Text)
	return dst, ingest.Recoded, err
}

func (c *Coding) appendScalar(dst []byte, e Encoding, value string) (_ []byte, _ ingest.Reading, err error) {
	kind := jsondoc.KindOf(value)
	switch e.form {
	case plain:
		return dst, ingest.AsWritten, nil
	case document:
		if kind != jsondoc.String {
			return dst, ingest.AsWritten, nil
		}
		dst, err = jsondoc.AppendUnquoted(dst, value)
	case decimal, unscaled:
		return c.appendNumber(dst, e, value)
	case inBase64, inHex, unknownBytes:
		dst, err = c.appendBytes(dst, e, value)
	default:
		if kind == jsondoc.String {
			return dst, ingest.AsWritten, nil
		}
		dst, err = appendTemporal(dst, e, value)
	}
	return dst, ingest.Recoded, err
}

func (c *Coding) appendBytes(dst []byte, e Encoding, value string) ([]byte, error) {
	switch {
	case value[0] != '"':
		return dst, errShape
	case e.form == unknownBytes:
		return dst, errBytes
	case e.form == inHex:
		return jsondoc.AppendUnquoted(append(dst, `\x`...), value)
	}
	err := c.decodeBase64(value)
	return hex.AppendEncode(append(dst, `\x`...), c.bytes), err
}

// decodeBase64 puts those of a JSON string in bytes.
func (c *Coding) decodeBase64(quoted string) (err error) {
	if c.unquoted, err = jsondoc.AppendUnquoted(c.unquoted[:0], quoted); err != nil {
		return err
	}
	if c.bytes, err = base64.StdEncoding.AppendDecode(c.bytes[:0], c.unquoted); err != nil {
		return errBase64
	}
	return nil
}

func appendTemporal(dst []byte, e Encoding, number string) ([]byte, error) {
	n, err := strconv.ParseInt(number, 10, 64)
	switch {
	case e.form == unitless:
		return dst, errUnitless
	case err != nil:
		return dst, errShape
	case e.form == days:
		if n != int64(int32(n)) || !types.DateInRange(n-types.UnixEpochDays) {
			return dst, types.ErrDateRange
		}
		return types.AppendDate(dst, n-types.UnixEpochDays), nil
	case e.form == instant && n == infinity:
		return append(dst, "infinity"...), nil
	case e.form == instant && n == negInfinity:
		return append(dst, "-infinity"...), nil
	}
	micros, fits := microsOf(n, e.unit)
	switch {
	case e.form == duration && fits:
		return types.Span{Micros: micros}.Append(dst), nil
	case e.form == duration:
		return dst, types.ErrIntervalRange
	case !fits || micros < types.MinTimestamp+types.UnixEpochMicros:
		return dst, types.ErrTimestampRange
	}
	return types.AppendTimestamp(dst, micros-types.UnixEpochMicros), nil
}

// microsOf rounds nanoseconds to the nearest microsecond.
func microsOf(n int64, unit time.Duration) (micros int64, fits bool) {
	switch unit {
	case time.Millisecond:
		return n * 1000, math.MinInt64/1000 <= n && n <= math.MaxInt64/1000
	case time.Nanosecond:
		return n/1000 + n%1000/500, true
	}
	return n, true
}
