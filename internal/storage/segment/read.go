package segment

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Reader reads the columns of a segment. It is safe for concurrent use. Its
// errors do not name the file; damage has the code DataCorrupted.
type Reader struct {
	file io.ReaderAt
	size int64
	meta *format.FileMetaData
	// columns each have one chunk, at their own position.
	columns []*parquetio.Node
}

// Open reads and checks the footer of a file of the given size.
func Open(file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{file: file, size: size}
	footer, err := r.readFooter()
	if err != nil {
		return nil, err
	}
	if r.meta, err = parquetio.ParseFooter(footer); err != nil {
		return nil, damaged("%w", err)
	}
	if version := lookUp(r.meta.KeyValueMetadata, versionKey); version != formatVersion {
		return nil, pgerr.OtherFormat("it", version, formatVersion)
	}
	columns, chunks, err := parquetio.ParseSchema(r.meta.Schema)
	if m := r.meta; err != nil || len(m.RowGroups) != 1 || len(m.RowGroups[0].Columns) != chunks || len(columns) != chunks ||
		m.NumRows < 1 || m.NumRows > MaxRows {
		return nil, damaged("its footer is invalid")
	}
	r.columns = columns
	return r, nil
}

func (r *Reader) readFooter() ([]byte, error) {
	end := r.size - int64(parquetio.TailBytes)
	tail, err := r.read(end, int64(parquetio.TailBytes))
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(tail, []byte(parquetio.Magic)) {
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
	i := slices.IndexFunc(r.columns, func(column *parquetio.Node) bool { return uint32(column.ID) == id })
	if i < 0 {
		return nil, damaged("it has no column %d", id)
	}
	chunk, err := r.chunk(i)
	if err != nil {
		return nil, err
	}
	v, err := decode(chunk, &r.meta.RowGroups[0].Columns[i].MetaData, r.columns[i], t, r.Rows())
	if err != nil {
		return nil, damaged("column %d: %w", id, err)
	}
	return v, nil
}

// chunk returns the checked bytes of the column at a position.
func (r *Reader) chunk(i int) ([]byte, error) {
	meta := &r.meta.RowGroups[0].Columns[i].MetaData
	chunk, err := r.read(parquetio.Start(meta), meta.TotalCompressedSize)
	if err == nil && lookUp(meta.KeyValueMetadata, checksumKey) != chunkChecksum(chunk) {
		return nil, damaged("column %d has a wrong checksum", r.columns[i].ID)
	}
	return chunk, err
}

// Verify checks every byte that Open has not, and decodes nothing.
func (r *Reader) Verify() error {
	start, err := r.read(0, int64(len(parquetio.Magic)))
	if err == nil && string(start) != parquetio.Magic {
		return damaged("it does not start as Parquet does")
	}
	for i := 0; i < len(r.meta.RowGroups[0].Columns) && err == nil; i++ {
		_, err = r.chunk(i)
	}
	return err
}
