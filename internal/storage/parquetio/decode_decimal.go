package parquetio

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"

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
	var coefficient types.Int128
	switch {
	case v.leaf.physical == format.Int32:
		coefficient = types.Int128From(int64(int32(binary.LittleEndian.Uint32(b))))
	case v.leaf.unsigned:
		coefficient.Lo = binary.LittleEndian.Uint64(b)
	case v.leaf.physical == format.Int64:
		coefficient = types.Int128From(int64(binary.LittleEndian.Uint64(b)))
	case len(b) == 0 || len(b) > maxPrecision:
		return types.Decimal{}, Damaged("a decimal has %d bytes", len(b))
	case len(b) > int128Bytes:
		n := new(big.Int).SetBytes(b)
		if int8(b[0]) < 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		return scaled(n, scale)
	default:
		coefficient = types.Int128From(int64(int8(b[0])))
		for _, low := range b[1:] {
			coefficient = types.Int128{Hi: coefficient.Hi<<8 | int64(coefficient.Lo>>56), Lo: coefficient.Lo<<8 | uint64(low)}
		}
	}
	if scale > types.MaxDigits || !coefficient.Fits() {
		n := new(big.Int).Lsh(big.NewInt(coefficient.Hi), 64)
		return scaled(n.Add(n, new(big.Int).SetUint64(coefficient.Lo)), scale)
	}
	return types.Decimal{Coef: coefficient, Scale: int32(scale)}, nil
}

func scaled(coefficient *big.Int, scale int) (types.Decimal, error) {
	return types.ParseDecimal(coefficient.String() + "e-" + strconv.Itoa(scale))
}
