package parquetio

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

const (
	int96Bytes    = 12
	intervalBytes = 12
	float16Bytes  = 2
	uint64Digits  = 20
	// maxPrecision is the most digits that a numeric column declares.
	maxPrecision = 1000
)

// Leaf is what one column chunk of each row group holds.
type Leaf struct {
	// Chunk is its position in a row group.
	Chunk int
	// Type is that of its decoded values. It is unknown if all of them are NULL by declaration.
	Type types.Type
	// Definition is the level of an entry that has a value.
	Definition uint8
	repetition uint8

	physical format.Type
	// width is the bytes of a value, or zero if they vary. A boolean is unpacked to one.
	width    int
	unsigned bool
	// void says that there is never a value.
	void bool
	// clock is the kind that a count of unit stands for.
	clock types.Kind
	unit  time.Duration
	// refusal keeps the leaf from being read, and leaves the others readable.
	refusal error
}

// HasNanoseconds reports whether the leaf holds times that may be finer than Type's.
func (l Leaf) HasNanoseconds() bool { return l.unit == time.Nanosecond }

// For returns the leaf as it is best decoded on its way to a type. Bytes may then be
// text, text may be bytes, and nanoseconds may be text, which keeps all their digits.
func (l Leaf) For(target types.Type) Leaf {
	switch kind := l.Type.Kind; {
	case l.void:
		l.Type = target
	case l.HasNanoseconds() && target.Kind.IsString():
		l.Type = types.Of(types.Text)
	case l.Type.Class() != types.TextClass:
	case target.Kind == types.Bytea, kind == types.Bytea && target.Kind == types.UUID && l.width == types.UUIDBytes:
		l.Type = target
	case kind == types.Bytea:
		l.Type = types.Of(types.Text)
	}
	return l
}

// isText reports whether the leaf's bytes must be valid text.
func (l Leaf) isText() bool {
	return l.clock == types.Unknown && (l.Type.Kind == types.Text || l.Type.Kind == types.JSON)
}

func (l *Leaf) describe(e *format.SchemaElement) error {
	l.physical = e.Type.V
	var kind types.Kind
	switch l.physical {
	case format.Boolean:
		kind, l.width = types.Bool, 1
	case format.Int32:
		kind, l.width = types.Int4, 4
	case format.Int64:
		kind, l.width = types.Int8, 8
	case format.Int96:
		kind, l.width, l.clock, l.unit = types.Timestamp, int96Bytes, types.Timestamp, time.Nanosecond
	case format.Float:
		kind, l.width = types.Float4, 4
	case format.Double:
		kind, l.width = types.Float8, 8
	case format.ByteArray:
		kind = types.Bytea
	case format.FixedLenByteArray:
		if kind, l.width = types.Bytea, int(e.TypeLength.V); l.width <= 0 {
			return errSchema
		}
	default:
		return errSchema
	}
	l.Type = types.Of(kind)
	if !l.annotate(e) {
		return Damaged(`the type of column "%s" does not suit its values`, e.Name)
	}
	return nil
}

// annotate applies a logical type, and reports whether that suits the physical one.
// One that is not known leaves the values as they are stored.
func (l *Leaf) annotate(e *format.SchemaElement) bool {
	stored := l.Type.Kind
	isInteger, isBytes := stored.IsInteger(), stored == types.Bytea
	become := func(kind types.Kind, suits bool) bool {
		l.Type = types.Of(kind)
		return suits
	}
	switch logical := logicalType(e).(type) {
	case *format.StringType, *format.EnumType:
		return become(types.Text, isBytes)
	case *format.JsonType:
		return become(types.JSON, isBytes)
	case *format.UUIDType:
		return become(types.UUID, isBytes && l.width == types.UUIDBytes)
	case *format.Float16Type:
		return become(types.Float4, isBytes && l.width == float16Bytes)
	case *format.DateType:
		return become(types.Date, stored == types.Int4)
	case *format.NullType:
		l.void = true
		return become(types.Unknown, true)
	case *format.TimeType:
		l.counts(types.Time, logical.Unit)
		return isInteger
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			l.counts(types.TimestampTZ, logical.Unit)
		} else {
			l.counts(types.Timestamp, logical.Unit)
		}
		return stored == types.Int8
	case *format.IntType:
		l.integer(logical)
		return isInteger
	case *format.DecimalType:
		return l.decimal(int(logical.Precision), int(logical.Scale)) && (isInteger || isBytes)
	}
	if e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval {
		return become(types.Interval, isBytes && l.width == intervalBytes)
	}
	return true
}

func (l *Leaf) counts(kind types.Kind, unit format.TimeUnit) {
	// The format may gain units, so one that is not known is no damage.
	if l.Type, l.clock = types.Of(kind), kind; unit.Value == nil {
		l.refusal = pgerr.Unsupported("a Parquet time in a unit other than milliseconds, microseconds or nanoseconds")
	} else {
		l.unit = unit.Value.Duration()
	}
}

// integer picks the narrowest type that holds every value.
func (l *Leaf) integer(t *format.IntType) {
	bits := int(t.BitWidth)
	if l.unsigned = !t.IsSigned; l.unsigned {
		bits++
	}
	switch {
	case l.physical == format.Int64 && l.unsigned:
		l.Type = types.NumericType(uint64Digits, 0)
	case l.physical == format.Int64, bits > 32:
		l.Type = types.Of(types.Int8)
	case bits <= 16:
		l.Type = types.Of(types.Int2)
	}
}

func (l *Leaf) decimal(precision, scale int) bool {
	if precision < 1 || scale < 0 || scale > precision {
		return false
	}
	if precision > maxPrecision {
		l.Type = types.Of(types.Numeric)
		l.refusal = pgerr.New(pgerr.ProgramLimitExceeded, "Parquet decimal has more than %d digits", maxPrecision)
	} else {
		l.Type = types.NumericType(precision, scale)
	}
	return true
}
