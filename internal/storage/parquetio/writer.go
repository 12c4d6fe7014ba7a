package parquetio

import (
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Field describes a column that is written.
type Field struct {
	// ID is Parquet's field id, or zero for none.
	ID   uint32
	Name string
	Type types.Type
}

// Aim says what is asked of the Parquet types that a file's first row group decides.
type Aim uint8

// The aims.
const (
	// Exact is for a file of one row group that gives back each value as it is held.
	Exact Aim = iota
	// Complete is for a file of one row group that gives equal values to other programs.
	Complete
	// Partial is Complete for a file with more row groups to come.
	Partial
)

// Writer writes a file up to its footer, one row group after another.
type Writer struct {
	// Stamp, if it is set, gives the metadata that go with the bytes of a chunk.
	Stamp func(chunk []byte) []format.KeyValue

	dst     io.Writer
	offset  int64
	layouts []layout
	meta    format.FileMetaData
	chunk   chunkWriter
}

// NewWriter starts a file whose types suit the given columns, which may be empty.
func NewWriter(dst io.Writer, fields []Field, columns []*vector.Vector, aim Aim) (*Writer, error) {
	w := &Writer{dst: dst, offset: int64(len(Magic)), layouts: make([]layout, len(fields))}
	w.meta = format.FileMetaData{
		Version: 2, CreatedBy: "terrace",
		Schema: []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}},
	}
	for i, field := range fields {
		w.layouts[i] = chooseLayout(field, columns[i], aim)
		w.meta.Schema = append(w.meta.Schema, w.layouts[i].schema()...)
	}
	_, err := io.WriteString(dst, Magic)
	return w, err
}

// WriteGroup writes a row group, with one write for each column. A text column
// keeps its dictionary, unused entries included, and gets none otherwise.
func (w *Writer) WriteGroup(columns []*vector.Vector) error {
	group := format.RowGroup{NumRows: int64(columns[0].Len()), FileOffset: w.offset}
	for i := range w.layouts {
		l := &w.layouts[i]
		entries, ok := l.store(columns[i])
		if !ok {
			return pgerr.New(pgerr.FeatureNotSupported, `column "%s" has a value that does not fit the Parquet type of its first rows`, l.Name).
				WithHint("Cast the column to text, or a numeric one to a precision and scale.")
		}
		meta, err := w.chunk.encode(l, entries, w.offset)
		if err != nil {
			return pgerr.Internal(`encoding column "%s": %w`, l.Name, err)
		}
		if w.Stamp != nil {
			meta.KeyValueMetadata = w.Stamp(w.chunk.out)
		}
		if _, err := w.dst.Write(w.chunk.out); err != nil {
			return err
		}
		w.offset += meta.TotalCompressedSize
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
		group.TotalByteSize += meta.TotalUncompressedSize
		group.TotalCompressedSize += meta.TotalCompressedSize
	}
	w.meta.NumRows += group.NumRows
	w.meta.RowGroups = append(w.meta.RowGroups, group)
	return nil
}

// Metadata returns what AppendFooter needs to complete the file.
func (w *Writer) Metadata() *format.FileMetaData { return &w.meta }
