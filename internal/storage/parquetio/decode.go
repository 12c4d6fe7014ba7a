package parquetio

import (
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Decode returns the values, without any NULL, in their leaf's type. It is called
// once after each read, and the result is valid until the next. A value that
// the type lacks gives a RowError.
func (v *Values) Decode() (*vector.Vector, error) {
	out, leaf := &v.dense, v.leaf
	out.Init(leaf.Type.Class(), v.arena)
	var bad int
	var err error
	switch class := leaf.Type.Class(); {
	case v.count == 0:
	case leaf.clock != types.Unknown:
		bad, err = v.times(out)
	case leaf.Type.Kind == types.Date:
		bad, err = v.dates(out)
	case class == types.IntegerClass:
		bad, err = v.integers(out)
	case class == types.FloatClass:
		v.floats(out)
	case class == types.DecimalClass:
		bad, err = v.decimals(out)
	case class == types.IntervalClass:
		v.intervals(out)
	default:
		out = v.byteStrings()
		bad, err = v.checkStrings(out)
	}
	if err != nil {
		return nil, v.fault(bad, err)
	}
	return out, nil
}

// stored returns the values of a leaf whose width is that of T.
func stored[T any](v *Values) []T { return memory.Cast[T](v.own.data.Items()) }

// wrapIntegers makes out hold the stored integers. Unsigned ones of 64 bits may be negative in it.
func (v *Values) wrapIntegers(out *vector.Vector) {
	switch {
	case v.leaf.physical == format.Boolean:
		vector.Wrap(out, stored[int8](v))
	case v.leaf.physical == format.Int64:
		vector.Wrap(out, stored[int64](v))
	case v.leaf.unsigned:
		wide := vector.Make[int64](out, v.count)
		for i, n := range stored[uint32](v) {
			wide[i] = int64(n)
		}
	default:
		vector.Wrap(out, stored[int32](v))
	}
}

// firstOutside returns the first row whose integer element is not from lo to hi, or -1.
func firstOutside(v *vector.Vector, lo, hi int64) int {
	if least, most := v.Bounds(); least >= lo && most <= hi {
		return -1
	}
	row := 0
	for v.Int(row) >= lo && v.Int(row) <= hi {
		row++
	}
	return row
}

func (v *Values) integers(out *vector.Vector) (int, error) {
	v.wrapIntegers(out)
	lo, hi := v.leaf.Type.Kind.Range()
	if bad := firstOutside(out, lo, hi); bad >= 0 {
		return bad, pgerr.New(pgerr.NumericValueOutOfRange, "%s out of range", v.leaf.Type)
	}
	return 0, nil
}

func (v *Values) floats(out *vector.Vector) {
	switch v.leaf.physical {
	case format.Double:
		vector.Wrap(out, stored[float64](v))
	case format.Float:
		wide := vector.Make[float64](out, v.count)
		for i, f := range stored[float32](v) {
			wide[i] = float64(f)
		}
	default:
		wide := vector.Make[float64](out, v.count)
		for i, half := range stored[uint16](v) {
			wide[i] = float16(half)
		}
	}
}

func float16(half uint16) float64 {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		return math.NaN()
	}
	if half>>15 == 1 {
		return -f
	}
	return f
}

// intervals reads months, days and milliseconds. The first two are signed, as
// DuckDB writes them, since no interval has two billion of either.
func (v *Values) intervals(out *vector.Vector) {
	spans := vector.Make[types.Span](out, v.count)
	for i, fields := range stored[[3]uint32](v) {
		spans[i] = types.Span{Months: int32(fields[0]), Days: int32(fields[1]), Micros: int64(fields[2]) * 1000}
	}
}

func (v *Values) checkStrings(strings *vector.Vector) (int, error) {
	if v.suspect && v.leaf.isText() {
		for i := range v.count {
			if err := types.CheckText(strings.Text(i)); err != nil {
				return i, pgerr.From(err).WithHint("A column of type bytea takes any bytes.")
			}
		}
	}
	if v.leaf.Type.Kind == types.JSON {
		for i := range v.count {
			if err := jsondoc.Check(strings.Text(i)); err != nil {
				return i, err
			}
		}
	}
	return 0, nil
}
