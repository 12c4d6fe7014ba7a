package ingest

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// MaxRow is the most bytes that one row may take when it is written.
	MaxRow = 1 << 30
	// keptBytes is the most room that an encoder keeps between batches.
	keptBytes = 1 << 20
	// shortBytes is the longest value that is moved as one block, with what follows it.
	shortBytes = 32
)

var errLongRow = pgerr.New(pgerr.ProgramLimitExceeded, "result row exceeds the limit of %d bytes", MaxRow)

// Encoder gives the values of a batch their text or binary forms. It encodes a
// column at a time, and rows are then assembled by copying. Once its buffers
// have grown it allocates nothing. The zero value is ready for Reset.
type Encoder struct {
	zone    *time.Location
	columns []encodedColumn
	// from is the first row that is loaded.
	from int
	// data holds the encoded values, column by column, between offsets, and then
	// shortBytes of padding.
	data    []byte
	offsets []int
	ints    []int64
	flat    vector.Vector
	padded  []byte
}

type encodedColumn struct {
	t      types.Type
	binary bool
	json   jsonStyle
	// text marks a column whose values are their own forms, and inPlace one where
	// those are left in the loaded vector.
	text, inPlace bool
	values        *vector.Vector
	nulls         vector.Bitmap
	// first indexes the offset of the column's first value.
	first int
}

// Reset starts a result that has no columns yet, and shows its times in zone.
func (e *Encoder) Reset(zone *time.Location) { e.zone, e.columns = zone, e.columns[:0] }

// AddColumn adds a column to the result, in binary form or else as text.
func (e *Encoder) AddColumn(t types.Type, isBinary bool) {
	differs := isBinary && (t.Kind == types.InternalChar || t.Kind == types.JSONB)
	e.columns = append(e.columns, encodedColumn{t: t, binary: isBinary, json: jsonStyleOf(t), text: t.Kind.HeldAsText() && !differs})
}

// Load encodes the rows of a batch from from up to to. The batch must not change
// until Release.
func (e *Encoder) Load(batch *vector.Batch, from, to int) {
	e.from, e.data, e.offsets = from, e.data[:0], append(e.offsets[:0], 0)
	for i := range e.columns {
		c := &e.columns[i]
		c.values, c.nulls, c.first = batch.Columns[i], batch.Columns[i].Nulls(), len(e.offsets)-1
		if c.inPlace = c.text && (len(c.values.Bytes()) > 0 || c.t.Kind == types.Char); !c.inPlace {
			e.encode(c, from, to)
		}
	}
	e.data = append(e.data, make([]byte, shortBytes)...)
}

// Release lets go of the batch, and of unusually large buffers.
func (e *Encoder) Release() {
	for i := range e.columns {
		e.columns[i].values, e.columns[i].nulls = nil, nil
	}
	if cap(e.data)+cap(e.padded) > keptBytes {
		e.data, e.offsets, e.padded = nil, nil, nil
	}
}

func (e *Encoder) encode(c *encodedColumn, from, to int) {
	v, t := c.values, c.t
	switch class := t.Class(); {
	case c.text:
		e.copyShortTexts(v, from, to)
	case class == types.IntegerClass:
		e.encodeIntegers(c, from, to)
	case class == types.DecimalClass && !c.binary && v.Layout().IsInt() && v.Display() == nil:
		coefs, scale := v.Int64s(&e.ints), v.Scale()
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendShortDecimal(dst, coefs[row], scale) })
	case c.binary:
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendBinary(dst, v.Value(row), t) })
	case class == types.FloatClass:
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendFloat(dst, v.Float(row), t.Kind) })
	case class == types.DecimalClass:
		e.each(c, from, to, func(dst []byte, row int) []byte { return v.Decimal(row).Append(dst) })
	case class == types.TextClass:
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendBytes(dst, v.Text(row), t, e.zone) })
	default:
		e.each(c, from, to, func(dst []byte, row int) []byte { return v.Span(row).Append(dst) })
	}
}

func (e *Encoder) encodeIntegers(c *encodedColumn, from, to int) {
	ints, t := c.values.Int64s(&e.ints), c.t
	switch {
	case c.binary:
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendIntegerBinary(dst, ints[row], t.Kind) })
	case t.Kind.IsInteger():
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendInt(dst, ints[row]) })
	default:
		e.each(c, from, to, func(dst []byte, row int) []byte { return types.AppendInteger(dst, ints[row], t, e.zone) })
	}
}

// copyShortTexts encodes texts that all lie within their views.
func (e *Encoder) copyShortTexts(v *vector.Vector, from, to int) {
	e.flat.Init(types.TextClass, nil)
	e.flat.Decode(v)
	data, offsets := e.data, slices.Grow(e.offsets, to-from)
	for _, view := range vector.Data[vector.View](&e.flat)[from:to] {
		end := len(data) + min(view.Len(), vector.InlineBytes)
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(data, uint32(view.Head>>32)), view.Tail)[:end]
		offsets = append(offsets, end)
	}
	e.data, e.offsets = data, offsets
	e.flat.Reset()
}

func (e *Encoder) each(c *encodedColumn, from, to int, appendValue func(dst []byte, row int) []byte) {
	data, offsets := e.data, slices.Grow(e.offsets, to-from)
	for row := from; row < to; row++ {
		if !c.isNull(row) {
			data = appendValue(data, row)
		}
		offsets = append(offsets, len(data))
	}
	e.data, e.offsets = data, offsets
}

func (c *encodedColumn) isNull(row int) bool { return c.nulls != nil && c.nulls.Has(row) }

// value returns a form that is valid until the next call. The row is not NULL.
func (e *Encoder) value(c *encodedColumn, row int) string {
	if c.inPlace {
		return e.textInPlace(c, row)
	}
	return vector.Borrow(e.encoded(c, row))
}

// encoded returns a value that is in data.
func (e *Encoder) encoded(c *encodedColumn, row int) []byte {
	ends := e.offsets[c.first+row-e.from:]
	return e.data[ends[0]:ends[1]]
}

// appendEncoded appends a result of encoded. A block of a fixed size is moved without a call.
func appendEncoded(dst, value []byte) []byte {
	n := len(dst)
	if len(value) > shortBytes || cap(dst)-n < shortBytes {
		return append(dst, value...)
	}
	block := [shortBytes]byte(value[:shortBytes])
	*(*[shortBytes]byte)(dst[n : n+shortBytes]) = block
	return dst[:n+len(value)]
}

func (e *Encoder) textInPlace(c *encodedColumn, row int) string {
	text := c.values.Text(row)
	if c.t.Kind != types.Char {
		return text
	}
	e.padded = types.AppendPadding(append(e.padded[:0], text...), vector.BytesOf(text), c.t)
	return vector.Borrow(e.padded)
}

// AppendTuple appends a loaded row as DataRow and COPY's binary format have it:
// the number of values, then each one's length and bytes.
func (e *Encoder) AppendTuple(dst []byte, row int) ([]byte, error) {
	limit := len(dst) + MaxRow
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(e.columns)))
	for i := range e.columns {
		c := &e.columns[i]
		switch {
		case c.isNull(row):
			dst = binary.BigEndian.AppendUint32(dst, math.MaxUint32)
		case c.inPlace:
			value := e.textInPlace(c, row)
			dst = append(binary.BigEndian.AppendUint32(dst, uint32(len(value))), value...)
		default:
			value := e.encoded(c, row)
			dst = appendEncoded(binary.BigEndian.AppendUint32(dst, uint32(len(value))), value)
		}
		if len(dst) > limit {
			return nil, errLongRow
		}
	}
	return dst, nil
}
