package debezium

import (
	"strconv"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Encoding is how the values of a column, or the elements of its arrays, are written.
type Encoding struct {
	form form
	// unit belongs to count, instant and duration, and scale to decimal.
	unit  time.Duration
	scale int
}

type form uint8

const (
	unknown form = iota
	// plain is read as in any JSON.
	plain
	// document is a string that holds JSON.
	document
	days
	// count is an instant or a duration, as the column is; unitless is either in an unknown unit.
	count
	instant
	duration
	unitless
	// decimal is a coefficient in base64; unscaled may be one, at an unknown scale.
	decimal
	unscaled
	inBase64
	inHex
	// unknownBytes is a string for bytes that does not say how.
	unknownBytes
)

// logical has the encodings of Kafka Connect's and Debezium's types, by their names.
var logical = map[string]Encoding{
	"io.debezium.time.Date":                   {form: days},
	"io.debezium.time.Time":                   {form: duration, unit: time.Millisecond},
	"io.debezium.time.MicroTime":              {form: duration, unit: time.Microsecond},
	"io.debezium.time.NanoTime":               {form: duration, unit: time.Nanosecond},
	"io.debezium.time.MicroDuration":          {form: duration, unit: time.Microsecond},
	"io.debezium.time.NanoDuration":           {form: duration, unit: time.Nanosecond},
	"io.debezium.time.Timestamp":              {form: instant, unit: time.Millisecond},
	"io.debezium.time.MicroTimestamp":         {form: instant, unit: time.Microsecond},
	"io.debezium.time.NanoTimestamp":          {form: instant, unit: time.Nanosecond},
	"io.debezium.data.VariableScaleDecimal":   {form: unscaled},
	"org.apache.kafka.connect.data.Date":      {form: days},
	"org.apache.kafka.connect.data.Time":      {form: duration, unit: time.Millisecond},
	"org.apache.kafka.connect.data.Timestamp": {form: instant, unit: time.Millisecond},
}

var named = map[string]Encoding{
	"plain":        {form: plain},
	"days":         {form: days},
	"milliseconds": {form: count, unit: time.Millisecond},
	"microseconds": {form: count, unit: time.Microsecond},
	"nanoseconds":  {form: count, unit: time.Nanosecond},
	"base64":       {form: inBase64},
	"hex":          {form: inHex},
}

// ParseEncoding reads an encoding as a user states it.
func ParseEncoding(name string) (Encoding, error) {
	if e, found := named[name]; found {
		return e, nil
	}
	if digits, found := strings.CutPrefix(name, "decimal "); found {
		if e := decimalAt(digits); e.form == decimal {
			return e, nil
		}
	}
	return Encoding{}, pgerr.New(pgerr.InvalidParameterValue, `encoding "%s" not recognized`, name).
		WithHint(`Use plain, days, milliseconds, microseconds, nanoseconds, base64, hex, or decimal and a scale, such as "decimal 2".`)
}

func decimalAt(digits string) Encoding {
	scale, err := strconv.ParseInt(digits, 10, 16)
	if err != nil {
		return Encoding{form: unscaled}
	}
	return Encoding{form: decimal, scale: int(scale)}
}

func (s *schema) encoding() Encoding {
	e, found := logical[s.Name]
	switch {
	case found:
		return e
	case s.Items != nil:
		return s.Items.encoding()
	case s.Name == "org.apache.kafka.connect.data.Decimal":
		return decimalAt(s.Parameters.Scale)
	case s.Type == "bytes":
		return Encoding{form: inBase64}
	case s.Type == "":
		return Encoding{}
	}
	return Encoding{form: plain}
}

// coding returns that of a row with some fields, of which there are none without a schema.
func (t *Table) coding(fields []schema) *Coding {
	c := &Coding{columns: t.Columns, encodings: make([]Encoding, len(t.Columns))}
	for _, field := range fields {
		if column, err := t.ColumnOf(field.Field); err == nil && column >= 0 {
			c.encodings[column] = field.encoding()
		}
	}
	for i, column := range t.Columns {
		e, elem := c.encodings[i], column.Type.Elem()
		switch stated, isStated := t.Stated[column.Name]; {
		case e.form != unknown && e.form != plain:
		case isStated:
			e = stated
		case e.form == plain:
			e = plainFor(elem.Kind)
		default:
			e = t.defaultFor(elem)
		}
		if e.form == count {
			if e.form = instant; elem.Kind == types.Time || elem.Kind == types.Interval {
				e.form = duration
			}
		}
		c.encodings[i] = e
	}
	return c
}

// plainFor returns the encoding of a field that is an ordinary string or number.
func plainFor(kind types.Kind) Encoding {
	switch kind {
	case types.JSON, types.JSONB:
		return Encoding{form: document}
	case types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval:
		return Encoding{form: unitless}
	case types.Bytea:
		return Encoding{form: unknownBytes}
	}
	return Encoding{form: plain}
}

// defaultFor returns what Debezium's defaults settle for a type. The connectors differ
// on a time of up to three digits after the point, so nothing is settled for that.
func (t *Table) defaultFor(elem types.Type) Encoding {
	switch kind := elem.Kind; {
	case kind == types.Date:
		return Encoding{form: days}
	case kind == types.Bytea:
		return Encoding{form: inBase64}
	case kind == types.Interval, kind == types.Time && t.SameTypes && elem.SecondDigits() > 3:
		return Encoding{form: duration, unit: time.Microsecond}
	case kind == types.Timestamp && t.SameTypes && elem.SecondDigits() > 3:
		return Encoding{form: instant, unit: time.Microsecond}
	case kind == types.Timestamp && t.SameTypes:
		return Encoding{form: instant, unit: time.Millisecond}
	case kind == types.Numeric && t.SameTypes:
		if _, scale, fixed := elem.PrecisionScale(); fixed {
			return Encoding{form: decimal, scale: scale}
		}
		return Encoding{form: unscaled}
	case kind == types.Numeric, kind.IsInteger(), elem.Class() == types.FloatClass:
		return Encoding{form: unscaled}
	}
	return plainFor(elem.Kind)
}
