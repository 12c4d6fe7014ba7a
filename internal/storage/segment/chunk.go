package segment

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A page ends at either limit, so that its size fits Parquet's 32 bits.
const (
	pageRows      = 1 << 16
	pageTextBytes = 4 << 20
)

// levelEncoding holds definition levels: 0 for a NULL, and 1 for a value.
var levelEncoding = &rle.Encoding{BitWidth: 1}

// chunkWriter encodes one column after another.
type chunkWriter struct {
	out          []byte
	uncompressed int64

	values                    valueEncoder
	body, scratch, compressed []byte
	levels                    []uint8
}

// encode leaves in w.out the pages of a column that starts at offset in its file.
func (w *chunkWriter) encode(field Field, v *vector.Vector, offset int64) (format.SchemaElement, format.ColumnMetaData, error) {
	w.out, w.uncompressed = w.out[:0], 0
	element, stored := toParquet(withoutNulls(v), field.Type)
	element.Name, element.FieldID = field.Name, int32(field.ID)
	element.RepetitionType.Set(format.Optional)
	meta := format.ColumnMetaData{
		Type: element.Type.V, PathInSchema: []string{field.Name}, Codec: format.Zstd, NumValues: int64(v.Len()),
		Statistics: format.Statistics{NullCount: int64(v.Len() - stored.Len())},
	}

	entries, err := w.values.start(element.Type.V, stored)
	meta.Encoding = []format.Encoding{format.RLE, w.values.encoding}
	if err == nil && entries != nil {
		meta.DictionaryPageOffset = offset
		meta.Encoding = append(meta.Encoding, format.Plain)
		err = w.dictionaryPage(element.Type.V, entries)
	}
	meta.DataPageOffset = offset + int64(len(w.out))
	for row, value := 0, 0; err == nil && row < v.Len(); {
		values := w.nextLevels(v, row, value)
		err = w.dataPage(value, value+values)
		row, value = row+len(w.levels), value+values
	}
	meta.TotalUncompressedSize, meta.TotalCompressedSize = w.uncompressed, int64(len(w.out))
	meta.KeyValueMetadata = []format.KeyValue{{Key: checksumKey, Value: chunkChecksum(w.out)}}
	return element, meta, err
}

func withoutNulls(v *vector.Vector) *vector.Vector {
	if v.Nulls() == nil {
		return v
	}
	present := make(vector.Bitmap, vector.Words(v.Len())).Fill(v.Len())
	present.AndNot(v.Nulls())
	dense := vector.New(v.Class(), nil)
	dense.Gather(v, kernel.Positions(make([]uint32, 64*len(present)), present))
	return dense
}

// nextLevels sets w.levels for the page that starts at a row of v, which is the
// given one of its values. It returns the number of values in the page.
func (w *chunkWriter) nextLevels(v *vector.Vector, first, value int) (values int) {
	rows := min(pageRows, v.Len()-first)
	w.levels = slices.Grow(w.levels[:0], rows)[:rows]
	stored, textBytes := w.values.source, 0
	isText := stored.Class() == types.TextClass && w.values.encoding != format.RLEDictionary
	for i := range w.levels {
		if v.IsNull(first + i) {
			w.levels[i] = 0
			continue
		}
		w.levels[i] = 1
		values++
		if isText {
			if textBytes += stored.View(value + values - 1).Len(); textBytes >= pageTextBytes {
				w.levels = w.levels[:i+1]
				break
			}
		}
	}
	return values
}

func (w *chunkWriter) dictionaryPage(physical format.Type, entries *vector.Vector) error {
	w.body = appendPlain(w.body[:0], physical, entries)
	return w.page(format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(entries.Len()), Encoding: format.Plain}),
	})
}

func (w *chunkWriter) dataPage(from, to int) (err error) {
	if w.scratch, err = levelEncoding.EncodeLevels(w.scratch, w.levels); err != nil {
		return err
	}
	w.body = append(binary.LittleEndian.AppendUint32(w.body[:0], uint32(len(w.scratch))), w.scratch...)
	if w.scratch, err = w.values.encode(w.scratch, from, to); err != nil {
		return err
	}
	w.body = append(w.body, w.scratch...)
	return w.page(format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(len(w.levels)), Encoding: w.values.encoding,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(len(w.levels) - (to - from))},
		}),
	})
}

// page appends a header and w.body, compressed.
func (w *chunkWriter) page(header format.PageHeader) error {
	zstd, err := compressor()
	if err != nil {
		return err
	}
	w.compressed = zstd.EncodeAll(w.body, w.compressed[:0])
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(w.body)), int32(len(w.compressed))
	encoded, err := thrift.Marshal(protocol, &header)
	w.out = append(append(w.out, encoded...), w.compressed...)
	w.uncompressed += int64(len(encoded) + len(w.body))
	return err
}
