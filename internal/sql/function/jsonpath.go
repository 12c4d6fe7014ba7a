package function

import (
	"errors"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/jsonpath"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func jsonPathFunctions() []*Function {
	args := kinds(types.JSONB, types.JSONPath, types.JSONB, types.Bool)
	all := []*Function{
		rowwise("@?", args[:2], boolean, func(c *call) (bool, error) { return pathExists(c, true) }),
		rowwise("@@", args[:2], boolean, func(c *call) (bool, error) { return pathMatch(c, true) }),
	}
	for n := 2; n <= len(args); n++ {
		all = append(all,
			rowwise("jsonb_path_exists", args[:n], boolean, func(c *call) (bool, error) { return pathExists(c, c.flag(3, false)) }),
			rowwise("jsonb_path_match", args[:n], boolean, func(c *call) (bool, error) { return pathMatch(c, c.flag(3, false)) }),
			rowwise("jsonb_path_query_first", args[:n], jsonb, pathQueryFirst),
			rowwise("jsonb_path_query_array", args[:n], jsonb, pathQueryArray),
			rowsOf("jsonb_path_query", args[:n], types.JSONB, pathQuery))
	}
	// The parser gives these their options as words, and what to give for no item and on an error.
	args = append(args[:3:3], types.Text, types.AnyElement, types.AnyElement)
	for name, find := range map[string]func(*call) (types.Value, error){"json_exists": sqlExists, "json_value": sqlValue, "json_query": sqlQuery} {
		f := rowwise(name, args, valueShape(types.AnyElement), func(c *call) (types.Value, error) { return c.withFallback(find) })
		f.SeesNulls = true
		which := rowwise(fallbackPrefix+name, args, integer, func(c *call) (int64, error) {
			_, fallback, err := c.attempt(find)
			return int64(fallback), err
		})
		which.Family = Unlisted
		all = append(all, f.stable(), which.seeingNulls().stable())
	}
	return all
}

// walker returns the call site's, set for a document, a path and perhaps variables.
func (c *call) walker() (_ *pathWalker, err error) {
	if c.paths == nil || c.paths.source != c.text(1) {
		w := &pathWalker{c: c, source: strings.Clone(c.text(1))}
		if w.path, err = jsonpath.Parse(w.source); err != nil {
			return nil, err
		}
		c.paths = w
	}
	w := c.paths
	w.root, w.vars, w.lenient, w.items = c.text(0), c.text(2), !w.path.Strict, w.items[:0]
	if w.vars != "" && jsondoc.KindOf(w.vars) != jsondoc.Object {
		return nil, badJSON(`"vars" argument is not an object`)
	}
	return w, nil
}

func (c *call) pathItems(silent bool) ([]string, error) {
	w, err := c.walker()
	if err != nil {
		return nil, err
	}
	items, err := w.push(w.path.Root, false)
	if silent && isPathError(err) {
		err = nil
	}
	return items, err
}

func pathExists(c *call, silent bool) (bool, error) {
	w, err := c.walker()
	if err != nil {
		return false, err
	}
	found, err := w.exists(w.path.Root)
	if silent && isPathError(err) {
		err = errNull
	}
	return found, err
}

func pathMatch(c *call, silent bool) (bool, error) {
	switch items, err := c.pathItems(silent); {
	case err != nil:
		return false, err
	case len(items) == 1 && jsondoc.KindOf(items[0]) == jsondoc.Boolean:
		return items[0] == "true", nil
	case silent || len(items) == 1 && items[0] == "null":
		return false, errNull
	}
	return false, pgerr.New(pgerr.SingletonSQLJSONItemRequired, "single boolean result is expected")
}

func pathQueryFirst(c *call) (string, error) {
	items, err := c.pathItems(c.flag(3, false))
	if err != nil {
		return "", err
	} else if len(items) == 0 {
		return "", errNull
	}
	return items[0], nil
}

func pathQueryArray(c *call) (string, error) {
	items, err := c.pathItems(c.flag(3, false))
	if err != nil {
		return "", err
	}
	return c.wrapped(items)
}

func (c *call) wrapped(items []string) (string, error) {
	c.buf = append(c.buf[:0], '[')
	for i := 0; i < len(items) && len(c.buf) <= jsondoc.MaxBytes; i++ {
		c.buf = append(jsondoc.AppendComma(c.buf), items[i]...)
	}
	c.buf = append(c.buf, ']')
	return vector.Borrow(c.buf), jsondoc.CheckLimits(vector.Borrow(c.buf))
}

func pathQuery(c *call, out []*vector.Vector) error {
	items, err := c.pathItems(c.flag(3, false))
	for _, item := range items {
		out[0].AppendText(item)
	}
	return err
}

// The places of the arguments of JSON_EXISTS, JSON_VALUE and JSON_QUERY.
const (
	sqlOptions = iota + 3
	sqlOnEmpty
	sqlOnError
)

func (c *call) hasOption(option string) bool { return strings.Contains(c.text(sqlOptions), option) }

var errNoItem = pgerr.New(pgerr.NoSQLJSONItem, "no SQL/JSON item found for specified path")

const fallbackPrefix = "fallback of "

// FallbackOf names the function that takes the arguments of JSON_VALUE or JSON_QUERY, and
// gives the place of the one that ON EMPTY or ON ERROR makes the result, or else zero.
func FallbackOf(name string) string { return fallbackPrefix + name }

// attempt returns what find does, or else the place of the argument to give instead.
func (c *call) attempt(find func(*call) (types.Value, error)) (_ types.Value, fallback int, _ error) {
	if slices.ContainsFunc(c.args[:sqlOnEmpty], func(arg *vector.Vector) bool { return arg.IsNull(c.row) }) {
		return types.Value{}, 0, nil
	}
	switch value, err := find(c); {
	case errors.Is(err, errNoItem) && !c.hasOption("error_on_empty"):
		return types.Value{}, sqlOnEmpty, nil
	case !errors.Is(err, errNoItem) && isPathError(err) && !c.hasOption("error_on_error"):
		return types.Value{}, sqlOnError, nil
	default:
		return value, 0, err
	}
}

// withFallback applies ON EMPTY and ON ERROR.
func (c *call) withFallback(find func(*call) (types.Value, error)) (types.Value, error) {
	value, fallback, err := c.attempt(find)
	if fallback != 0 {
		value = c.args[fallback].Borrowed(c.row)
	}
	return value, err
}

func sqlExists(c *call) (types.Value, error) {
	found, err := pathExists(c, false)
	return types.BoolValue(found), err
}

func sqlValue(c *call) (types.Value, error) {
	items, err := c.pathItems(false)
	switch t := c.argTypes[sqlOnError]; {
	case err != nil:
		return types.Value{}, err
	case len(items) == 0:
		return types.Value{}, errNoItem
	case len(items) > 1:
		return types.Value{}, pgerr.New(pgerr.MoreThanOneSQLJSONItem, "JSON path expression in JSON_VALUE must return single scalar item")
	case !jsondoc.KindOf(items[0]).IsScalar():
		return types.Value{}, pgerr.New(pgerr.SQLJSONScalarRequired, "JSON path expression in JSON_VALUE must return single scalar item")
	case jsondoc.KindOf(items[0]) == jsondoc.Boolean && t.Kind.IsString():
		return c.fromJSON(`"`+items[0][:1]+`"`, t)
	default:
		return c.fromJSON(items[0], t)
	}
}

func sqlQuery(c *call) (types.Value, error) {
	items, err := c.pathItems(false)
	var item string
	switch {
	case err != nil:
	case len(items) == 0:
		err = errNoItem
	case c.hasOption("unconditional") || len(items) > 1 && c.hasOption("conditional"):
		item, err = c.wrapped(items)
		item = strings.Clone(item)
	case len(items) > 1:
		err = pgerr.New(pgerr.MoreThanOneSQLJSONItem, "JSON path expression in JSON_QUERY must return single item when no wrapper is requested")
	default:
		item = items[0]
	}
	switch t, kind := c.argTypes[sqlOnError], jsondoc.KindOf(item); {
	case err != nil:
		return types.Value{}, err
	case kind == jsondoc.String && c.hasOption("omit"):
		item = unquoted(item)
		fallthrough
	case !t.Kind.IsArray():
		return types.ParseAt(item, t, c.env.Zone, c.env.Now)
	default:
		return c.fromJSON(item, t)
	}
}
