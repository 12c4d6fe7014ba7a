// Package arrow writes results in Apache Arrow's IPC streaming format. It builds
// the two kinds of message that this takes itself, since Arrow's own library
// would add a third to the time that the command takes to compile.
package arrow

import (
	"encoding/binary"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// The numbers here, and the slots of tables' fields, are those of the format's
// Message.fbs and Schema.fbs.
const (
	continuation = 0xffffffff
	alignment    = 8
	version5     = 4

	schemaMessage = 1
	batchMessage  = 3

	intType       = 2
	floatType     = 3
	binaryType    = 4
	textType      = 5
	boolType      = 6
	decimalType   = 7
	dateType      = 8
	timeType      = 9
	timestampType = 10
	intervalType  = 11

	singlePrecision = 1
	doublePrecision = 2
	days            = 0
	milliseconds    = 1
	microseconds    = 2
	monthDayNano    = 2
)

// AppendSchema starts a stream.
func (e *Encoder) AppendSchema(dst []byte, columns []plan.ResultColumn) []byte {
	e.columns = columns
	b := &e.builder
	b.Reset()
	fields := make([]flatbuffers.UOffsetT, len(columns))
	for i, column := range columns {
		name, children := b.CreateString(column.Name), b.CreateVectorOfTables(nil)
		tag, detail := buildType(b, column.Type)
		b.StartObject(6)
		b.PrependUOffsetTSlot(0, name, 0)
		b.PrependBoolSlot(1, true, false)
		b.PrependByteSlot(2, tag, 0)
		b.PrependUOffsetTSlot(3, detail, 0)
		b.PrependUOffsetTSlot(5, children, 0)
		fields[i] = b.EndObject()
	}
	list := b.CreateVectorOfTables(fields)
	b.StartObject(2)
	b.PrependUOffsetTSlot(1, list, 0)
	return appendMessage(dst, b, schemaMessage, b.EndObject(), nil)
}

// AppendEnd ends a stream.
func AppendEnd(dst []byte) []byte { return binary.LittleEndian.AppendUint64(dst, continuation) }

// decimal returns the precision and scale of a numeric that a Decimal128 can hold.
// Any other has no one scale, and is sent as text.
func decimal(t types.Type) (precision, scale int, ok bool) {
	if t.Kind != types.Numeric {
		return 0, 0, false
	}
	precision, scale, ok = t.PrecisionScale()
	return precision, scale, ok && precision <= types.MaxDigits && scale >= 0 && scale <= precision
}

func buildType(b *flatbuffers.Builder, t types.Type) (tag byte, detail flatbuffers.UOffsetT) {
	var zone flatbuffers.UOffsetT
	if t.Kind == types.TimestampTZ {
		zone = b.CreateString("UTC")
	}
	b.StartObject(2)
	withUnit := func(tag byte, unit, implied int16) (byte, flatbuffers.UOffsetT) {
		b.PrependInt16Slot(0, unit, implied)
		return tag, b.EndObject()
	}
	switch t.Kind {
	case types.Bool:
		return boolType, b.EndObject()
	case types.Int2, types.Int4, types.Int8, types.OID:
		b.PrependInt32Slot(0, 8*int32(t.Size()), 0)
		b.PrependBoolSlot(1, t.Kind != types.OID, false)
		return intType, b.EndObject()
	case types.Float4:
		return withUnit(floatType, singlePrecision, 0)
	case types.Float8:
		return withUnit(floatType, doublePrecision, 0)
	case types.Date:
		return withUnit(dateType, days, milliseconds)
	case types.Timestamp, types.TimestampTZ:
		b.PrependUOffsetTSlot(1, zone, 0)
		return withUnit(timestampType, microseconds, 0)
	case types.Time:
		b.PrependInt32Slot(1, 64, 32)
		return withUnit(timeType, microseconds, milliseconds)
	case types.Bytea:
		return binaryType, b.EndObject()
	case types.Interval:
		return withUnit(intervalType, monthDayNano, 0)
	}
	if precision, scale, ok := decimal(t); ok {
		b.PrependInt32Slot(0, int32(precision), 0)
		b.PrependInt32Slot(1, int32(scale), 0)
		return decimalType, b.EndObject()
	}
	return textType, b.EndObject()
}

// appendRecords appends the message for the columns that have been encoded.
func (e *Encoder) appendRecords(dst []byte, rows int) []byte {
	b := &e.builder
	b.Reset()
	nodes, buffers := buildPairs(b, e.nodes), buildPairs(b, e.buffers)
	b.StartObject(3)
	b.PrependInt64Slot(0, int64(rows), 0)
	b.PrependUOffsetTSlot(1, nodes, 0)
	b.PrependUOffsetTSlot(2, buffers, 0)
	return appendMessage(dst, b, batchMessage, b.EndObject(), e.body)
}

func buildPairs(b *flatbuffers.Builder, pairs [][2]int) flatbuffers.UOffsetT {
	b.StartVector(16, len(pairs), alignment)
	for _, pair := range slices.Backward(pairs) {
		b.PrependInt64(int64(pair[1]))
		b.PrependInt64(int64(pair[0]))
	}
	return b.EndVector(len(pairs))
}

func appendMessage(dst []byte, b *flatbuffers.Builder, tag byte, header flatbuffers.UOffsetT, body []byte) []byte {
	b.StartObject(4)
	b.PrependInt64Slot(3, int64(len(body)), 0)
	b.PrependUOffsetTSlot(2, header, 0)
	b.PrependInt16Slot(0, version5, 0)
	b.PrependByteSlot(1, tag, 0)
	b.Finish(b.EndObject())
	metadata := b.FinishedBytes()
	fill := padding(len(metadata))
	dst = binary.LittleEndian.AppendUint32(dst, continuation)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(metadata)+len(fill)))
	return append(append(append(dst, metadata...), fill...), body...)
}

var zeros [alignment]byte

func padding(length int) []byte { return zeros[:-length&(alignment-1)] }
