package function

import (
	"iter"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The functions of the syntax for arrays, which no statement can call by name.
// Subscripts are their last arguments. A slice has two for each dimension, and an
// omitted one is the least or the greatest integer.
var (
	// ArrayOf makes a list of its arguments.
	ArrayOf = rowwise("array", kinds(types.AnyElement), anyArrayResult, arrayOf).variadic().seeingNulls().infallible()
	// ArrayOfArrays makes an array with one dimension more than its arguments have.
	ArrayOfArrays = rowwise("array", kinds(types.AnyArray), anyArrayResult, arrayOfArrays).variadic().seeingNulls()
	// ArrayElement reads an element.
	ArrayElement = rowwise("array_element", kinds(types.AnyArray, types.Int4), valueShape(types.AnyElement), arrayElement).
			variadic().infallible()
	// ArraySlice reads a slice.
	ArraySlice = rowwise("array_slice", kinds(types.AnyArray, types.Int4), anyArrayResult, arraySlice).variadic()
	// SetArrayElement returns an array with its second argument as one element.
	SetArrayElement = rowwise("set_array_element", kinds(types.AnyArray, types.AnyElement, types.Int4), anyArrayResult, setElement).
			variadic().seeingNulls()
	// SetArraySlice returns an array with its second argument as one slice.
	SetArraySlice = rowwise("set_array_slice", kinds(types.AnyArray, types.AnyArray, types.Int4), anyArrayResult, setSlice).
			variadic().seeingNulls()
)

func subscriptError(message string) *pgerr.Error {
	return pgerr.New(pgerr.ArraySubscriptError, "%s", message)
}

func arrayOf(c *call) (string, error) {
	c.build.Reset(c.resultType.Kind.Elem())
	for _, arg := range c.args {
		c.build.Append(arg.Value(c.row))
	}
	return vector.Borrow(c.build.Finish()), nil
}

func arrayOfArrays(c *call) (string, error) {
	first := c.array(0)
	c.build.Reset(first.Elem())
	for i := range c.args {
		if !sameDims(c.array(i), 0, first, 0) {
			return "", subscriptError("multidimensional arrays must have array expressions with matching dimensions")
		}
		c.build.AppendAll(c.array(i))
	}
	return c.finish(first.AppendDims(append(c.dims[:0], types.Dim{Lower: 1, Len: len(c.args)}))...)
}

// sameDims reports whether two arrays agree, once some outer dimensions of each are set aside.
func sameDims(a types.Array, skipA int, b types.Array, skipB int) bool {
	var x, y [types.MaxDims]types.Dim
	return slices.Equal(a.AppendDims(x[:0])[skipA:], b.AppendDims(y[:0])[skipB:])
}

func arrayElement(c *call) (types.Value, error) {
	a, place := c.array(0), 0
	if a.Dims() != len(c.args)-1 {
		return types.Value{}, errNull
	}
	for i, subscript := range c.args[1:] {
		d := a.Dim(i)
		offset := int(subscript.Int(c.row)) - d.Lower
		if offset < 0 || offset >= d.Len {
			return types.Value{}, errNull
		}
		place = place*d.Len + offset
	}
	return a.At(place), nil
}

// marked yields the elements of a, each with whether it lies within a box.
func marked(a types.Array, box []types.Dim) iter.Seq2[types.Value, bool] {
	return func(yield func(types.Value, bool) bool) {
		for place, v := range a.All() {
			inside := true
			for i := len(box) - 1; i >= 0 && inside; i-- {
				d := a.Dim(i)
				subscript := d.Lower + place%d.Len
				inside, place = box[i].Lower <= subscript && subscript <= box[i].Upper(), place/d.Len
			}
			if !yield(v, inside) {
				return
			}
		}
	}
}

func between(lower, upper int) types.Dim { return types.Dim{Lower: lower, Len: max(upper-lower+1, 0)} }

func arraySlice(c *call) (string, error) {
	a, bounds := c.array(0), c.args[1:]
	box := a.AppendDims(c.dims[:0])
	if len(bounds)/2 > len(box) {
		c.build.Reset(a.Elem())
		return c.finish()
	}
	for i, d := range box[:len(bounds)/2] {
		box[i] = between(max(d.Lower, int(bounds[2*i].Int(c.row))), min(d.Upper(), int(bounds[2*i+1].Int(c.row))))
	}
	return c.slice(a, box)
}

// slice returns the part of a that lies within a box, with subscripts from one.
func (c *call) slice(a types.Array, box []types.Dim) (string, error) {
	c.build.Reset(a.Elem())
	for v, inside := range marked(a, box) {
		if inside {
			c.build.Append(v)
		}
	}
	for i := range box {
		box[i].Lower = 1
	}
	return c.finish(box...)
}

var (
	errSubscriptCount error = subscriptError("wrong number of array subscripts")
	errNullSubscript  error = pgerr.New(pgerr.NullValueNotAllowed, "array subscript in assignment must not be null")
)

func (c *call) anyNull(from int) bool {
	for _, arg := range c.args[from:] {
		if arg.IsNull(c.row) {
			return true
		}
	}
	return false
}

func setElement(c *call) (string, error) {
	if c.anyNull(2) {
		return "", errNullSubscript
	}
	a, box := c.array(0), c.dims[:0]
	for _, subscript := range c.args[2:] {
		box = append(box, types.Dim{Lower: int(subscript.Int(c.row)), Len: 1})
	}
	if a.Dims() > 0 && a.Dims() != len(box) {
		return "", errSubscriptCount
	}
	return c.overwrite(a, box, func() (types.Value, bool) { return c.args[1].Value(c.row), true })
}

func setSlice(c *call) (string, error) {
	switch {
	case c.anyNull(2):
		return "", errNullSubscript
	case c.args[1].IsNull(c.row):
		return c.unchanged(0)
	}
	a, source, bounds := c.array(0), c.array(1), c.args[2:]
	box := a.AppendDims(c.dims[:0])
	if a.Dims() == 0 {
		box = c.dims[:len(bounds)/2]
	} else if len(bounds)/2 > len(box) {
		return "", errSubscriptCount
	}
	for i := range len(bounds) / 2 {
		lower, upper := int(bounds[2*i].Int(c.row)), int(bounds[2*i+1].Int(c.row))
		if a.Dims() == 0 && (lower == math.MinInt32 || upper == math.MaxInt32) {
			return "", subscriptError("array slice subscript must provide both boundaries").
				WithDetail("When assigning to a slice of an empty array value, slice boundaries must be fully specified.")
		}
		if lower == math.MinInt32 {
			lower = box[i].Lower
		}
		if upper == math.MaxInt32 {
			upper = box[i].Upper()
		}
		if box[i] = between(lower, upper); lower > upper {
			return "", subscriptError("upper bound cannot be less than lower bound")
		}
	}
	if n, err := types.CheckDims(box...); err == nil && source.Len() < n {
		return "", subscriptError("source array too small")
	}
	return c.overwrite(a, box, source.Next)
}

// overwrite returns a with the elements in a box taken from next. An empty array
// takes the shape of the box, and a list grows to hold it.
func (c *call) overwrite(a types.Array, box []types.Dim, next func() (types.Value, bool)) (string, error) {
	c.build.Reset(a.Elem())
	if a.Dims() == 1 {
		return c.overwriteList(a, box[0], next)
	}
	for i := range a.Dims() {
		if box[i].Lower < a.Dim(i).Lower || box[i].Upper() > a.Dim(i).Upper() {
			return "", subscriptError("array subscript out of range")
		}
	}
	if a.Dims() == 0 {
		n, err := types.CheckDims(box...)
		if err != nil {
			return "", err
		}
		for range n {
			v, _ := next()
			c.build.Append(v)
		}
		return c.finish(box...)
	}
	for v, inside := range marked(a, box) {
		if inside {
			v, _ = next()
		}
		c.build.Append(v)
	}
	return c.finish(a.AppendDims(c.dims[:0])...)
}

func (c *call) overwriteList(a types.Array, part types.Dim, next func() (types.Value, bool)) (string, error) {
	old := a.Dim(0)
	grown := between(min(old.Lower, part.Lower), max(old.Upper(), part.Upper()))
	if _, err := types.CheckDims(grown); err != nil {
		return "", err
	}
	for i := grown.Lower; i <= grown.Upper(); i++ {
		var v types.Value
		if i >= old.Lower {
			v, _ = a.Next()
		}
		if part.Lower <= i && i <= part.Upper() {
			v, _ = next()
		}
		c.build.Append(v)
	}
	return c.finish(grown)
}
