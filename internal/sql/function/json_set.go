package function

import (
	"errors"
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func jsonSets(kind types.Kind) []*Function {
	name, key := kind.Name(), Column{"key", types.Of(types.Text)}
	all := []*Function{
		eachItem(name+"_object_keys", kind, jsondoc.Object, types.Text, func(c *call, item jsondoc.Cursor, out []*vector.Vector) error {
			return c.putItem(out[0], item.Key, types.Text)
		}),
		rowsOf(name+"_to_record", kinds(kind), types.Record, func(c *call, out []*vector.Vector) error {
			return c.putRecord(out, c.text(0), name+"_to_record")
		}).defined(),
		eachItem(name+"_to_recordset", kind, jsondoc.Array, types.Record, func(c *call, item jsondoc.Cursor, out []*vector.Vector) error {
			return c.putRecord(out, item.Value, "populate_composite")
		}).defined(),
	}
	for suffix, as := range map[string]types.Kind{"": kind, "_text": types.Text} {
		value := Column{"value", types.Of(as)}
		element := func(c *call, item jsondoc.Cursor, out []*vector.Vector) error {
			return c.putItem(out[0], item.Value, as)
		}
		member := func(c *call, item jsondoc.Cursor, out []*vector.Vector) error {
			if err := c.putItem(out[0], item.Key, types.Text); err != nil {
				return err
			}
			return element(c, item, out[1:])
		}
		all = append(all,
			eachItem(name+"_array_elements"+suffix, kind, jsondoc.Array, as, element).yielding(value),
			eachItem(name+"_each"+suffix, kind, jsondoc.Object, types.Record, member).yielding(key, value))
	}
	return all
}

// eachItem defines a function with a row for each item of an array, or of an object.
func eachItem(
	name string, arg types.Kind, of jsondoc.Kind, result types.Kind, put func(*call, jsondoc.Cursor, []*vector.Vector) error,
) *Function {
	return rowsOf(name, kinds(arg), result, func(c *call, out []*vector.Vector) (err error) {
		if err := needKind(c.text(0), of, name); err != nil {
			return err
		}
		for item := jsondoc.Items(c.text(0)); err == nil && item.Next(); {
			c.spend(stepsPerLookup + len(item.Value))
			err = put(c, item, out)
		}
		return err
	})
}

func needKind(value string, wanted jsondoc.Kind, name string) error {
	switch kind := jsondoc.KindOf(value); {
	case kind == wanted:
		return nil
	case kind.IsScalar():
		return badJSON("cannot call %s on a scalar", name)
	default:
		return badJSON("cannot call %s on an %s", name, kind)
	}
}

// putItem appends a value to out, as JSON or as text.
func (c *call) putItem(out *vector.Vector, value string, as types.Kind) (err error) {
	if as == types.Text {
		value, err = c.jsonText(value)
	}
	if out.AppendText(value); errors.Is(err, errNull) {
		out.SetNull(out.Len() - 1)
		return nil
	}
	return err
}

// putRecord appends a row with the members of an object that are named as its columns.
func (c *call) putRecord(out []*vector.Vector, object, name string) error {
	if err := needKind(object, jsondoc.Object, name); err != nil {
		return err
	}
	for i, column := range c.columns {
		value, err := c.fromJSON(jsondoc.Member(object, column.Name, c.argTypes[0].Kind == types.JSONB), column.Type)
		if err != nil {
			return err
		}
		out[i].AppendValue(value)
	}
	return nil
}

// fromJSON reads a value as a type, by way of that type's text form.
func (c *call) fromJSON(value string, t types.Type) (_ types.Value, err error) {
	switch kind := jsondoc.KindOf(value); {
	case kind == jsondoc.Null:
		return types.Value{}, nil
	case t.Kind == types.JSON || t.Kind == types.JSONB:
	case kind == jsondoc.String || !t.Kind.IsArray():
		value, err = c.jsonText(value)
	case kind == jsondoc.Array:
		var literal []byte
		literal, err = AppendArrayLiteral(nil, value, t.Elem().Kind)
		value = vector.Borrow(literal)
	default:
		err = pgerr.New(pgerr.InvalidTextRepresentation, "expected JSON array")
	}
	if err != nil {
		return types.Value{}, err
	}
	return types.ParseAt(value, t, c.env.Zone, c.env.Now)
}

// AppendArrayLiteral appends a checked JSON array in the text form of an SQL array.
func AppendArrayLiteral(dst []byte, array string, elem types.Kind) ([]byte, error) {
	return appendArrayLiteral(dst, array, elem, 1)
}

func appendArrayLiteral(dst []byte, array string, elem types.Kind, dims int) (_ []byte, err error) {
	dst = append(dst, '{')
	for item := jsondoc.Items(array); err == nil && item.Next(); {
		dst = jsondoc.AppendComma(dst)
		switch value, kind := item.Value, jsondoc.KindOf(item.Value); {
		case kind == jsondoc.Null:
			dst = append(dst, "NULL"...)
		case kind == jsondoc.Array && dims <= types.MaxDims:
			dst, err = appendArrayLiteral(dst, value, elem, dims+1)
		case kind == jsondoc.String && elem != types.JSON && elem != types.JSONB:
			var room [64]byte
			var text []byte
			text, err = jsondoc.AppendUnquoted(room[:0], value)
			dst = appendQuotedElement(dst, vector.Borrow(text))
		default:
			dst = appendQuotedElement(dst, value)
		}
	}
	return append(dst, '}'), err
}

func appendQuotedElement(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		if text[i] == '"' || text[i] == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, text[i])
	}
	return append(dst, '"')
}
