package function

import (
	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// This file has the functions with which the optimizer takes a call on a document apart,
// into what a scan can keep and what is left to do.

var (
	// JSONContains is the operator @> of jsonb.
	JSONContains = jsonReader("@>", kinds(types.JSONB, types.JSONB), boolean, func(c *call, doc string) (bool, error) {
		return c.job().Contains(doc, c.text(1)), nil
	})
	// JSONPick gives what a pattern with some JSONOutline looks at in a jsonb.
	JSONPick = jsonReader("jsonb_pick", kinds(types.JSONB, types.JSONB), jsonb, func(c *call, doc string) (string, error) {
		return c.picked(doc, c.text(1)), nil
	})
	// JSONOutline gives the keys of a pattern.
	JSONOutline = jsonReader("jsonb_outline", kinds(types.JSONB), jsonb, func(c *call, pattern string) (string, error) {
		c.buf = jsondoc.AppendOutline(c.buf[:0], pattern)
		return vector.Borrow(c.buf), nil
	})
	// JSONFloor bounds from below the bytes of every pick that contains a pattern.
	JSONFloor = pickBound("jsonb_floor", " ")
	// JSONCeiling bounds them from above.
	JSONCeiling = pickBound("jsonb_ceiling", "~")
	// JSONText gives a json as ->> does.
	JSONText = unary("json_text", textShape(types.JSON), text, (*call).jsonText)
)

func (c *call) picked(doc, outline string) string {
	c.buf = jsondoc.AppendPicked(c.buf[:0], doc, outline)
	return vector.Borrow(c.buf)
}

func pickBound(name, loose string) *Function {
	return jsonReader(name, kinds(types.JSONB), text, func(c *call, pattern string) (string, error) {
		if !jsondoc.IsExact(pattern) {
			return loose, nil
		}
		return c.picked(pattern, pattern), nil
	})
}

// LenientCasts has, by their results, casts of a document's text that give NULL where
// the true ones fail.
var LenientCasts = func() map[types.Kind]*Function {
	casts := map[types.Kind]*Function{}
	for _, kind := range kinds(types.Bool, types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8) {
		casts[kind] = jsonReader(kind.Name()+"_or_null", kinds(types.Text), valueShape(kind), func(_ *call, s string) (types.Value, error) {
			if value, err := types.Parse(s, types.Of(kind), nil); err == nil {
				return value, nil
			}
			return types.Value{}, errNull
		})
	}
	return casts
}()

func derivingFunctions() []*Function {
	all := []*Function{JSONPick, JSONOutline, JSONFloor, JSONCeiling, JSONText}
	for _, f := range LenientCasts {
		all = append(all, f)
	}
	return all
}
