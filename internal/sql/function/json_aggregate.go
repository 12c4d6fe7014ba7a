package function

import (
	"slices"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// jsonFold is one of the aggregates that collect an array or an object.
type jsonFold struct {
	isObject bool
	// strict leaves out NULL values, and unique refuses a key that comes twice.
	strict, unique bool
}

func jsonAggregates() (all []*Function) {
	for suffix, fold := range map[string]jsonFold{
		"_agg":                      {},
		"_agg_strict":               {strict: true},
		"_object_agg":               {isObject: true},
		"_object_agg_strict":        {isObject: true, strict: true},
		"_object_agg_unique":        {isObject: true, unique: true},
		"_object_agg_unique_strict": {isObject: true, unique: true, strict: true},
	} {
		args := kinds(types.AnyElement)
		if fold.isObject {
			args = kinds(types.Unknown, types.Unknown)
		}
		for _, kind := range jsonKinds {
			f := folding(kind.Name()+suffix, kind, args, fold.new)
			f.SeesNulls = true
			all = append(all, f)
		}
	}
	return all
}

func (f jsonFold) new(args []types.Type, result types.Type) Fold {
	c := &call{argTypes: slices.Clone(args), resultType: result}
	fold := eachRange(func(in *Sets, i int, out *vector.Vector) error {
		value, err := f.collect(c, in.Ranges[i].From, in.Ranges[i].To)
		out.AppendText(value)
		return err
	})
	return func(env *Env, in *Sets, out *vector.Vector) error {
		c.env, c.args, c.buf = env, in.Args, nil
		return fold(env, in, out)
	}
}

func (f jsonFold) collect(c *call, from, to int) (_ string, err error) {
	opening, closing, last := "[", "]", len(c.args)-1
	if f.isObject {
		opening, closing = "{ ", " }"
	}
	c.buf = append(c.buf[:0], opening...)
	for c.row = from; c.row < to && err == nil; c.row++ {
		isNull, isFirst := c.args[last].IsNull(c.row), len(c.buf) == len(opening)
		switch {
		case f.isObject && c.args[0].IsNull(c.row) && c.resultType.Kind == types.JSONB:
			return "", badJSON("field name must not be null")
		case f.isObject && c.args[0].IsNull(c.row):
			return "", errNullKey
		case isNull && f.strict:
			continue
		case !isFirst && !isNull && !f.isObject && isComposite(c.argTypes[0]):
			c.buf = append(c.buf, ", \n "...)
		case !isFirst:
			c.buf = append(c.buf, ", "...)
		}
		if f.isObject {
			c.buf, err = appendKey(c.buf, c.args[0].Borrowed(c.row), c.argTypes[0], c.env.Zone)
		}
		if err == nil {
			c.buf, err = c.appendArg(c.buf, last)
		}
	}
	if c.buf = append(c.buf, closing...); err == nil && f.unique {
		err = jsondoc.CheckKeys(vector.Borrow(c.buf))
	}
	if err != nil {
		return "", err
	}
	return c.builtJSON(c.resultType.Kind)
}
