// Package vectortest makes random vectors for tests, of every type and layout,
// with duplicates, extreme values, and other values under their NULLs.
package vectortest

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Kind returns a random kind of column.
func Kind(r *rand.Rand) types.Kind {
	return pick(r, types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.Numeric,
		types.Text, types.Text, types.Text, types.Date, types.Timestamp, types.TimestampTZ, types.Interval, types.Bytea, types.UUID)
}

// Random returns a vector of a kind.
func Random(r *rand.Rand, kind types.Kind, rows int) *vector.Vector {
	class, wildness := types.Of(kind).Class(), r.IntN(4)
	distinct := vector.New(class, nil)
	for range pick(r, 1, 3, 40, 300, 4*rows+1) {
		distinct.AppendValue(value(r, kind, wildness))
	}
	picks, codes := make([]uint32, rows), make([]int32, rows)
	for i := range picks {
		picks[i] = uint32(r.IntN(distinct.Len()))
		codes[i] = int32(picks[i])
	}

	v := vector.New(class, nil)
	if class == types.TextClass && r.IntN(3) == 0 {
		vector.Wrap(v, codes)
		v.SetDictionary(vector.NewDictionary(distinct, false))
	} else {
		v.Gather(distinct, picks)
	}
	if v.Layout().IsInt() && r.IntN(2) == 0 {
		narrow := vector.New(class, nil)
		narrow.Convert(v, vector.Narrowest(v.TightBounds()))
		v = narrow
	}
	nullShare := pick(r, 0, 0, 0, 0.1, 0.5, 0.9995, 1)
	for row := range rows {
		if r.Float64() < nullShare {
			v.SetNull(row)
		}
	}
	return v
}

// Equal fails the test unless the rows are the same in every way.
func Equal(t testing.TB, got, want *vector.Vector) {
	t.Helper()
	if got.Len() != want.Len() || got.Class() != want.Class() {
		t.Fatalf("got %d rows of class %d, want %d of class %d", got.Len(), got.Class(), want.Len(), want.Class())
	}
	for row := range want.Len() {
		if got.Value(row) != want.Value(row) {
			t.Fatalf("row %d of %d: got %+v, want %+v", row, want.Len(), got.Value(row), want.Value(row))
		}
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// value is plain at wildness 0, and may be anything of its kind at 3.
func value(r *rand.Rand, kind types.Kind, wildness int) types.Value {
	switch kind {
	case types.Bool:
		return types.IntValue(r.Int64N(2))
	case types.Int2:
		return types.IntValue(integer(r, wildness, math.MinInt16, math.MaxInt16))
	case types.Int4:
		return types.IntValue(integer(r, wildness, math.MinInt32, math.MaxInt32))
	case types.Int8:
		return types.IntValue(integer(r, wildness, math.MinInt64, math.MaxInt64))
	case types.Date:
		return types.IntValue(pick(r, integer(r, wildness, types.MinDate, types.MaxDate), infinite(r, wildness, types.DateInfinity)))
	case types.Timestamp, types.TimestampTZ:
		return types.IntValue(pick(r, integer(r, wildness, types.MinTimestamp, types.MaxTimestamp), infinite(r, wildness, types.TimestampInfinity)))
	case types.Float4:
		return types.FloatValue(float64(float32(float(r))))
	case types.Float8:
		return types.FloatValue(float(r))
	case types.Numeric:
		return types.DecimalValue(decimal(r, wildness))
	case types.Interval:
		return types.SpanValue(span(r, wildness))
	case types.Bytea:
		return types.TextValue(strings.Repeat(pick(r, "\x00", "\xff"), pick(r, 0, 1, 12, 300)) + text(r, wildness))
	case types.UUID:
		return types.TextValue(string(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, r.Uint64N(3)), r.Uint64())))
	default:
		return types.TextValue(text(r, wildness))
	}
}

func integer(r *rand.Rand, wildness int, lo, hi int64) int64 {
	switch wildness {
	case 0:
		return r.Int64N(200) - 50
	case 3:
		return pick(r, lo, hi, 0, min(max(int64(r.Uint64()), lo), hi))
	default:
		return min(max(int64(r.Uint64())>>(4+r.IntN(60)), lo), hi)
	}
}

func infinite(r *rand.Rand, wildness int, infinity int64) int64 {
	if wildness < 2 {
		return 0
	}
	return pick(r, infinity, ^infinity)
}

func float(r *rand.Rand) float64 {
	if r.IntN(4) == 0 {
		return pick(r, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), float64(float32(math.NaN())), math.SmallestNonzeroFloat64)
	}
	return r.NormFloat64() * 1000
}

func decimal(r *rand.Rand, wildness int) types.Decimal {
	d := types.Decimal{Coef: types.Int128From(r.Int64N(20000) - 10000), Scale: 2}
	switch wildness {
	case 1:
		d.Coef = types.Mul64(int64(r.Uint64()), pick(r, 0, 1, r.Int64N(1<<60)))
	case 2:
		d.Scale = r.Int32N(4)
	case 3:
		return pick(r, d, d, types.DecimalNaN, types.Decimal{Coef: d.Coef, Scale: types.MaxDigits})
	}
	return d
}

func span(r *rand.Rand, wildness int) types.Span {
	if wildness < 2 {
		return types.Span{Months: r.Int32N(2), Days: r.Int32N(2) * 30, Micros: r.Int64N(3) * 1000}
	}
	wide := types.Span{Months: int32(r.Uint32()), Days: int32(r.Uint32()), Micros: int64(r.Uint64())}
	return pick(r, wide, wide, types.Span{Micros: -1}, types.SpanInfinity, types.SpanNegInfinity)
}

func text(r *rand.Rand, wildness int) string {
	var b strings.Builder
	b.WriteString(pick(r, []string{"", "Customer#0000", strings.Repeat("a", 150)}[:1+wildness*2/3]...))
	for range r.IntN(4 + 8*wildness) {
		b.WriteString(pick(r, "a", "a", "b", " ", "é"))
	}
	return b.String()
}
