package ingest

import (
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// jsonStyle is how a text form stands in an array.
type jsonStyle uint8

const (
	escaped jsonStyle = iota
	// quoted is for forms that never need an escape.
	quoted
	bare
	bareIfFinite
	boolean
)

func jsonStyleOf(t types.Type) jsonStyle {
	switch {
	case t.Class() == types.TextClass:
		return escaped
	case t.Class() == types.FloatClass:
		return bareIfFinite
	case t.Kind == types.Bool:
		return boolean
	case t.Kind.IsInteger():
		return bare
	}
	return quoted
}

// AppendJSON appends a loaded row as an array. Booleans, integers and finite
// floats are bare. All else is a string, a numeric too, so that no reader rounds it.
func (e *Encoder) AppendJSON(dst []byte, row int) ([]byte, error) {
	limit := len(dst) + MaxRow
	dst = append(dst, '[')
	for i := range e.columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch c := &e.columns[i]; {
		case c.isNull(row):
			dst = append(dst, "null"...)
		case c.json == escaped:
			dst = jsondoc.AppendString(dst, e.value(c, row))
		case c.json == boolean:
			dst = strconv.AppendBool(dst, e.value(c, row) == "t")
		case c.json == bare, c.json == bareIfFinite && endsInDigit(e.value(c, row)):
			dst = appendEncoded(dst, e.encoded(c, row))
		default:
			dst = append(appendEncoded(append(dst, '"'), e.encoded(c, row)), '"')
		}
		if len(dst) > limit {
			return nil, errLongRow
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
