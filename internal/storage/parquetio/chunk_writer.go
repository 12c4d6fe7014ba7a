package parquetio

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A page ends with the row that reaches either limit, so that its size fits Parquet's 32 bits.
const (
	pageEntries   = 1 << 16
	pageTextBytes = 4 << 20
)

// chunkWriter encodes one column after another.
type chunkWriter struct {
	out          []byte
	uncompressed int64

	entries                   entries
	values                    valueEncoder
	body, scratch, compressed []byte
}

// encode leaves in w.out the pages of a column that starts at offset in its file.
func (w *chunkWriter) encode(l *layout, e entries, offset int64) (format.ColumnMetaData, error) {
	w.out, w.uncompressed, w.entries = w.out[:0], 0, e
	physical, total := l.element.Type.V, len(e.definitions)
	meta := format.ColumnMetaData{
		Type: physical, PathInSchema: l.path(), Codec: format.Zstd, NumValues: int64(total),
		Statistics: format.Statistics{NullCount: int64(total - e.values.Len())},
	}
	dictionary, err := w.values.start(physical, e.values)
	meta.Encoding = []format.Encoding{format.RLE, w.values.encoding}
	if err == nil && dictionary != nil {
		meta.DictionaryPageOffset = offset
		meta.Encoding = append(meta.Encoding, format.Plain)
		err = w.dictionaryPage(physical, dictionary)
	}
	meta.DataPageOffset = offset + int64(len(w.out))
	for from, value := 0, 0; err == nil && from < total; {
		to := w.pageEnd(from, value)
		values := bytes.Count(e.definitions[from:to], []byte{e.present})
		err = w.dataPage(from, to, value, value+values)
		from, value = to, value+values
	}
	meta.TotalUncompressedSize, meta.TotalCompressedSize = w.uncompressed, int64(len(w.out))
	return meta, err
}

// pageEnd returns the end of the page that starts at an entry, before which are so many values.
func (w *chunkWriter) pageEnd(from, value int) int {
	e := &w.entries
	to := min(from+pageEntries, len(e.definitions))
	if stored := w.values.source; stored.Class() == types.TextClass && w.values.encoding != format.RLEDictionary {
		textBytes := 0
		for i := from; i < to; i++ {
			if e.definitions[i] == e.present {
				if textBytes += stored.View(value).Len(); textBytes >= pageTextBytes {
					to = i + 1
				}
				value++
			}
		}
	}
	for to < len(e.repetitions) && e.repetitions[to] != 0 {
		to++
	}
	return to
}

func (w *chunkWriter) dictionaryPage(physical format.Type, entries *vector.Vector) error {
	w.body = appendPlain(w.body[:0], physical, entries)
	return w.page(format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(entries.Len()), Encoding: format.Plain}),
	})
}

// dataPage writes the entries from from up to to, and the values from first up to end.
func (w *chunkWriter) dataPage(from, to, first, end int) (err error) {
	e := &w.entries
	if w.body = w.body[:0]; e.repetitions != nil {
		err = w.levels(e.repetitions[from:to], 1)
	}
	if err == nil {
		err = w.levels(e.definitions[from:to], e.present)
	}
	if err == nil {
		w.scratch, err = w.values.encode(w.scratch, first, end)
	}
	if err != nil {
		return err
	}
	w.body = append(w.body, w.scratch...)
	return w.page(format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(to - from), Encoding: w.values.encoding,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(to - from - (end - first))},
		}),
	})
}

func (w *chunkWriter) levels(levels []uint8, highest uint8) (err error) {
	encoding := rle.Encoding{BitWidth: bits.Len8(highest)}
	w.scratch, err = encoding.EncodeLevels(w.scratch, levels)
	w.body = append(binary.LittleEndian.AppendUint32(w.body, uint32(len(w.scratch))), w.scratch...)
	return err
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
