package types

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// The sign field of a numeric's binary form.
const (
	signPositive    = 0x0000
	signNegative    = 0x4000
	signNaN         = 0xc000
	signInfinity    = 0xd000
	signNegInfinity = 0xf000
)

var wire = binary.BigEndian

// AppendBinary appends the binary form of v, which is not NULL, without a length.
func AppendBinary(dst []byte, v Value, t Type) []byte {
	switch t.Kind {
	case Bool, Int2, Int4, Date, OID, XID, Int8, Timestamp, TimestampTZ, Time:
		return AppendIntegerBinary(dst, v.Int(), t.Kind)
	case Float4:
		return wire.AppendUint32(dst, math.Float32bits(float32(v.Float())))
	case Float8:
		return wire.AppendUint64(dst, math.Float64bits(v.Float()))
	case Numeric:
		return v.Decimal().appendBinary(dst)
	case Interval:
		s := v.Span()
		dst = wire.AppendUint64(dst, uint64(s.Micros))
		return wire.AppendUint32(wire.AppendUint32(dst, uint32(s.Days)), uint32(s.Months))
	default:
		return appendBytesBinary(dst, v.text, t)
	}
}

// AppendIntegerBinary is AppendBinary for any kind of IntegerClass.
func AppendIntegerBinary(dst []byte, i int64, kind Kind) []byte {
	switch kind {
	case Bool:
		return append(dst, byte(i))
	case Int2:
		return wire.AppendUint16(dst, uint16(i))
	case Int8, Timestamp, TimestampTZ, Time:
		return wire.AppendUint64(dst, uint64(i))
	default:
		return wire.AppendUint32(dst, uint32(i))
	}
}

// ParseBinary reads the binary form of a value and fits it to t's modifier.
// The result does not share data.
func ParseBinary(data []byte, t Type) (Value, error) {
	if size := int(t.Size()); size > 0 && t.Kind != Name && t.Kind != Enum && t.Kind != Void && len(data) != size {
		return Value{}, badLength(len(data), size)
	}
	switch t.Kind {
	case Bool:
		return BoolValue(data[0] != 0), nil
	case Int2:
		return IntValue(int64(int16(wire.Uint16(data)))), nil
	case Int4:
		return IntValue(int64(int32(wire.Uint32(data)))), nil
	case Int8:
		return IntValue(int64(wire.Uint64(data))), nil
	case OID, XID:
		return IntValue(int64(wire.Uint32(data))), nil
	case Time:
		if wire.Uint64(data) > MicrosPerDay {
			return Value{}, ErrTimeRange
		}
		return IntValue(FitTimestamp(int64(wire.Uint64(data)), t)), nil
	case Float4:
		return FloatValue(float64(math.Float32frombits(wire.Uint32(data)))), nil
	case Float8:
		return FloatValue(math.Float64frombits(wire.Uint64(data))), nil
	case Date:
		days := int64(int32(wire.Uint32(data)))
		if !DateInRange(days) && days != DateInfinity && days != DateNegInfinity {
			return Value{}, ErrDateRange
		}
		return IntValue(days), nil
	case Timestamp, TimestampTZ:
		micros := int64(wire.Uint64(data))
		if !TimestampInRange(micros) && micros != TimestampInfinity && micros != TimestampNegInfinity {
			return Value{}, ErrTimestampRange
		}
		return IntValue(FitTimestamp(micros, t)), nil
	case Numeric:
		d, err := parseBinaryDecimal(data)
		if err == nil {
			d, err = FitDecimal(d, t)
		}
		return DecimalValue(d), err
	case Interval:
		s := Span{Micros: int64(wire.Uint64(data)), Days: int32(wire.Uint32(data[8:])), Months: int32(wire.Uint32(data[12:]))}
		s, err := FitSpan(s, t)
		return SpanValue(s), err
	default:
		return parseBytesBinary(data, t)
	}
}

func badLength(got, want int) error {
	if got < want {
		return pgerr.New(pgerr.ProtocolViolation, "insufficient data left in message")
	}
	return pgerr.New(pgerr.InvalidBinaryRepresentation, "incorrect binary data format")
}

func appendDecimalHeader(dst []byte, groups, weight, sign, scale int) []byte {
	for _, field := range [...]int{groups, weight, sign, scale} {
		dst = wire.AppendUint16(dst, uint16(field))
	}
	return dst
}

// appendBinary appends a header and the digits of d in base 10000.
func (d Decimal) appendBinary(dst []byte) []byte {
	sign := signPositive
	switch {
	case d.IsNaN():
		return appendDecimalHeader(dst, 0, 0, signNaN, 0)
	case d == DecimalInfinity:
		return appendDecimalHeader(dst, 0, 0, signInfinity, 0)
	case d == DecimalNegInfinity:
		return appendDecimalHeader(dst, 0, 0, signNegInfinity, 0)
	case d.Sign() == 0:
		return appendDecimalHeader(dst, 0, 0, sign, d.DisplayScale())
	case d.Sign() < 0:
		sign = signNegative
	}
	if coef, ok := d.Coef.Abs().Int64(); ok && d.Wide == "" {
		return appendShortBinary(dst, uint64(coef), sign, int(d.Scale))
	}
	var textBuf, digitBuf [64]byte
	whole, fraction, _ := bytes.Cut(d.Abs().Append(textBuf[:0]), []byte{'.'})
	digits := appendRepeated(digitBuf[:0], '0', -len(whole)&3)
	digits = append(append(digits, whole...), fraction...)
	digits = appendRepeated(digits, '0', -len(fraction)&3)
	weight := (len(whole) - 1) / groupDigits
	for ; string(digits[:groupDigits]) == "0000"; weight-- {
		digits = digits[groupDigits:]
	}
	for string(digits[len(digits)-groupDigits:]) == "0000" {
		digits = digits[:len(digits)-groupDigits]
	}
	dst = appendDecimalHeader(dst, len(digits)/groupDigits, weight, sign, len(fraction))
	for ; len(digits) > 0; digits = digits[groupDigits:] {
		group, _ := shortNumber(string(digits[:groupDigits]))
		dst = wire.AppendUint16(dst, uint16(group))
	}
	return dst
}

// appendShortBinary is appendBinary for a coefficient that fits a word, and is not zero.
func appendShortBinary(dst []byte, magnitude uint64, sign, scale int) []byte {
	// The groups are listed from the last, which zeros may have to fill up.
	groups := make([]uint16, 0, 6)
	if digits := scale % groupDigits; digits > 0 {
		unit := uint64(Pow10[digits])
		groups, magnitude = append(groups, uint16(magnitude%unit)*uint16(Pow10[groupDigits-digits])), magnitude/unit
	}
	for ; magnitude > 0; magnitude /= 1e4 {
		groups = append(groups, uint16(magnitude%1e4))
	}
	weight := len(groups) - 1 - (scale+groupDigits-1)/groupDigits
	for groups[0] == 0 {
		groups = groups[1:]
	}
	dst = appendDecimalHeader(dst, len(groups), weight, sign, scale)
	for _, group := range slices.Backward(groups) {
		dst = wire.AppendUint16(dst, group)
	}
	return dst
}

func parseBinaryDecimal(data []byte) (Decimal, error) {
	const header = 8
	if len(data) < header {
		return Decimal{}, badLength(len(data), header)
	}
	groups, weight := int(wire.Uint16(data)), int(int16(wire.Uint16(data[2:])))
	sign, scale := wire.Uint16(data[4:]), int(wire.Uint16(data[6:]))
	switch {
	case len(data) != header+2*groups:
		return Decimal{}, badLength(len(data), header+2*groups)
	case sign == signNaN:
		return DecimalNaN, nil
	case sign == signInfinity:
		return DecimalInfinity, nil
	case sign == signNegInfinity:
		return DecimalNegInfinity, nil
	case sign != signPositive && sign != signNegative:
		return badBinaryDecimal("sign")
	case scale > maxScale:
		return badBinaryDecimal("scale")
	}
	var buf [64]byte
	digits := buf[:0]
	for data = data[header:]; len(data) > 0; data = data[2:] {
		if wire.Uint16(data) > 9999 {
			return badBinaryDecimal("digit")
		}
		digits = appendDigits(digits, uint64(wire.Uint16(data)), groupDigits)
	}
	// Pad or cut the digits so that scale of them follow the point.
	length := max((weight+1)*groupDigits+scale, 0)
	digits = appendRepeated(digits, '0', length-len(digits))[:length]
	coef, _, ok := parsePlainDecimal(string(digits))
	d := Decimal{Coef: coef, Scale: int32(scale)}
	if !ok || scale > MaxDigits {
		d = bigDecimal{bigFromDigits("0", string(digits)).coef, scale}.decimal()
	}
	if sign == signNegative {
		d = d.Neg()
	}
	return d, nil
}

func badBinaryDecimal(field string) (Decimal, error) {
	return Decimal{}, pgerr.New(pgerr.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, field)
}
