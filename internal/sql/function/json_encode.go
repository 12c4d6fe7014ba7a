package function

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/types"
)

// AppendJSON appends a value as to_json shows it.
func AppendJSON(dst []byte, v types.Value, t types.Type, zone *time.Location) []byte {
	switch {
	case v.IsNull():
		return append(dst, "null"...)
	case t.Kind == types.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case t.Kind == types.JSON || t.Kind == types.JSONB:
		return append(dst, v.Text()...)
	case isComposite(t):
		return appendComposite(dst, v.Text(), t, zone, ",")
	case t.Kind.IsInteger(), t.Class() == types.FloatClass && finite(v.Float()), t.Kind == types.Numeric && v.Decimal().IsFinite():
		return types.AppendText(dst, v, t, zone)
	}
	return appendAsString(dst, v, t, zone)
}

func isComposite(t types.Type) bool { return t.Kind.IsArray() || t.Kind == types.Record }

// appendAsString appends a scalar as a JSON string. Timestamps follow ISO 8601.
func appendAsString(dst []byte, v types.Value, t types.Type, zone *time.Location) []byte {
	start := len(dst)
	if t.Kind == types.Bool {
		dst = strconv.AppendBool(dst, v.Bool())
	} else {
		dst = types.AppendText(dst, v, t, zone)
	}
	if space := bytes.IndexByte(dst[start:], ' '); space > 0 && (t.Kind == types.Timestamp || t.Kind == types.TimestampTZ) {
		dst[start+space] = 'T'
		if end := len(bytes.TrimSuffix(dst, []byte(" BC"))); t.Kind == types.TimestampTZ && dst[end-len(":00")] != ':' {
			dst = slices.Insert(dst, end, ':', '0', '0')
		}
	}
	end := len(dst)
	dst = jsondoc.AppendString(dst, dst[start:end])
	return append(dst[:start], dst[end:]...)
}

// appendComposite appends an array or a record, with a separator between its outermost items.
func appendComposite(dst []byte, s string, t types.Type, zone *time.Location, separator string) []byte {
	if t.Kind != types.Record {
		a := types.ReadArray(s, t.Kind.Elem())
		return appendDimension(dst, &a, 0, t.Elem(), zone, separator)
	}
	dst = append(dst, '{')
	for i, field := range types.RecordFields(s) {
		if i > 0 {
			dst = append(dst, separator...)
		}
		dst = AppendJSON(append(jsondoc.AppendString(dst, field.Name), ':'), field.Value, field.Type, zone)
	}
	return append(dst, '}')
}

// appendDimension takes the elements of one dimension off a.
func appendDimension(dst []byte, a *types.Array, dim int, elem types.Type, zone *time.Location, separator string) []byte {
	dst = append(dst, '[')
	for i := 0; dim < a.Dims() && i < a.Dim(dim).Len; i++ {
		if i > 0 {
			dst = append(dst, separator...)
		}
		if dim+1 < a.Dims() {
			dst = appendDimension(dst, a, dim+1, elem, zone, ",")
		} else {
			v, _ := a.Next()
			dst = AppendJSON(dst, v, elem, zone)
		}
	}
	return append(dst, ']')
}

// appendKey appends a value that is not NULL as an object's key, and a colon.
func appendKey(dst []byte, v types.Value, t types.Type, zone *time.Location) ([]byte, error) {
	if isComposite(t) || t.Kind == types.JSON || t.Kind == types.JSONB {
		return dst, badJSON("key value must be scalar, not array, composite, or json")
	}
	return append(appendAsString(dst, v, t, zone), " : "...), nil
}
