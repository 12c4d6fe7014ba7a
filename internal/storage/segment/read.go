package segment

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Reader reads the columns of a segment. It is safe for concurrent use. Its
// errors do not name the file; damage has the code DataCorrupted.
type Reader struct {
	file io.ReaderAt
	size int64
	meta format.FileMetaData
}

// Open reads and checks the footer of a file of the given size.
func Open(file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{file: file, size: size}
	footer, err := r.readFooter()
	if err != nil {
		return nil, err
	}
	if err := thrift.Unmarshal(protocol, footer, &r.meta); err != nil {
		return nil, damaged("%w", err)
	}
	if version := lookUp(r.meta.KeyValueMetadata, versionKey); version != formatVersion {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "segment format version %q is not supported", version)
	}
	if m := &r.meta; len(m.RowGroups) != 1 || len(m.Schema) != len(m.RowGroups[0].Columns)+1 || m.NumRows < 1 || m.NumRows > MaxRows {
		return nil, damaged("its footer is invalid")
	}
	return r, nil
}

func (r *Reader) readFooter() ([]byte, error) {
	end := r.size - int64(tailBytes)
	tail, err := r.read(end, int64(tailBytes))
	if err != nil {
		return nil, err
	}
	if string(tail[tailBytes-len(magic):]) != magic {
		return nil, damaged("it does not end as Parquet does")
	}
	size := checksumBytes + int64(binary.LittleEndian.Uint32(tail))
	footer, err := r.read(end-size, size)
	if err != nil {
		return nil, err
	}
	if binary.LittleEndian.Uint64(footer) != xxh3.Hash(footer[checksumBytes:]) {
		return nil, damaged("its footer has a wrong checksum")
	}
	return footer[checksumBytes:], nil
}

func (r *Reader) read(offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > r.size-offset {
		return nil, damaged("it is cut short")
	}
	data := make([]byte, size)
	switch n, err := r.file.ReadAt(data, offset); {
	case n == len(data):
		return data, nil
	case errors.Is(err, io.EOF):
		return nil, damaged("it is cut short")
	default:
		return nil, pgerr.New(pgerr.IOError, "could not read segment: %w", err)
	}
}

func lookUp(pairs []format.KeyValue, key string) string {
	for _, pair := range pairs {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// Rows returns the number of rows.
func (r *Reader) Rows() int { return int(r.meta.NumRows) }

// Column reads a column, of the type with which it was written, onto the heap.
func (r *Reader) Column(id uint32, t types.Type) (*vector.Vector, error) {
	elements := r.meta.Schema[1:]
	i := slices.IndexFunc(elements, func(e format.SchemaElement) bool { return uint32(e.FieldID) == id })
	if i < 0 {
		return nil, damaged("it has no column %d", id)
	}
	chunk, err := r.chunk(i)
	if err != nil {
		return nil, err
	}
	stored, levels, err := decodeChunk(chunk, &elements[i], r.Rows())
	if err != nil {
		return nil, damaged("column %d: %w", id, err)
	}
	values, err := fromParquet(stored, &elements[i], t)
	if err != nil {
		return nil, err
	}
	return withNulls(values, levels), nil
}

// chunk returns the checked bytes of the column at a position.
func (r *Reader) chunk(i int) ([]byte, error) {
	meta := &r.meta.RowGroups[0].Columns[i].MetaData
	chunk, err := r.read(cmp.Or(meta.DictionaryPageOffset, meta.DataPageOffset), meta.TotalCompressedSize)
	if err == nil && lookUp(meta.KeyValueMetadata, checksumKey) != chunkChecksum(chunk) {
		return nil, damaged("column %d has a wrong checksum", r.meta.Schema[i+1].FieldID)
	}
	return chunk, err
}

// Verify checks every byte that Open has not, and decodes nothing.
func (r *Reader) Verify() error {
	start, err := r.read(0, int64(len(magic)))
	if err == nil && string(start) != magic {
		return damaged("it does not start as Parquet does")
	}
	for i := 0; i < len(r.meta.RowGroups[0].Columns) && err == nil; i++ {
		_, err = r.chunk(i)
	}
	return err
}

// withNulls spreads values over the rows whose level is not zero.
func withNulls(values *vector.Vector, levels []uint8) *vector.Vector {
	if values.Len() == len(levels) {
		return values
	}
	v := vector.New(values.Class(), nil)
	if values.Len() == 0 {
		v.Fill(types.Value{}, len(levels))
		return v
	}
	rows, nulls := make([]uint32, len(levels)), make(vector.Bitmap, vector.Words(len(levels)))
	seen := uint32(0)
	for row, level := range levels {
		if level == 0 {
			nulls.Set(row)
		} else {
			seen++
		}
		rows[row] = max(seen, 1) - 1
	}
	v.Gather(values, rows)
	v.AddNulls(nulls)
	return v
}
