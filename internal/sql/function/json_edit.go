package function

import (
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A jsonWriter appends the JSON text of a call's result.
type jsonWriter func(c *call, dst []byte) ([]byte, error)

// writingJSON defines a function whose result, a json or a jsonb, write makes.
func writingJSON(name string, args []types.Kind, result types.Kind, write jsonWriter) *Function {
	return rowwise(name, args, textShape(result), func(c *call) (_ string, err error) {
		if c.buf, err = write(c, c.buf[:0]); err != nil {
			return "", err
		}
		return c.builtJSON(result)
	})
}

// builtJSON returns the text in c.buf as a value of a kind.
func (c *call) builtJSON(kind types.Kind) (_ string, err error) {
	built := vector.Borrow(c.buf)
	if err := jsondoc.CheckLimits(built); err != nil || kind == types.JSON {
		return built, err
	}
	c.buf, err = c.job().AppendNormal(c.buf, built)
	return vector.Borrow(c.buf[len(built):]), err
}

func (c *call) normalJSON(doc string) (_ string, err error) {
	c.buf, err = c.job().AppendNormal(c.buf[:0], doc)
	return vector.Borrow(c.buf), err
}

// flag returns a boolean argument that may be left out.
func (c *call) flag(arg int, otherwise bool) bool {
	if arg < len(c.args) {
		return c.args[arg].Int(c.row) != 0
	}
	return otherwise
}

func jsonEdits() []*Function {
	edit := func(name string, write jsonWriter, args ...types.Kind) *Function {
		return writingJSON(name, append(kinds(types.JSONB), args...), types.JSONB, write)
	}
	concat := edit("||", func(c *call, dst []byte) ([]byte, error) {
		return jsondoc.AppendConcat(dst, c.text(0), c.text(1)), nil
	}, types.JSONB)
	deletePath := edit("#-", func(c *call, dst []byte) ([]byte, error) { return c.editPath(dst, jsondoc.Delete, "") }, textArray.kind)
	all := []*Function{
		concat, concat.named("jsonb_concat"), deletePath, deletePath.named("jsonb_delete_path"),
		edit("-", func(c *call, dst []byte) ([]byte, error) {
			return jsondoc.AppendWithout(dst, c.text(0), []string{c.text(1)})
		}, types.Text),
		edit("-", deleteKeys, textArray.kind),
		edit("-", func(c *call, dst []byte) ([]byte, error) {
			return jsondoc.AppendWithoutElement(dst, c.text(0), int(c.args[1].Int(c.row)))
		}, types.Int4),
		unary("jsonb_pretty", jsonb, text, func(c *call, doc string) (_ string, err error) {
			c.buf, err = jsondoc.AppendPretty(c.buf[:0], doc)
			return vector.Borrow(c.buf), err
		}),
	}
	args := kinds(textArray.kind, types.JSONB, types.Bool, types.Text)
	for n := 2; n <= len(args); n++ {
		lax := edit("jsonb_set_lax", setPathLax, args[:n]...)
		lax.SeesNulls = true
		if all = append(all, lax); n < len(args) {
			all = append(all, edit("jsonb_set", setPath, args[:n]...), edit("jsonb_insert", insertAtPath, args[:n]...))
		}
	}
	for _, kind := range jsonKinds {
		strip := func(c *call, dst []byte) ([]byte, error) {
			return c.job().AppendWithoutNulls(dst, c.text(0), c.flag(1, false))
		}
		name := kind.Name() + "_strip_nulls"
		all = append(all, writingJSON(name, kinds(kind), kind, strip), writingJSON(name, kinds(kind, types.Bool), kind, strip))
	}
	return all
}

// listed returns the second argument, which is a list.
func (c *call) listed() (types.Array, error) {
	if list := c.array(1); list.Dims() <= 1 {
		return list, nil
	}
	return types.Array{}, errJSONSubscripts
}

var errJSONSubscripts = pgerr.New(pgerr.ArraySubscriptError, "wrong number of array subscripts")

func deleteKeys(c *call, dst []byte) ([]byte, error) {
	list, err := c.listed()
	if err != nil {
		return dst, err
	}
	keys := make([]string, 0, 16)
	for _, key := range list.All() {
		if !key.IsNull() {
			keys = append(keys, key.Text())
		}
	}
	return jsondoc.AppendWithout(dst, c.text(0), keys)
}

// editPath edits the first argument at the path that is the second.
func (c *call) editPath(dst []byte, action jsondoc.Action, item string) ([]byte, error) {
	list, err := c.listed()
	if err != nil {
		return dst, err
	}
	edit := jsondoc.Edit{Action: action, Item: item, Path: c.steps[:0]}
	for _, step := range list.All() {
		if edit.EndsInNull = step.IsNull(); edit.EndsInNull {
			break
		}
		edit.Path = append(edit.Path, step.Text())
	}
	c.steps = edit.Path
	return edit.Append(dst, c.text(0))
}

func (c *call) setAction() jsondoc.Action {
	if c.flag(3, true) {
		return jsondoc.Set
	}
	return jsondoc.Replace
}

func setPath(c *call, dst []byte) ([]byte, error) { return c.editPath(dst, c.setAction(), c.text(2)) }

func insertAtPath(c *call, dst []byte) ([]byte, error) {
	if c.flag(3, false) {
		return c.editPath(dst, jsondoc.InsertAfter, c.text(2))
	}
	return c.editPath(dst, jsondoc.InsertBefore, c.text(2))
}

func setPathLax(c *call, dst []byte) ([]byte, error) {
	isNull := func(arg int) bool { return arg < len(c.args) && c.args[arg].IsNull(c.row) }
	treatment := "use_json_null"
	switch {
	case isNull(0) || isNull(1) || isNull(3):
		return dst, errNull
	case isNull(4):
		treatment = ""
	case !isNull(2):
		return setPath(c, dst)
	case len(c.args) > 4:
		treatment = c.text(4)
	}
	switch treatment {
	case "use_json_null":
		return c.editPath(dst, c.setAction(), "null")
	case "delete_key":
		return c.editPath(dst, jsondoc.Delete, "")
	case "return_target":
		return append(dst, c.text(0)...), nil
	case "raise_exception":
		return dst, pgerr.New(pgerr.NullValueNotAllowed, "JSON value must not be null")
	}
	return dst, badJSON(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
}

// JSONAssign gives a jsonb after an assignment to subscripts of it. It takes the jsonb,
// the subscripts, and the value assigned.
var JSONAssign = func() *Function {
	f := writingJSON("jsonb_assign", kinds(types.JSONB, textArray.kind, types.JSONB), types.JSONB, func(c *call, dst []byte) ([]byte, error) {
		for _, step := range c.array(1).All() {
			if step.IsNull() {
				return dst, pgerr.New(pgerr.NullValueNotAllowed, "jsonb subscript in assignment must not be null")
			}
		}
		if c.args[2].IsNull(c.row) {
			return c.editPath(dst, jsondoc.Assign, "null")
		}
		return c.editPath(dst, jsondoc.Assign, c.text(2))
	})
	f.SeesNulls = true
	return f
}()
