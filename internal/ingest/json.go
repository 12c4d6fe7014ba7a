package ingest

import (
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// AppendJSON appends a loaded row as an array. Booleans, integers and finite
// floats are bare. All else is a string, a numeric too, so that no reader rounds it.
func (e *Encoder) AppendJSON(dst []byte, row int) ([]byte, error) {
	limit := len(dst) + MaxRow
	dst = append(dst, '[')
	for i := range e.columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		c := &e.columns[i]
		if c.isNull(row) {
			dst = append(dst, "null"...)
			continue
		}
		switch value, kind := e.value(c, row), c.t.Kind; {
		case len(dst)+len(value) > limit:
			return nil, errLongRow
		case kind == types.Bool:
			dst = strconv.AppendBool(dst, value == "t")
		case kind.IsInteger(), (kind == types.Float4 || kind == types.Float8) && endsInDigit(value):
			dst = append(dst, value...)
		default:
			dst = jsondoc.AppendString(dst, value)
		}
	}
	return append(dst, ']'), nil
}

func endsInDigit(number string) bool { return number[len(number)-1] <= '9' }

// appendObject appends a row as an object, with no line end inside it.
func (f *Format) appendObject(dst []byte, batch *vector.Batch, row int, zone *time.Location) ([]byte, error) {
	limit := len(dst) + MaxRow
	dst = append(dst, '{')
	for i, column := range f.columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(jsondoc.AppendString(dst, column.Name), ':')
		start := len(dst)
		if dst = function.AppendJSON(dst, batch.Columns[i].Value(row), column.Type, zone); len(dst) > limit {
			return nil, errLongRow
		}
		for j := start; column.Type.Kind.Elem() == types.JSON && j < len(dst); j++ {
			if isNewline(dst[j]) {
				dst[j] = ' '
			}
		}
	}
	return append(dst, '}'), nil
}
