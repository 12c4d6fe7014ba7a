package function

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func arrayFunctions() []*Function {
	array, element, result := types.AnyCompatibleArray, types.AnyCompatible, textShape(types.AnyCompatibleArray)
	joins := []*Function{
		rowwise("array_append", kinds(array, element), result, func(c *call) (string, error) { return c.push(0, 1) }).seeingNulls(),
		rowwise("array_prepend", kinds(element, array), result, func(c *call) (string, error) { return c.push(1, 0) }).seeingNulls(),
		rowwise("array_cat", kinds(array, array), result, arrayCat).seeingNulls(),
	}
	all := slices.Concat(joins, arrayMeasures(), arraySearches(), arrayTexts(), arraySets())
	for _, f := range joins {
		all = append(all, f.named("||"))
	}
	integers := types.Int4.Array()
	return append(all,
		rowwise("array_fill", kinds(types.AnyElement, integers), anyArrayResult, arrayFill).seeingNulls(),
		rowwise("array_fill", kinds(types.AnyElement, integers, integers), anyArrayResult, arrayFill).seeingNulls(),
		rowwise("trim_array", kinds(types.AnyArray, types.Int4), anyArrayResult, trimArray),
		rowwise("array_sort", kinds(types.AnyArray), anyArrayResult, arraySort),
		rowwise("array_sort", kinds(types.AnyArray, types.Bool), anyArrayResult, arraySort),
		rowwise("array_sort", kinds(types.AnyArray, types.Bool, types.Bool), anyArrayResult, arraySort),
		rowwise("array_reverse", kinds(types.AnyArray), anyArrayResult, func(c *call) (string, error) {
			items := c.items(c.array(0))
			slices.Reverse(items)
			return c.rearranged(items, outer(c.array(0)).Lower)
		}),
		rowwise("array_shuffle", kinds(types.AnyArray), anyArrayResult, func(c *call) (string, error) {
			return c.rearranged(shuffled(c.items(c.array(0))), outer(c.array(0)).Lower)
		}).volatile(),
		rowwise("array_sample", kinds(types.AnyArray, types.Int4), anyArrayResult, func(c *call) (string, error) {
			items, n := shuffled(c.items(c.array(0))), int(c.args[1].Int(c.row))
			if n < 0 || n > len(items) {
				return "", pgerr.New(pgerr.InvalidParameterValue, "sample size must be between 0 and %d", len(items))
			}
			return c.rearranged(items[:n], 1)
		}).volatile(),
	)
}

// outer returns the first dimension of an array, which for an empty one has no length.
func outer(a types.Array) types.Dim {
	if a.Dims() == 0 {
		return types.Dim{Lower: 1}
	}
	return a.Dim(0)
}

func arrayMeasures() []*Function {
	ofDim := func(name string, f func(types.Dim) int) *Function {
		return rowwise(name, kinds(types.AnyArray, types.Int4), integer, func(c *call) (int64, error) {
			a, i := c.array(0), int(c.args[1].Int(c.row))
			if i < 1 || i > a.Dims() {
				return 0, errNull
			}
			return int64(f(a.Dim(i - 1))), nil
		}).infallible()
	}
	return []*Function{
		ofDim("array_length", func(d types.Dim) int { return d.Len }),
		ofDim("array_lower", func(d types.Dim) int { return d.Lower }),
		ofDim("array_upper", types.Dim.Upper),
		rowwise("cardinality", kinds(types.AnyArray), integer, func(c *call) (int64, error) { return int64(c.array(0).Len()), nil }).infallible(),
		rowwise("array_ndims", kinds(types.AnyArray), integer, func(c *call) (int64, error) {
			if n := c.array(0).Dims(); n > 0 {
				return int64(n), nil
			}
			return 0, errNull
		}).infallible(),
		rowwise("array_dims", kinds(types.AnyArray), text, func(c *call) (string, error) {
			if c.buf = types.AppendBounds(c.buf[:0], c.array(0).AppendDims(c.dims[:0])); len(c.buf) == 0 {
				return "", errNull
			}
			return vector.Borrow(c.buf), nil
		}).infallible(),
	}
}

// push adds one argument to another that is a list, on the side where it stands.
func (c *call) push(list, element int) (string, error) {
	a, v := c.array(list), c.args[element].Value(c.row)
	if a.Dims() > 1 {
		return "", pgerr.New(pgerr.DataException, "argument must be empty or one-dimensional array")
	}
	if c.build.Reset(a.Elem()); element < list {
		c.build.Append(v)
	}
	if c.build.AppendAll(a); element > list {
		c.build.Append(v)
	}
	return c.finish(types.Dim{Lower: outer(a).Lower, Len: c.build.Len()})
}

func arrayCat(c *call) (string, error) {
	a, b := c.array(0), c.array(1)
	switch {
	case b.Dims() == 0 && !c.args[0].IsNull(c.row):
		return c.unchanged(0)
	case a.Dims() == 0:
		return c.unchanged(1)
	}
	whole, part := a, b
	if b.Dims() > a.Dims() {
		whole, part = b, a
	}
	dims := whole.AppendDims(c.dims[:0])
	switch {
	case whole.Dims() == part.Dims() && sameDims(a, 1, b, 1):
		dims[0].Len += part.Dim(0).Len
	case sameDims(whole, 1, part, 0):
		dims[0].Len++
	default:
		return "", subscriptError("cannot concatenate incompatible arrays").
			WithDetail("Arrays with differing dimensions are not compatible for concatenation.")
	}
	c.build.Reset(a.Elem())
	c.build.AppendAll(a)
	c.build.AppendAll(b)
	return c.finish(dims...)
}

func arrayFill(c *call) (string, error) {
	if c.anyNull(1) {
		return "", pgerr.New(pgerr.NullValueNotAllowed, "dimension array or low bound array cannot be null")
	}
	lengths, lowers := c.array(1), c.array(len(c.args)-1)
	if lengths.Dims() > 1 || lowers.Dims() > 1 || lengths.Len() != lowers.Len() {
		return "", errSubscriptCount
	}
	dims := c.dims[:0]
	for i, length := range lengths.All() {
		lower := types.IntValue(1)
		if len(c.args) > 2 {
			lower = lowers.At(i)
		}
		if length.IsNull() || lower.IsNull() {
			return "", pgerr.New(pgerr.NullValueNotAllowed, "dimension values cannot be null")
		}
		dims = append(dims, types.Dim{Lower: int(lower.Int()), Len: int(length.Int())})
	}
	n, err := types.CheckDims(dims...)
	if err != nil {
		return "", err
	}
	v := c.args[0].Value(c.row)
	for c.build.Reset(c.resultType.Kind.Elem()); c.build.Len() < n && c.build.Size() <= maxTextBytes; {
		c.spend(stepsPerLookup)
		c.build.Append(v)
	}
	return c.finish(dims...)
}

func trimArray(c *call) (string, error) {
	a, n := c.array(0), int(c.args[1].Int(c.row))
	if n < 0 || n > outer(a).Len {
		return "", pgerr.New(pgerr.ArraySubscriptError, "number of elements to trim must be between 0 and %d", outer(a).Len)
	}
	box := a.AppendDims(c.dims[:0])
	if len(box) > 0 {
		box[0].Len -= n
	}
	return c.slice(a, box)
}

// items returns, for each subscript of the first dimension, the place in c.values
// at which its elements begin.
func (c *call) items(a types.Array) []int {
	c.places = c.places[:0]
	c.load(a)
	for i := range outer(a).Len {
		c.places = append(c.places, i*len(c.values)/outer(a).Len)
	}
	return c.places
}

// rearranged returns the first argument with some of its items, in another order.
func (c *call) rearranged(items []int, lower int) (string, error) {
	a := c.array(0)
	if c.build.Reset(a.Elem()); len(items) == 0 {
		return c.finish()
	}
	dims := a.AppendDims(c.dims[:0])
	for _, place := range items {
		c.spend(stepsPerLookup)
		for _, v := range c.values[place:][:len(c.values)/dims[0].Len] {
			c.build.Append(v)
		}
	}
	dims[0] = types.Dim{Lower: lower, Len: len(items)}
	return c.finish(dims...)
}

func shuffled(items []int) []int {
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func arraySort(c *call) (string, error) {
	a, elem := c.array(0), c.argTypes[0].Elem()
	items := c.items(a)
	if err := checkComparable(elem); err != nil && len(items) > 1 {
		return "", err
	}
	flag := func(arg int) int { return 1 - 2*int(c.args[min(arg, len(c.args)-1)].Int(c.row)) }
	direction, nulls := 1, 1
	if len(c.args) > 1 {
		direction, nulls = flag(1), flag(2)
	}
	if a.Dims() > 1 {
		nulls = direction
	}
	order := func(x, y types.Value) int {
		if c.spendOn(x, y); x.IsNull() || y.IsNull() {
			return nulls * cmp.Compare(y.Class(), x.Class())
		}
		return direction * c.compare(x, y, elem)
	}
	width := len(c.values) / max(len(items), 1)
	slices.SortFunc(items, func(x, y int) int { return slices.CompareFunc(c.values[x:x+width], c.values[y:y+width], order) })
	return c.rearranged(items, outer(a).Lower)
}
