package parquetio

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	int64Digits = 18
	int128Bytes = 16
)

func (v *Values) decimals(out *vector.Vector) (int, error) {
	precision, scale, _ := v.leaf.Type.PrecisionScale()
	switch isInteger := v.leaf.physical == format.Int32 || v.leaf.physical == format.Int64; {
	case scale > types.MaxDigits:
		return v.wideDecimals(out)
	case isInteger:
		v.wrapIntegers(out)
	case v.leaf.width == 0 || !v.narrowCoefficients(out):
		return v.wideDecimals(out)
	}
	out.SetScale(int32(scale))
	lo, hi := int64(math.MinInt64), int64(math.MaxInt64)
	if precision <= int64Digits {
		lo, hi = 1-types.Pow10[precision], types.Pow10[precision]-1
	} else if v.leaf.unsigned {
		lo = 0
	}
	if firstOutside(out, lo, hi) >= 0 {
		return v.wideDecimals(out)
	}
	return 0, nil
}

// narrowCoefficients decodes big-endian integers of one width, if all fit 64 bits.
func (v *Values) narrowCoefficients(out *vector.Vector) bool {
	width, data := v.leaf.width, v.own.data.Items()
	coefficients := vector.Make[int64](out, v.count)
	for i := range coefficients {
		b := data[i*width:][:width]
		if width < 8 {
			n := int64(int8(b[0]))
			for _, low := range b[1:] {
				n = n<<8 | int64(low)
			}
			coefficients[i] = n
			continue
		}
		n := int64(binary.BigEndian.Uint64(b[width-8:]))
		for _, high := range b[:width-8] {
			if high != byte(n>>63) {
				return false
			}
		}
		coefficients[i] = n
	}
	return true
}

// wideDecimals decodes decimals of any size one by one, and checks their precision.
func (v *Values) wideDecimals(out *vector.Vector) (int, error) {
	_, scale, _ := v.leaf.Type.PrecisionScale()
	strings := v.byteStrings()
	out.Reset()
	for i := range v.count {
		d, err := v.decimal(strings.Text(i), scale)
		if err == nil {
			d, err = types.FitDecimal(d, v.leaf.Type)
		}
		if err != nil {
			return i, err
		}
		out.AppendDecimal(d)
	}
	return 0, nil
}

func (v *Values) decimal(stored string, scale int) (types.Decimal, error) {
	b := vector.BytesOf(stored)
	// An integer gets its highest byte first, after one for its sign.
	var integer [9]byte
	switch {
	case v.leaf.physical == format.Int32 || v.leaf.physical == format.Int64:
		copy(integer[:], b)
		if int8(b[len(b)-1]) < 0 && !v.leaf.unsigned {
			integer[len(b)] = 0xff
		}
		b = integer[:len(b)+1]
		slices.Reverse(b)
	case len(b) == 0 || len(b) > maxPrecision:
		return types.Decimal{}, Damaged("a decimal has %d bytes", len(b))
	}
	return types.DecimalFromBytes(b, scale)
}
