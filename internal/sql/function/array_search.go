package function

import (
	"iter"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func arraySearches() []*Function {
	array, element, result := types.AnyCompatibleArray, types.AnyCompatible, textShape(types.AnyCompatibleArray)
	contains := rowwise("@>", kinds(types.AnyArray, types.AnyArray), boolean, func(c *call) (bool, error) { return c.finds(true) })
	return []*Function{
		contains, contains.commuted().named("<@"),
		rowwise("&&", kinds(types.AnyArray, types.AnyArray), boolean, func(c *call) (bool, error) { return c.finds(false) }),
		rowwise("array_position", kinds(array, element), integer, arrayPosition).seeingNulls(),
		rowwise("array_position", kinds(array, element, types.Int4), integer, arrayPosition).seeingNulls(),
		rowwise("array_positions", kinds(array, element), textShape(types.Int4.Array()), arrayPositions).seeingNulls(),
		rowwise("array_remove", kinds(array, element), result, arrayRemove).seeingNulls(),
		rowwise("array_replace", kinds(array, element, element), result, arrayReplace).seeingNulls(),
	}
}

// finds reports whether the first array has all, or any, elements of the second.
func (c *call) finds(all bool) (bool, error) {
	const fewSought = 8
	sought, elem := c.array(1), c.argTypes[0].Elem()
	if err := checkComparable(elem); err != nil {
		return false, err
	}
	c.load(c.array(0))
	held := slices.DeleteFunc(c.values, types.Value.IsNull)
	order := func(a, b types.Value) int {
		c.spendOn(a, b)
		return c.compare(a, b, elem)
	}
	sorted := sought.Len() > fewSought
	if sorted {
		slices.SortFunc(held, order)
	}
	for _, v := range sought.All() {
		var found bool
		switch {
		case v.IsNull():
		case sorted:
			_, found = slices.BinarySearchFunc(held, v, order)
		default:
			found = slices.ContainsFunc(held, func(x types.Value) bool { return c.same(x, v, elem) })
		}
		if found != all {
			return found, nil
		}
	}
	return all, nil
}

// matches yields the elements of the first argument, each with whether it is the second.
func (c *call) matches() iter.Seq2[types.Value, bool] {
	return func(yield func(types.Value, bool) bool) {
		sought := c.args[1].Value(c.row)
		for _, v := range c.array(0).All() {
			if !yield(v, c.same(v, sought, c.argTypes[1])) {
				return
			}
		}
	}
}

// checkSearch fails unless the first argument is an array that can be searched.
// A search that needs a list says what it does.
func (c *call) checkSearch(listAction string) error {
	switch {
	case c.args[0].IsNull(c.row):
		return errNull
	case listAction != "" && c.array(0).Dims() > 1:
		return pgerr.New(pgerr.FeatureNotSupported, "%s multidimensional arrays is not supported", listAction)
	}
	return checkComparable(c.argTypes[1])
}

func arrayPosition(c *call) (int64, error) {
	if err := c.checkSearch("searching for elements in"); err != nil {
		return 0, err
	}
	from, subscript := int64(math.MinInt32), int64(outer(c.array(0)).Lower)
	if c.anyNull(2) {
		return 0, pgerr.New(pgerr.NullValueNotAllowed, "initial position must not be null")
	} else if len(c.args) > 2 {
		from = c.args[2].Int(c.row)
	}
	for _, matches := range c.matches() {
		if matches && subscript >= from {
			return subscript, nil
		}
		subscript++
	}
	return 0, errNull
}

func arrayPositions(c *call) (string, error) {
	if err := c.checkSearch("searching for elements in"); err != nil {
		return "", err
	}
	c.build.Reset(types.Int4)
	subscript := int64(outer(c.array(0)).Lower)
	for _, matches := range c.matches() {
		if matches {
			c.build.Append(types.IntValue(subscript))
		}
		subscript++
	}
	return c.finish()
}

func arrayRemove(c *call) (string, error) {
	if err := c.checkSearch("removing elements from"); err != nil {
		return "", err
	}
	c.build.Reset(c.resultType.Kind.Elem())
	for v, matches := range c.matches() {
		if !matches {
			c.build.Append(v)
		}
	}
	return c.finish(types.Dim{Lower: outer(c.array(0)).Lower, Len: c.build.Len()})
}

func arrayReplace(c *call) (string, error) {
	if err := c.checkSearch(""); err != nil {
		return "", err
	}
	c.build.Reset(c.resultType.Kind.Elem())
	for v, matches := range c.matches() {
		if matches {
			v = c.args[2].Value(c.row)
		}
		if c.build.Append(v); c.build.Size() > maxTextBytes {
			break
		}
	}
	return c.finish(c.array(0).AppendDims(c.dims[:0])...)
}
