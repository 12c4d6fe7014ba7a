package segment

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/vector"
)

// Write writes a column for each field, with one call of w for each. There is
// at least one, and all have the same number of rows, from 1 to MaxRows.
//
// A text column keeps its dictionary, unused entries included, and gets none
// otherwise. So pass the columns as the column cache encodes them.
func Write(w io.Writer, fields []Field, columns []*vector.Vector) error {
	rows := columns[0].Len()
	if rows == 0 || rows > MaxRows || slices.ContainsFunc(columns, func(v *vector.Vector) bool { return v.Len() != rows }) {
		return pgerr.Internal("a segment's columns must all have one length, from 1 to %d", MaxRows)
	}
	file, err := parquetio.NewWriter(w, fields, columns, parquetio.Exact)
	if err != nil {
		return err
	}
	file.Stamp = func(chunk []byte) []format.KeyValue {
		return []format.KeyValue{{Key: checksumKey, Value: chunkChecksum(chunk)}}
	}
	if err := file.WriteGroup(columns); err != nil {
		return err
	}
	meta := file.Metadata()
	meta.KeyValueMetadata = []format.KeyValue{{Key: versionKey, Value: formatVersion}}
	return writeFooter(w, meta)
}

func writeFooter(w io.Writer, meta *format.FileMetaData) error {
	end, err := parquetio.AppendFooter(make([]byte, checksumBytes), meta)
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint64(end, xxh3.Hash(end[checksumBytes:len(end)-parquetio.TailBytes]))
	_, err = w.Write(end)
	return err
}
