package segment

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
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
	if _, err := io.WriteString(w, magic); err != nil {
		return err
	}
	schema := []format.SchemaElement{{Name: "segment", NumChildren: thrift.New(int32(len(fields)))}}
	group := format.RowGroup{NumRows: int64(rows), FileOffset: int64(len(magic))}
	var chunk chunkWriter
	for i, field := range fields {
		element, meta, err := chunk.encode(field, columns[i], group.FileOffset+group.TotalCompressedSize)
		if err != nil {
			return pgerr.Internal("encoding column %d: %w", field.ID, err)
		}
		if _, err := w.Write(chunk.out); err != nil {
			return err
		}
		schema = append(schema, element)
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
		group.TotalByteSize += meta.TotalUncompressedSize
		group.TotalCompressedSize += meta.TotalCompressedSize
	}
	return writeFooter(w, &format.FileMetaData{
		Version: 2, Schema: schema, NumRows: group.NumRows, RowGroups: []format.RowGroup{group},
		KeyValueMetadata: []format.KeyValue{{Key: versionKey, Value: formatVersion}}, CreatedBy: "terrace",
	})
}

func writeFooter(w io.Writer, meta *format.FileMetaData) error {
	footer, err := thrift.Marshal(protocol, meta)
	if err != nil {
		return pgerr.Internal("encoding a segment's footer: %w", err)
	}
	end := append(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(footer)), footer...)
	end = append(binary.LittleEndian.AppendUint32(end, uint32(len(footer))), magic...)
	_, err = w.Write(end)
	return err
}
