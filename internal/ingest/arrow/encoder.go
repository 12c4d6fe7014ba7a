package arrow

import (
	"encoding/binary"
	"math"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// batchBytes is the size past which a record batch takes no more rows.
const batchBytes = 1 << 20

var order = binary.LittleEndian

// Encoder writes one stream. The zero value is ready for AppendSchema.
type Encoder struct {
	columns []plan.ResultColumn
	builder flatbuffers.Builder
	body    []byte
	// nodes holds each column's rows and NULLs, and buffers each offset and length in body.
	nodes, buffers [][2]int
}

// AppendBatch appends a record batch of one or more of the rows from from up to to,
// and returns the first that it has left out.
func (e *Encoder) AppendBatch(dst []byte, batch *vector.Batch, from, to int) (_ []byte, next int, err error) {
	to = e.fitting(batch, from, to)
	e.body, e.nodes, e.buffers = e.body[:0], e.nodes[:0], e.buffers[:0]
	for i, column := range e.columns {
		v := batch.Columns[i]
		present := e.bits(from, to, func(row int) bool { return !v.IsNull(row) })
		e.nodes = append(e.nodes, [2]int{to - from, to - from - present})
		if err := e.values(v, column.Type, from, to); err != nil {
			return nil, 0, err.WithWhere("column %s", column.Name)
		}
	}
	return e.appendRecords(dst, to-from), to, nil
}

// fitting returns the end of the rows whose text fills a record batch.
func (e *Encoder) fitting(batch *vector.Batch, from, to int) int {
	for size := 0; from < to && size < batchBytes; from++ {
		for i, column := range e.columns {
			v := batch.Columns[i]
			switch class := column.Type.Class(); {
			case class != types.TextClass && class != types.DecimalClass, v.IsNull(from):
			case class == types.DecimalClass:
				size += len(v.Decimal(from).Wide)
			default:
				text := vector.BytesOf(v.Text(from))
				size += len(text) + types.Padding(text, column.Type)
			}
		}
	}
	return from
}

// endBuffer makes a buffer of the body from start on.
func (e *Encoder) endBuffer(start int) {
	e.buffers = append(e.buffers, [2]int{start, len(e.body) - start})
	e.body = append(e.body, padding(len(e.body))...)
}

// bits adds a bitmap, and returns how many of its bits are set.
func (e *Encoder) bits(from, to int, isSet func(row int) bool) (count int) {
	start := len(e.body)
	e.body = append(e.body, make([]byte, (to-from+7)/8)...)
	for i := range to - from {
		if isSet(from + i) {
			e.body[start+i/8] |= 1 << (i % 8)
			count++
		}
	}
	e.endBuffer(start)
	return count
}

func (e *Encoder) values(v *vector.Vector, t types.Type, from, to int) *pgerr.Error {
	if t.Kind == types.Bool {
		e.bits(from, to, func(row int) bool { return !v.IsNull(row) && v.Int(row) != 0 })
		return nil
	}
	width := int(t.Size())
	_, scale, isDecimal := decimal(t)
	if isDecimal {
		width = 16
	} else if class := t.Class(); class == types.TextClass || class == types.DecimalClass {
		return e.texts(v, t, from, to)
	}
	start := len(e.body)
	e.body = append(e.body, make([]byte, (to-from)*width)...)
	for row := from; row < to; row++ {
		if !v.IsNull(row) && !put(e.body[start+(row-from)*width:], v, row, t.Kind, scale) {
			return pgerr.New(pgerr.NumericValueOutOfRange, "%s value \"%s\" is out of range for Arrow",
				t, types.AppendText(nil, v.Value(row), t, time.UTC)).WithHint("Cast the column to text.")
		}
	}
	e.endBuffer(start)
	return nil
}

// put writes a value of fixed width, and reports whether Arrow has a form for it.
func put(dst []byte, v *vector.Vector, row int, kind types.Kind, scale int) bool {
	switch kind {
	case types.Int2:
		order.PutUint16(dst, uint16(v.Int(row)))
	case types.Int4, types.OID:
		order.PutUint32(dst, uint32(v.Int(row)))
	case types.Int8, types.Time:
		order.PutUint64(dst, uint64(v.Int(row)))
	case types.Float4:
		order.PutUint32(dst, math.Float32bits(float32(v.Float(row))))
	case types.Float8:
		order.PutUint64(dst, math.Float64bits(v.Float(row)))
	case types.Date:
		order.PutUint32(dst, uint32(v.Int(row)+types.UnixEpochDays))
		return types.DateInRange(v.Int(row))
	case types.Timestamp, types.TimestampTZ:
		micros := v.Int(row)
		order.PutUint64(dst, uint64(micros+types.UnixEpochMicros))
		return types.TimestampInRange(micros) && micros <= math.MaxInt64-types.UnixEpochMicros
	case types.Interval:
		span := v.Span(row)
		nanos, fits := types.Mul64(span.Micros, 1000).Int64()
		order.PutUint32(dst, uint32(span.Months))
		order.PutUint32(dst[4:], uint32(span.Days))
		order.PutUint64(dst[8:], uint64(nanos))
		return fits
	default:
		d := v.Decimal(row).Round(int32(scale))
		order.PutUint64(dst, d.Coef.Lo)
		order.PutUint64(dst[8:], uint64(d.Coef.Hi))
		return d.Wide == ""
	}
	return true
}

func (e *Encoder) texts(v *vector.Vector, t types.Type, from, to int) *pgerr.Error {
	offsets := len(e.body)
	e.body = append(e.body, make([]byte, 4*(to-from+1))...)
	e.endBuffer(offsets)
	start := len(e.body)
	for row := from; row < to; row++ {
		switch {
		case v.IsNull(row):
		case t.Kind == types.Numeric:
			e.body = v.Decimal(row).Append(e.body)
		case t.Kind == types.Bytea:
			e.body = append(e.body, v.Text(row)...)
		default:
			e.body = types.AppendBytes(e.body, v.Text(row), t, time.UTC)
		}
		if len(e.body) > math.MaxInt32 {
			return pgerr.New(pgerr.ProgramLimitExceeded, "result row is too long for Arrow")
		}
		order.PutUint32(e.body[offsets+4*(row-from+1):], uint32(len(e.body)-start))
	}
	e.endBuffer(start)
	return nil
}
