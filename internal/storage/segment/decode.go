package segment

import (
	"bytes"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/storage/parquetio"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// decode returns the rows of a chunk that was written from a column of type t.
func decode(chunk []byte, meta *format.ColumnMetaData, column *parquetio.Node, t types.Type, rows int) (*vector.Vector, error) {
	leaf, isList := column.Leaves[0], column.Shape == parquetio.List
	if t = t.Plain(); isList {
		t = t.Elem()
	}
	spelled := parquetio.Spelled(leaf, t)
	switch {
	case !spelled && leaf.Type.Class() != t.Class(), isList && !column.IsArray(), !isList && column.Shape != parquetio.Scalar:
		return nil, fmt.Errorf("it does not hold type %s", t)
	case leaf.Type.Class() == types.TextClass:
		// As bytes, they are not checked again.
		leaf = leaf.For(types.Of(types.Bytea))
	}
	values, err := readAll(chunk, meta, leaf, rows)
	if err != nil {
		return nil, err
	}
	dense, err := values.Decode()
	if err == nil && spelled {
		dense, err = parseAll(dense, t)
	}
	if err != nil {
		return nil, err
	}
	return values.Rows(column, dense, t.Kind)
}

func readAll(chunk []byte, meta *format.ColumnMetaData, leaf parquetio.Leaf, rows int) (*parquetio.Values, error) {
	r, err := parquetio.NewChunkReader(leaf, nil)
	if err == nil {
		err = r.Open(io.NewSectionReader(bytes.NewReader(chunk), 0, int64(len(chunk))), meta)
	}
	if err != nil {
		return nil, err
	}
	values := r.NewValues()
	if err := r.Read(rows, values); err != nil {
		return nil, err
	}
	return values, r.End()
}

func parseAll(texts *vector.Vector, t types.Type) (*vector.Vector, error) {
	v := vector.New(t.Class(), nil)
	for row := range texts.Len() {
		value, err := types.Parse(texts.Text(row), t, nil)
		if err != nil {
			return nil, fmt.Errorf("it holds an invalid %s", t)
		}
		v.AppendValue(value)
	}
	return v, nil
}
