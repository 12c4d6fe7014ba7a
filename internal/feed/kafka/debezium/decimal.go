package debezium

import (
	"math/big"
	"strconv"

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
	switch err = c.decodeBase64(value); {
	case e.form == unscaled && (err != nil || value == `"Infinity"`):
		return dst, ingest.AsWritten, nil
	case e.form == unscaled:
		return dst, 0, errUnscaled
	case err != nil:
		return dst, 0, err
	case len(c.bytes) == 0 || len(c.bytes) > mostCoefficientBytes:
		return dst, 0, errCoefficient
	}
	return appendDecimal(dst, c.bytes, e.scale), ingest.Recoded, nil
}

// appendDecimal appends a coefficient in two's complement, whose highest byte is first.
func appendDecimal(dst, coefficient []byte, scale int) []byte {
	if len(coefficient) <= 16 && 0 <= scale && scale <= types.MaxDigits {
		n := types.Int128From(int64(int8(coefficient[0])))
		for _, low := range coefficient[1:] {
			n = types.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(low)}
		}
		if n.Fits() {
			return types.Decimal{Coef: n, Scale: int32(scale)}.Append(dst)
		}
	}
	n := new(big.Int).SetBytes(coefficient)
	if int8(coefficient[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(coefficient))))
	}
	return strconv.AppendInt(append(n.Append(dst, 10), 'e'), int64(-scale), 10)
}
