package function

import (
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

var errNullKey = pgerr.New(pgerr.NullValueNotAllowed, "null value not allowed for object key")

func jsonBuilders(kind types.Kind) []*Function {
	name := kind.Name()
	all := []*Function{
		writingJSON("to_"+name, kinds(types.AnyElement), kind, func(c *call, dst []byte) ([]byte, error) {
			return c.appendArg(dst, 0)
		}).stable(),
		writingJSON(name+"_object", kinds(textArray.kind), kind, objectOfPairs),
		writingJSON(name+"_object", kinds(textArray.kind, textArray.kind), kind, objectOfLists),
	}
	for _, args := range [][]types.Kind{nil, {types.Unknown}} {
		for _, f := range []*Function{
			writingJSON(name+"_build_array", args, kind, buildArray),
			writingJSON(name+"_build_object", args, kind, buildObject),
		} {
			f.Variadic, f.SeesNulls = args != nil, true
			all = append(all, f.stable())
		}
	}
	return all
}

func jsonConstructors() (all []*Function) {
	write := func(c *call, dst []byte) ([]byte, error) {
		separator := ","
		if c.flag(1, false) {
			separator = ",\n "
		}
		return appendComposite(dst, c.text(0), c.argTypes[0], c.env.Zone, separator), nil
	}
	for _, flag := range [][]types.Kind{nil, {types.Bool}} {
		all = append(all,
			writingJSON("array_to_json", append(kinds(types.AnyArray), flag...), types.JSON, write).stable(),
			writingJSON("row_to_json", append(kinds(types.Record), flag...), types.JSON, write).stable())
	}
	return all
}

func (c *call) appendArg(dst []byte, arg int) ([]byte, error) {
	if dst = AppendJSON(dst, c.args[arg].Borrowed(c.row), c.argTypes[arg], c.env.Zone); len(dst) > maxTextBytes {
		return dst, errTextTooLong
	}
	return dst, nil
}

func buildArray(c *call, dst []byte) (_ []byte, err error) {
	dst = append(dst, '[')
	for i := 0; i < len(c.args) && err == nil; i++ {
		dst, err = c.appendArg(jsondoc.AppendComma(dst), i)
	}
	return append(dst, ']'), err
}

func buildObject(c *call, dst []byte) (_ []byte, err error) {
	if len(c.args)%2 != 0 {
		return dst, badJSON("argument list must have even number of elements").
			WithHint("The arguments of %s_build_object() must consist of alternating keys and values.", c.resultType)
	}
	dst = append(dst, '{')
	for i := 0; i < len(c.args) && err == nil; i += 2 {
		switch key := c.args[i].Borrowed(c.row); {
		case key.IsNull() && c.resultType.Kind == types.JSONB:
			return dst, badJSON("argument %d: key must not be null", i+1)
		case key.IsNull():
			return dst, errNullKey
		default:
			if dst, err = appendKey(jsondoc.AppendComma(dst), key, c.argTypes[i], c.env.Zone); err == nil {
				dst, err = c.appendArg(dst, i+1)
			}
		}
	}
	return append(dst, '}'), err
}

func objectOfPairs(c *call, dst []byte) ([]byte, error) {
	switch pairs := c.array(0); {
	case pairs.Dims() > 2:
		return dst, errJSONSubscripts
	case pairs.Dims() == 2 && pairs.Dim(1).Len != 2:
		return dst, pgerr.New(pgerr.ArraySubscriptError, "array must have two columns")
	case pairs.Len()%2 != 0:
		return dst, pgerr.New(pgerr.ArraySubscriptError, "array must have even number of elements")
	default:
		return appendMembers(dst, &pairs, &pairs)
	}
}

func objectOfLists(c *call, dst []byte) ([]byte, error) {
	switch keys, values := c.array(0), c.array(1); {
	case keys.Dims() > 1 || keys.Dims() != values.Dims():
		return dst, errJSONSubscripts
	case keys.Len() != values.Len():
		return dst, pgerr.New(pgerr.ArraySubscriptError, "mismatched array dimensions")
	default:
		return appendMembers(dst, &keys, &values)
	}
}

// appendMembers appends an object, taking a key and a value in turn.
func appendMembers(dst []byte, keys, values *types.Array) ([]byte, error) {
	dst = append(dst, '{')
	for key, ok := keys.Next(); ok; key, ok = keys.Next() {
		if key.IsNull() {
			return dst, errNullKey
		}
		value, _ := values.Next()
		dst = append(jsondoc.AppendString(jsondoc.AppendComma(dst), key.Text()), " : "...)
		dst = AppendJSON(dst, value, types.Of(types.Text), nil)
	}
	return append(dst, '}'), nil
}
