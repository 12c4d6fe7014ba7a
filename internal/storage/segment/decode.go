package segment

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var errPage = errors.New("a page is invalid")

// chunkReader gathers the pages of a column.
type chunkReader struct {
	element *format.SchemaElement
	levels  []uint8
	values  *vector.Vector
	entries *vector.Vector
	codes   []int32

	body, pageLevels, texts []byte
	int32s                  []int32
	int64s                  []int64
	offsets                 []uint32
}

// decodeChunk returns a column's values as toParquet gave them, with any
// integers in 64 bits, and the definition level of each row.
func decodeChunk(chunk []byte, element *format.SchemaElement, rows int) (*vector.Vector, []uint8, error) {
	r := chunkReader{element: element, levels: make([]uint8, 0, rows)}
	r.values = r.newVector()
	for len(chunk) > 0 {
		var header format.PageHeader
		in := protocol.NewReaderFromBytes(chunk)
		if err := thrift.NewDecoder(in).Decode(&header); err != nil {
			return nil, nil, err
		}
		var ok bool
		var page []byte
		if page, chunk, ok = cut(chunk[in.BytesRead():], int(header.CompressedPageSize)); !ok || len(r.levels) >= rows {
			return nil, nil, errPage
		}
		if err := r.page(&header, page); err != nil {
			return nil, nil, err
		}
	}
	if len(r.levels) != rows || r.entries != nil && !r.resolveCodes() {
		return nil, nil, errPage
	}
	return r.values, r.levels, nil
}

// cut splits off the first n bytes, if there are that many.
func cut(b []byte, n int) (front, rest []byte, ok bool) {
	if n < 0 || n > len(b) {
		return nil, nil, false
	}
	return b[:n], b[n:], true
}

// cutCounted splits off some bytes that follow their count.
func cutCounted(b []byte) (front, rest []byte, ok bool) {
	if len(b) < 4 {
		return nil, nil, false
	}
	return cut(b[4:], int(binary.LittleEndian.Uint32(b)))
}

func (r *chunkReader) newVector() *vector.Vector {
	switch r.element.Type.V {
	case format.Boolean, format.Int32, format.Int64:
		return vector.New(types.IntegerClass, nil)
	case format.Float, format.Double:
		return vector.New(types.FloatClass, nil)
	default:
		return vector.New(types.TextClass, nil)
	}
}

func (r *chunkReader) page(header *format.PageHeader, compressed []byte) error {
	zstd, err := decompressor()
	if err != nil {
		return err
	}
	if r.body, err = zstd.DecodeAll(compressed, slices.Grow(r.body[:0], max(int(header.UncompressedPageSize), 0))); err != nil {
		return err
	}
	if header.Type == format.DictionaryPage {
		r.entries = r.newVector()
		return r.appendPlain(r.entries, r.body, int(header.DictionaryPageHeader.V.NumValues))
	}
	levels, data, ok := cutCounted(r.body)
	if r.pageLevels, err = levelEncoding.DecodeLevels(r.pageLevels, levels); err != nil {
		return err
	}
	if levels, _, _ = cut(r.pageLevels, int(header.DataPageHeader.V.NumValues)); !ok || len(levels) == 0 {
		return errPage
	}
	r.levels = append(r.levels, levels...)
	if n := len(levels) - bytes.Count(levels, []byte{0}); n > 0 {
		return r.appendValues(header.DataPageHeader.V.Encoding, data, n)
	}
	return nil
}

func (r *chunkReader) appendValues(encoding format.Encoding, data []byte, n int) (err error) {
	before := r.values.Len()
	page := r.newVector()
	switch physical := r.element.Type.V; {
	case r.entries != nil:
		// Codes are padded to a multiple of eight.
		if r.int32s, err = codeEncoding.DecodeInt32(r.int32s, data); err != nil || len(r.int32s) < n {
			return errors.Join(errPage, err)
		}
		r.codes = append(r.codes, r.int32s[:n]...)
		return nil
	case encoding == format.Plain:
		err = r.appendPlain(r.values, data, n)
	case encoding == format.DeltaBinaryPacked && physical == format.Int32:
		r.int32s, err = integerEncoding.DecodeInt32(r.int32s, data)
		vector.Wrap(page, r.int32s)
	case encoding == format.DeltaBinaryPacked && physical == format.Int64:
		r.int64s, err = integerEncoding.DecodeInt64(r.int64s, data)
		vector.Wrap(page, r.int64s)
	case encoding == format.DeltaLengthByteArray && physical == format.ByteArray:
		r.texts, r.offsets, err = textEncoding.DecodeByteArray(r.texts, data, r.offsets)
		viewTexts(page, r.texts, r.offsets)
	}
	if page.Layout() == vector.Int32 {
		r.int64s = page.Int64s(&r.int64s)
		vector.Wrap(page, r.int64s)
	}
	r.values.Append(page)
	if err == nil && r.values.Len() != before+n {
		return errPage
	}
	return err
}

func viewTexts(v *vector.Vector, texts []byte, offsets []uint32) {
	views := vector.Make[vector.View](v, max(len(offsets)-1, 0))
	for i := range views {
		views[i] = vector.NewView(vector.Borrow(texts[offsets[i]:offsets[i+1]]), int(offsets[i]))
	}
	v.ShareBytes(texts)
}

func (r *chunkReader) appendPlain(v *vector.Vector, data []byte, n int) error {
	physical := r.element.Type.V
	for row := range n {
		var b []byte
		var ok bool
		switch physical {
		case format.Boolean:
			b, _, ok = cut(data, row/8+1)
		case format.Int32, format.Float:
			b, data, ok = cut(data, 4)
		case format.Int64, format.Double:
			b, data, ok = cut(data, 8)
		case format.ByteArray:
			b, data, ok = cutCounted(data)
		default:
			b, data, ok = cut(data, int(r.element.TypeLength.V))
		}
		if !ok {
			return errPage
		}
		appendPlainValue(v, physical, b, row)
	}
	return nil
}

func appendPlainValue(v *vector.Vector, physical format.Type, b []byte, row int) {
	switch physical {
	case format.Boolean:
		v.AppendInt(int64(b[row/8] >> (row % 8) & 1))
	case format.Int32:
		v.AppendInt(int64(int32(binary.LittleEndian.Uint32(b))))
	case format.Int64:
		v.AppendInt(int64(binary.LittleEndian.Uint64(b)))
	case format.Float:
		v.AppendFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(b))))
	case format.Double:
		v.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(b)))
	default:
		v.AppendText(vector.Borrow(b))
	}
}

// resolveCodes sets r.values from the codes, and reports whether all are valid.
func (r *chunkReader) resolveCodes() bool {
	if lo, hi := kernel.MinMax(r.codes); lo < 0 || int(hi) >= r.entries.Len() || r.values.Len() > 0 {
		return false
	}
	if r.values.Class() == types.TextClass {
		vector.Wrap(r.values, r.codes)
		r.values.SetDictionary(vector.NewDictionary(r.entries, false))
	} else {
		r.values.Gather(r.entries, memory.Cast[uint32](r.codes))
	}
	return true
}
