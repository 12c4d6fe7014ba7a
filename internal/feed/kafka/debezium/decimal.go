package debezium

import (
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// mostCoefficientBytes hold more digits than a numeric has.
const mostCoefficientBytes = 64 << 10

var errCoefficient = pgerr.New(pgerr.NumericValueOutOfRange, "a decimal must have from 1 to %d bytes", mostCoefficientBytes)

// appendNumber reads a number, a coefficient, or an object with a coefficient and its scale.
func (c *Coding) appendNumber(dst []byte, e Encoding, value string) (_ []byte, _ ingest.Reading, err error) {
	switch jsondoc.KindOf(value) {
	case jsondoc.Number:
		return dst, ingest.AsWritten, nil
	case jsondoc.Object:
		e, value = decimalAt(jsondoc.Member(value, "scale", false)), jsondoc.Member(value, "value", false)
		if e.form != decimal || value == "" || value[0] != '"' {
			return dst, 0, errShape
		}
	case jsondoc.String:
	default:
		return dst, 0, errShape
	}
	err = c.decodeBase64(value)
	switch isBase64 := err == nil; {
	case e.form == unscaled && isBase64 && value != `"Infinity"`:
		return dst, 0, errUnscaled
	case e.form == unscaled:
		return dst, ingest.AsWritten, nil
	case !isBase64:
		return dst, 0, err
	case len(c.bytes) == 0 || len(c.bytes) > mostCoefficientBytes:
		return dst, 0, errCoefficient
	}
	d, err := types.DecimalFromBytes(c.bytes, e.scale)
	return d.Append(dst), ingest.Recoded, err
}
