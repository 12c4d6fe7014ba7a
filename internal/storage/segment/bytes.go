package segment

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// isSpelledOut reports whether a kind is stored as its text form, since only
// Terrace reads the form in which it is held.
func isSpelledOut(kind types.Kind) bool {
	return kind.IsArray() && !kind.Elem().IsReg()
}

// bytesToParquet is toParquet for the types of TextClass.
func bytesToParquet(v *vector.Vector, t types.Type) (format.SchemaElement, *vector.Vector) {
	if held := v; isSpelledOut(t.Kind) {
		v = byteStrings(held.Len(), func(dst []byte, row int) []byte { return types.AppendBytes(dst, held.Text(row), t.Plain(), nil) })
	}
	switch {
	case t.Kind == types.UUID:
		element := fixed(types.UUIDBytes)
		element.LogicalType.Value = &format.UUIDType{}
		return element, v
	case t.Kind == types.JSON || t.Kind == types.JSONB:
		return annotated(plain(format.ByteArray), &format.JsonType{}, deprecated.Json), v
	case t.Kind.HeldAsText() || isSpelledOut(t.Kind):
		return textElement(), v
	}
	return plain(format.ByteArray), v
}

func bytesFromParquet(stored *vector.Vector, element *format.SchemaElement, t types.Type) (*vector.Vector, error) {
	v := vector.New(types.TextClass, nil)
	for row := range stored.Len() {
		value, err := types.Parse(stored.Text(row), t.Plain(), nil)
		if err != nil {
			return nil, damaged("column %d holds an invalid %s", element.FieldID, t)
		}
		v.AppendValue(value)
	}
	return v, nil
}
