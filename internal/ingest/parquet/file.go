// Package parquet reads users' Parquet files as batches of a table's columns, and
// writes results as Parquet. It assumes nothing of a file's contents.
//
// A list of scalars is an array. Any other nested column is jsonb, in which a
// struct or a map is an object, and a scalar is what to_jsonb would make of it.
package parquet

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
)

const (
	// Magic starts and ends a file.
	Magic = parquetio.Magic
	// MediaType names the format in HTTP.
	MediaType = "application/vnd.apache.parquet"

	encryptedMagic = "PARE"
	maxFooterBytes = 128 << 20
)

var errEncrypted = pgerr.Unsupported("encrypted Parquet")

// Column is the name and type of a table's or a result's column.
type Column = plan.ResultColumn

// File is a file whose footer has been read and checked. It is safe for concurrent use.
type File struct {
	data    *io.SectionReader
	columns []*parquetio.Node
	// groups are the row groups that have rows.
	groups []*format.RowGroup
	rows   int64
	arena  *memory.Arena
	footer parquetio.Reserve
}

// Open reads the footer of a file of the given size. That counts against arena until
// it is released, and Infer draws on it.
func Open(file io.ReaderAt, size int64, arena *memory.Arena) (_ *File, err error) {
	defer pgerr.Recover(&err)
	f := &File{data: io.NewSectionReader(file, 0, size), arena: arena}
	meta, err := f.readFooter()
	if err != nil {
		return nil, err
	}
	var chunks int
	if f.columns, chunks, err = parquetio.ParseSchema(meta.Schema); err != nil {
		return nil, err
	}
	for _, column := range f.columns {
		if err := checkNames(column); err != nil {
			return nil, err
		}
	}
	for i := range meta.RowGroups {
		if err := f.addGroup(&meta.RowGroups[i], chunks); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *File) readFooter() (*format.FileMetaData, error) {
	var tail [parquetio.TailBytes]byte
	end := f.data.Size() - int64(len(tail))
	if end >= int64(len(Magic)) {
		if err := parquetio.ReadAt(f.data, tail[:], end); err != nil {
			return nil, err
		}
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	switch magic := string(tail[len(tail)-len(Magic):]); {
	case magic == encryptedMagic:
		return nil, errEncrypted
	case magic != Magic:
		return nil, pgerr.New(pgerr.BadCopyFileFormat, "file is not Parquet, or is cut short")
	case size > end:
		return nil, parquetio.Damaged("its footer is longer than the file")
	case size > maxFooterBytes:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "Parquet footer is larger than %d bytes", maxFooterBytes)
	}
	f.footer.Cover(f.arena, int(size))
	footer := make([]byte, size)
	if err := parquetio.ReadAt(f.data, footer, end-size); err != nil {
		return nil, err
	}
	f.footer.Cover(f.arena, len(footer)+parquetio.FooterBytes(footer))
	meta, err := parquetio.ParseFooter(footer)
	if err == nil && meta.EncryptionAlgorithm.Value != nil {
		return nil, errEncrypted
	}
	return meta, err
}

func checkNames(n *parquetio.Node) error {
	if types.CheckText(n.Name) != nil {
		return parquetio.Damaged("a column's name is not valid text")
	}
	for _, child := range n.Children {
		if err := checkNames(child); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) addGroup(group *format.RowGroup, chunks int) error {
	switch {
	case group.NumRows == 0:
		return nil
	case group.NumRows < 0 || f.rows+group.NumRows < 0 || len(group.Columns) != chunks:
		return parquetio.Damaged("a row group is invalid")
	}
	for i := range group.Columns {
		chunk := &group.Columns[i]
		if chunk.FilePath != "" {
			return pgerr.Unsupported("a Parquet file whose columns are in other files")
		}
		if start := parquetio.Start(&chunk.MetaData); start < int64(len(Magic)) || start >= f.data.Size() {
			return parquetio.Damaged("a column starts outside the file")
		}
	}
	f.groups, f.rows = append(f.groups, group), f.rows+group.NumRows
	return nil
}

// Rows returns the number of rows in the row groups. Some writers get the footer's own total wrong.
func (f *File) Rows() int64 { return f.rows }

// Names returns the names of the columns.
func (f *File) Names() []string {
	names := make([]string, len(f.columns))
	for i, column := range f.columns {
		names[i] = column.Name
	}
	return names
}

// read has r read a step of the leaf whose values v takes.
func (f *File) read(r *parquetio.ChunkReader, s step, v *parquetio.Values) error {
	if s.first {
		// A chunk's stated size is of no use as a limit, since old writers got it wrong.
		meta := &s.group.Columns[v.Leaf().Chunk].MetaData
		start := parquetio.Start(meta)
		if err := r.Open(io.NewSectionReader(f.data, start, f.data.Size()-start), meta); err != nil {
			return err
		}
	}
	if err := r.Read(s.rows, v); err != nil || !s.last {
		return err
	}
	return r.End()
}
