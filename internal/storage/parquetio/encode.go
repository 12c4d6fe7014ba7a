package parquetio

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxDictionaryBytes keeps a dictionary well within one page.
	maxDictionaryBytes = 256 << 20
	// Integers may get a dictionary if they lie within a range this wide, where
	// a table can number them without hashing.
	maxDictionaryRange = 1 << 16
	// sampleValues is how many values two encodings are tried on.
	sampleValues = 4096
)

var (
	codeEncoding    = new(rle.DictionaryEncoding)
	integerEncoding = new(delta.BinaryPackedEncoding)
	textEncoding    = new(delta.LengthByteArrayEncoding)
)

// valueEncoder chooses the encoding of a column's values, and applies it.
type valueEncoder struct {
	physical format.Type
	encoding format.Encoding
	source   *vector.Vector // the values, or their codes

	page    vector.Vector
	int32s  []int32
	int64s  []int64
	texts   []byte
	offsets []uint32
}

// start takes a column's values, and returns its dictionary if it gets one.
func (e *valueEncoder) start(physical format.Type, v *vector.Vector) (entries *vector.Vector, err error) {
	e.physical, e.encoding, e.source = physical, format.Plain, v
	e.page.Init(v.Class(), nil)
	switch dict := v.Dictionary(); {
	case v.Len() == 0:
	case physical == format.ByteArray && dict != nil && dict.Entries.Size() <= maxDictionaryBytes:
		e.encoding = format.RLEDictionary
		return dict.Entries, nil
	case physical == format.ByteArray:
		e.encoding = format.DeltaLengthByteArray
	case physical == format.Int32 || physical == format.Int64:
		e.encoding = format.DeltaBinaryPacked
		return e.tryIntegerDictionary()
	}
	return nil, nil
}

// tryIntegerDictionary moves from deltas to a dictionary if that looks smaller.
func (e *valueEncoder) tryIntegerDictionary() (*vector.Vector, error) {
	v := e.source
	lo, hi := v.TightBounds()
	if v.Len() < sampleValues || uint64(hi-lo) >= maxDictionaryRange {
		return nil, nil
	}
	deltas, err := e.encode(nil, 0, sampleValues)
	if err != nil {
		return nil, err
	}
	entries, codes := numberIntegers(v.Int64s(&e.int64s), lo, hi)
	e.encoding, e.source = format.RLEDictionary, codes
	coded, err := e.encode(nil, 0, sampleValues)
	// A compressed entry takes about two bytes.
	if samples := v.Len() / sampleValues; len(coded)*samples+2*entries.Len() < len(deltas)*samples {
		return entries, err
	}
	e.encoding, e.source = format.DeltaBinaryPacked, v
	return nil, err
}

// numberIntegers returns the distinct values in order, and each one's position.
func numberIntegers(values []int64, lo, hi int64) (entries, codes *vector.Vector) {
	positions := make([]int32, hi-lo+1)
	for _, value := range values {
		positions[value-lo] = 1
	}
	entries, codes = vector.New(types.IntegerClass, nil), vector.New(types.IntegerClass, nil)
	for i, present := range positions {
		if present != 0 {
			positions[i] = int32(entries.Len())
			entries.AppendInt(lo + int64(i))
		}
	}
	out := vector.Make[int32](codes, len(values))
	for i, value := range values {
		out[i] = positions[value-lo]
	}
	return entries, codes
}

// encode overwrites dst with the values from from up to to.
func (e *valueEncoder) encode(dst []byte, from, to int) ([]byte, error) {
	page := &e.page
	page.Slice(e.source, from, to)
	switch {
	case e.encoding == format.Plain:
		return appendPlain(dst[:0], e.physical, page), nil
	case e.encoding == format.DeltaLengthByteArray:
		e.texts, e.offsets = e.texts[:0], append(e.offsets[:0], 0)
		for row := range page.Len() {
			e.texts = append(e.texts, page.Text(row)...)
			e.offsets = append(e.offsets, uint32(len(e.texts)))
		}
		return textEncoding.EncodeByteArray(dst, e.texts, e.offsets)
	case e.encoding == format.DeltaBinaryPacked && e.physical == format.Int64:
		return integerEncoding.EncodeInt64(dst, page.Int64s(&e.int64s))
	}
	e.int32s = slices.Grow(e.int32s[:0], page.Len())[:page.Len()]
	vector.CopyInts(e.int32s, page)
	if e.encoding == format.RLEDictionary {
		return codeEncoding.EncodeInt32(dst, e.int32s)
	}
	return integerEncoding.EncodeInt32(dst, e.int32s)
}

func appendPlain(dst []byte, physical format.Type, v *vector.Vector) []byte {
	for row := range v.Len() {
		switch physical {
		case format.Boolean:
			if row%8 == 0 {
				dst = append(dst, 0)
			}
			dst[len(dst)-1] |= byte(v.Int(row)&1) << (row % 8)
		case format.Int32:
			dst = binary.LittleEndian.AppendUint32(dst, uint32(v.Int(row)))
		case format.Int64:
			dst = binary.LittleEndian.AppendUint64(dst, uint64(v.Int(row)))
		case format.Float:
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Float(row))))
		case format.Double:
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Float(row)))
		case format.ByteArray:
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(v.View(row).Len())), v.Text(row)...)
		default:
			dst = append(dst, v.Text(row)...)
		}
	}
	return dst
}
