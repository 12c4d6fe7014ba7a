package function

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var (
	jsonKinds = kinds(types.JSON, types.JSONB)
	jsonb     = textShape(types.JSONB)
	textArray = arrayShape(types.Text)
)

func jsonFunctions() []*Function {
	all := slices.Concat(jsonTests(), jsonEdits(), jsonConstructors(), jsonPathFunctions())
	for _, kind := range jsonKinds {
		all = slices.Concat(all, jsonExtractions(kind), jsonBuilders(kind), jsonSets(kind))
	}
	return all
}

// jsonReader defines a function that parses its first argument, and cannot fail. It is
// not called for a row with a NULL, under which there may be no document.
func jsonReader[R any](name string, args []types.Kind, result shape[R], f func(c *call, doc string) (R, error)) *Function {
	reader := rowwise(name, args, result, func(c *call) (none R, _ error) {
		if c.anyNull(0) {
			return none, errNull
		}
		return f(c, c.text(0))
	}).infallible()
	reader.Parses = true
	return reader
}

// A finder returns the value within doc that the other arguments name, or "".
type finder func(c *call, doc string, isNormal bool) string

func jsonExtractions(kind types.Kind) []*Function {
	byKey := func(c *call, doc string, isNormal bool) string {
		return jsondoc.Member(doc, c.text(1), isNormal)
	}
	all := slices.Concat(
		extractions("->", "->>", kinds(kind, types.Text), byKey),
		extractions("->", "->>", kinds(kind, types.Int4), byIndex),
		extractions("#>", "#>>", kinds(kind, textArray.kind), byPath),
	)
	for _, f := range extractions(kind.Name()+"_extract_path", kind.Name()+"_extract_path_text", kinds(kind, types.Text), bySteps) {
		f.Variadic = true
		all = append(all, f)
	}
	typeOf := func(_ *call, doc string) (string, error) { return jsondoc.KindOf(doc).String(), nil }
	return append(all,
		jsonReader(kind.Name()+"_typeof", kinds(kind), text, typeOf),
		partial(kind.Name()+"_array_length", textShape(kind), integer, jsonArrayLength))
}

// extractions defines the two functions that give what find finds: as JSON, and as text.
func extractions(name, textName string, args []types.Kind, find finder) []*Function {
	isNormal := args[0] == types.JSONB
	asJSON := jsonReader(name, args, textShape(args[0]), func(c *call, doc string) (string, error) {
		if found := find(c, doc, isNormal); found != "" {
			return found, nil
		}
		return "", errNull
	})
	asText := jsonReader(textName, args, text, func(c *call, doc string) (string, error) { return c.jsonText(find(c, doc, isNormal)) })
	if !isNormal {
		asText.CanFail, asText.Finds = true, asJSON
	}
	return []*Function{asJSON, asText}
}

func byIndex(c *call, doc string, isNormal bool) string {
	index := c.args[1].Int(c.row)
	// PostgreSQL holds a scalar jsonb as an array of one element, which shows here.
	if isNormal && jsondoc.KindOf(doc).IsScalar() && (index == 0 || index == -1) {
		return doc
	}
	return jsondoc.Element(doc, int(index))
}

func byPath(c *call, doc string, isNormal bool) string {
	for _, step := range c.array(1).All() {
		if step.IsNull() {
			return ""
		}
		doc = jsondoc.Step(doc, step.Text(), isNormal)
	}
	return jsondoc.Trim(doc)
}

func bySteps(c *call, doc string, isNormal bool) string {
	for _, step := range c.args[1:] {
		doc = jsondoc.Step(doc, step.Text(c.row), isNormal)
	}
	return doc
}

// jsonText returns a string's text, and any other value as it is, but NULL for null or none.
func (c *call) jsonText(value string) (_ string, err error) {
	switch jsondoc.KindOf(value) {
	case jsondoc.Null:
		return "", errNull
	case jsondoc.String:
		if plain, ok := jsondoc.Plain(value); ok {
			return plain, nil
		}
		c.buf, err = jsondoc.AppendUnquoted(c.buf[:0], value)
		return vector.Borrow(c.buf), err
	default:
		return value, nil
	}
}

func jsonArrayLength(doc string) (int64, error) {
	switch jsondoc.KindOf(doc) {
	case jsondoc.Array:
		return int64(jsondoc.Len(doc)), nil
	case jsondoc.Object:
		return 0, badJSON("cannot get array length of a non-array")
	default:
		return 0, badJSON("cannot get array length of a scalar")
	}
}

func badJSON(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}

func jsonTests() []*Function {
	has := jsonReader("?", kinds(types.JSONB, types.Text), boolean, func(c *call, doc string) (bool, error) {
		return jsondoc.Has(doc, c.text(1)), nil
	})
	hasSome := func(name string, all bool) *Function {
		return jsonReader(name, kinds(types.JSONB, textArray.kind), boolean, func(c *call, doc string) (bool, error) {
			for _, key := range c.array(1).All() {
				if c.env.CheckCancel(); !key.IsNull() && jsondoc.Has(doc, key.Text()) != all {
					return !all, nil
				}
			}
			return all, nil
		})
	}
	within, hasAny, hasAll := JSONContains.commuted().named("<@"), hasSome("?|", false), hasSome("?&", true)
	within.Parses = false
	all := []*Function{
		JSONContains, within, has, hasAny, hasAll, JSONContains.named("jsonb_contains"), within.named("jsonb_contained"),
		has.named("jsonb_exists"), hasAny.named("jsonb_exists_any"), hasAll.named("jsonb_exists_all"),
	}
	for _, kind := range kinds(types.Text, types.JSON, types.JSONB) {
		all = append(all, jsonReader("is_json", kinds(kind, types.Text), boolean, isJSON))
	}
	return all
}

// isJSON is IS JSON, whose second argument has the words that follow those two.
func isJSON(c *call, doc string) (bool, error) {
	wanted, unique := strings.CutSuffix(c.text(1), " unique")
	if kind := jsondoc.KindOf(doc); wanted != "value" && wanted != kind.String() && (wanted != "scalar" || !kind.IsScalar()) {
		return false, nil
	}
	if unique {
		return jsondoc.CheckUnique(doc) == nil, nil
	}
	return jsondoc.Check(doc) == nil, nil
}
